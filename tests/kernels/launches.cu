// clang-format off
// What a launch gives a kernel of CUDA C: shared memory, parameters, and variables that last.
// cuda_launch_test.c has the right results.

// ---- Shared memory ----

__shared__ int at_file_scope[4];

__device__ __noinline__ int &counter() {
    __shared__ int tile;
    return tile;
}

template <int N> __device__ int *slots() {
    __shared__ int tile[N];
    return tile;
}

__device__ void count_twice() {
    atomicAdd(&counter(), 2);
}

__global__ void one_object_each(int *out) {
    __shared__ int tile[4];
    const int id = threadIdx.x;
    if (id == 0)
        counter() = 0;
    __syncthreads();
    atomicAdd(&counter(), 1);
    count_twice();
    tile[id] = 100 * id, at_file_scope[id] = 1000 * (id + blockIdx.x);
    slots<4>()[id] = 10000 * id, slots<5>()[id] = 100000 * id;
    for (int round = 0; round < 2; round++) {
        __shared__ int tile[4]; // which keeps its values from round to round
        tile[id] = round ? tile[id] + 1 : 20;
        __syncthreads();
        out[4 * blockIdx.x + id] = tile[3 - id];
        __syncthreads();
    }
    out[4 * blockIdx.x + id] += counter() + tile[3 - id] + at_file_scope[3 - id] +
                                slots<4>()[3 - id] + slots<5>()[3 - id];
}

template <class T> struct dynamic_memory {
    __device__ operator T *() const {
        extern __shared__ int words[];
        return reinterpret_cast<T *>(words);
    }
};

// `count` bytes of shared memory are used, and may be none.
__global__ void extern_arrays_alias(int *out, int count) {
    __shared__ char odd[3];
    __shared__ float floats[8];
    extern __shared__ unsigned char bytes[];
    extern __shared__ unsigned char rows[][4];
    odd[threadIdx.x % 3] = 1;
    if (threadIdx.x < count)
        bytes[threadIdx.x] = threadIdx.x + 1;
    floats[threadIdx.x] = threadIdx.x;
    __syncthreads();
    const unsigned char *same = dynamic_memory<unsigned char>();
    const float4 last = reinterpret_cast<float4 *>(floats)[1];
    out[0] = count ? same[count - 1] + 10 * rows[1][0] : -1;
    out[1] = odd[count % 3] + int(last.x + last.w);
#ifndef __AMDGCN__ // whose compiler aligns it only for its type
    out[2] = (size_t)same % 16;
#endif
}

// ---- Parameters and names ----

enum small : unsigned char { none, some = 200 };
struct flags {
    bool first;
    short list[2];
    bool last;
};
struct nested {
    float4 vector;
    flags inner;
    int *nowhere;
};
struct empty {};

__global__ void changes_its_parameter(int *out, int3 place) {
    place.x += threadIdx.x;
    for (int round = 0; round < place.z; round++) {
        out[threadIdx.x] = place.x;
        __syncthreads();
    }
}

__global__ void every_kind(long long *out, bool yes, small level, size_t size, long long wide,
                           unsigned count, nested whole, empty, const int *const *unused,
                           const unsigned list[]) {
    yes = !yes;
    whole.inner.list[count]++;
    out[0] = yes, out[1] = level, out[2] = size, out[3] = wide, out[4] = whole.vector.w;
    out[5] = whole.inner.first + 10 * whole.inner.last + 100 * whole.inner.list[1];
    out[6] = !whole.nowhere + !unused + !list;
}

// These are OpenCL C's own words.
__global__ void dot(int *out) {
    *out = 1;
}
extern "C" __global__ void kernel(int *global) {
    *global = 2;
}
namespace local {
template <class T, int N> __global__ void barrier(T *constant) {
    *constant = N;
}
} // namespace local

__global__ void overloaded(int *) {}
__global__ void overloaded(float *) {}

__global__ void __launch_bounds__(96, 2) bounded(int *out) {
    if (threadIdx.x == 0 && blockIdx.x == 0)
        out[0] = blockDim.x, out[1] = gridDim.x, out[2] = blockDim.y * gridDim.z;
}

// ---- Variables ----

struct mixed {
    char tag;
    double weight;
    short pair[2];
};
__device__ int launches = 40;
__device__ mixed records[3] = {{'a', -2.5, {1, -2}}, {'b', 1e3}};
__device__ char text[8] = "abc";
__device__ float scale = 0.1f;
__device__ int blank[1 << 20];

__device__ int next_ticket() {
    static int ticket = 7;
    return ticket++;
}

__global__ void advance(int *out, int far) {
    out[0] = ++launches, out[1] = next_ticket(), out[2] = blank[far];
    blank[far] += 5, records[2].pair[1]--, text[1]++;
}

__global__ void inspect(int *out, int one) {
    extern __shared__ int passed[];
    passed[0] = launches;
    out[0] = passed[0], out[1] = next_ticket();
    out[2] = records[one - 1].weight * 2 + records[one].weight + records[0].pair[one];
    out[3] = records[one].tag + records[2].pair[one], out[4] = text[one] + text[3];
    out[5] = scale == 0.1f;
}

// Together they are more than any device's constant memory need be.
#define TIMES_4(make, n) make(4 * (n)), make(4 * (n) + 1), make(4 * (n) + 2), make(4 * (n) + 3)
#define SQUARE(n) (n) * (n)
#define SQUARES_4(n) TIMES_4(SQUARE, n)
__device__ const int squares[2][20000] = {{SQUARES_4(0)}, {SQUARES_4(1), SQUARES_4(2)}};
__constant__ int banked[14000] = {SQUARES_4(3)};

__device__ int second_of(const int *row) {
    return row[1];
}

__global__ void look_up(int *out, int one) {
    out[0] = squares[one][one + 4], out[1] = squares[one][19998 + one];
    out[2] = second_of(squares[one]) + second_of(banked + one) + second_of(out);
}
