// clang-format off
// Each kernel has one bug, on the line with "//!". The report must hold the words after that mark.
// A block has 16 threads, each buffer and the dynamic shared memory 16 ints, and `n` is 16.
#include <assert.h>

#define BUG(name) __global__ void name(int *out, const int *__restrict__ in, int n)
#define ID int(threadIdx.x)

BUG(write_one_past) {
    out[ID + 1] = 1; //! work-item (15, 0, 0) writes 4 bytes at offset 64 of the argument 'out', which has 64 bytes
}
BUG(vector_past_the_end) {
    out[ID] = reinterpret_cast<const int4 *>(in)[n / 4].w; //! reads 4 bytes at offset 76 of the argument 'in'
}

// ---- In the prelude's functions ----

BUG(atomic_past_the_end) {
    atomicAdd(out, 1);
    atomicAdd(out + ID + 1, 1); //! (15, 0, 0) writes 4 bytes at offset 64 of the argument 'out'
    atomicAdd(out, 1);
}
BUG(float_atomic_past_the_end) {
    atomicAdd((float *)out + n, 1.0f); //! at offset 64 of the argument 'out'
}
BUG(cached_load) {
    out[ID] = __ldg(in + ID - 1); //! (0, 0, 0) reads 4 bytes at offset -4 of the argument 'in'
}
BUG(before_a_right_call) {
    out[ID] = in[n]; //! reads 4 bytes at offset 64 of the argument 'in'
    atomicAdd(out + n, 1);
}

// ---- Shared memory ----

BUG(shared_row) {
    __shared__ float tile[4][4];
    tile[ID / 4][ID % 4 + 1] = ID; //! writes element 4 of 'tile[]', which has 4
    __syncthreads();
    out[ID] = tile[1][1];
}
BUG(dynamic_shared) {
    extern __shared__ int staged[];
    staged[ID + 1] = ID; //! (15, 0, 0) writes 4 bytes at offset 64 of the array 'staged', which has 64 bytes
    __syncthreads();
    out[ID] = staged[1];
}

__device__ int rotate(int value) {
    __shared__ int ring[16];
    ring[ID] = value;
    __syncthreads();
    return ring[ID + 1]; //! reads element 16 of 'ring', which has 16
}
BUG(shared_array_of_a_helper) {
    out[ID] = rotate(ID);
}

template <class T> __device__ T *workspace() {
    extern __shared__ char raw[];
    return reinterpret_cast<T *>(raw);
}
BUG(dynamic_shared_of_a_helper) {
    atomicMax(workspace<int>() + n, ID); //! writes 4 bytes at offset 64 of the array 'raw', which has 64 bytes
}

// ---- Variables ----

__device__ int totals[16];
__constant__ int weights[4] = {1, 2, 3, 4};
__device__ const int large[1024] = {1};

BUG(device_array) {
    int *all = totals;
    all[ID + 1]++; //! writes 4 bytes at offset 64 of the array 'totals', which has 64 bytes
}
BUG(constant_array) {
    out[ID] = weights[ID / 4 + 1]; //! reads element 4 of 'weights', which has 4
}
BUG(large_table) {
    out[ID] = *(large + 64 * n); //! reads 4 bytes at offset 4096 of the array 'large'
}

// ---- C++ ----

__device__ int next_to(const int *at) {
    return at[1]; //! reads 4 bytes at offset 8 of the array 'own', which has 8 bytes
}
BUG(function_for_several_spaces) {
    const int own[2] = {n, ID};
    out[ID] = next_to(in) + next_to(own + 1);
}

__device__ void bump(int &counter) {
    counter++; //! writes 4 bytes at offset 64 of the argument 'out'
}
BUG(reference) {
    bump(out[ID + 1]);
}

struct point {
    int x, y;
    __device__ void clear() {
        y = 0; //! writes 4 bytes at offset 68 of the argument 'out'
    }
};
BUG(method_of_no_object) {
    reinterpret_cast<point *>(out)[n / 2].clear();
}

template <class T> struct span {
    T *data;
    __device__ T operator[](int i) const {
        return data[i]; //! reads 4 bytes at offset 64 of the argument 'in'
    }
};
BUG(pointer_in_a_class) {
    const span<const int> all{in};
    out[ID] = all[ID + 1];
}

// ---- Assertions ----

BUG(standard_assertion) {
    assert(ID < n - 1); //! (15, 0, 0) fails the assertion 'ID < n - 1'
}
BUG(own_assertion) {
    clcuda_assert(n != 16); //! fails the assertion 'n != 16'; the launch had 15 more faults
}
BUG(division) {
    out[ID] = n / ID; //! (0, 0, 0) makes an integer division by zero
}
