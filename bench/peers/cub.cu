// CUB's memory and clock. Its calls are in cub_*.cu.
#include "cub.cuh"

namespace peers {
namespace {

__global__ void delay(unsigned *out, unsigned x, unsigned rounds) {
    for (unsigned i = 0; i < rounds; i++)
        x = (x ^ x >> 7) * 1664525;
    *out = x;
}

__global__ void empty() {}

runner<cub_state> find(size_t row_index) {
    for (const auto among : {find_cub_fold, find_cub_select, find_cub_histogram, find_cub_sort})
        if (const runner<cub_state> found = among(row_index))
            return found;
    return nullptr;
}

// The other contender may have left its own context current.
cub_state &state_of(void *opened) {
    cub_state &s = *static_cast<cub_state *>(opened);
    check(cudaSetDevice(s.ordinal));
    return s;
}

bool has(size_t row_index) {
    return find(row_index) != nullptr;
}

void *open_state(const clcuda_device_info *device, const size_t bytes[ARRAY_COUNT]) {
    int ordinal = 0;
    int devices = 0;
    check(cudaGetDeviceCount(&devices));
    if (devices > 1)
        check(cudaDeviceGetByPCIBusId(&ordinal, device->pci_address));
    check(cudaSetDevice(ordinal));
    auto *s = new cub_state{};
    s->ordinal = ordinal;
    check(cudaStreamCreateWithFlags(&s->stream, cudaStreamNonBlocking));
    check(cudaEventCreate(&s->start));
    check(cudaEventCreate(&s->end));
    for (int which = 0; which < ARRAY_COUNT; which++)
        check(cudaMalloc(&s->arrays[which], bytes[which]));
    check(cudaMalloc(&s->spare, bytes[OUT]));
    check(cudaMalloc(&s->spare_values, bytes[OUT_VALUES]));
    return s;
}

void close_state(void *opened) {
    cub_state &s = state_of(opened);
    for (void *memory : s.arrays)
        check(cudaFree(memory));
    for (void *memory : {s.spare, s.spare_values, s.reserved})
        check(cudaFree(memory));
    check(cudaEventDestroy(s.start));
    check(cudaEventDestroy(s.end));
    check(cudaStreamDestroy(s.stream));
    delete &s;
}

void transfer(const cub_state &s, void *to, const void *from, size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, s.stream));
    check(cudaStreamSynchronize(s.stream));
}

void write_array(void *opened, array to, size_t bytes, const void *host) {
    const cub_state &s = state_of(opened);
    transfer(s, s.arrays[to], host, bytes);
}

void read_array(void *opened, array from, size_t bytes, void *host) {
    const cub_state &s = state_of(opened);
    transfer(s, host, s.arrays[from], bytes);
}

void copy_array(void *opened, array from, array to, size_t bytes) {
    const cub_state &s = state_of(opened);
    transfer(s, s.arrays[to], s.arrays[from], bytes);
}

void fill_array(void *opened, array to, size_t bytes, unsigned char value) {
    const cub_state &s = state_of(opened);
    check(cudaMemsetAsync(s.arrays[to], value, bytes, s.stream));
    check(cudaStreamSynchronize(s.stream));
}

void prepare(void *opened, const job *work) {
    cub_state &s = state_of(opened);
    s.scratch = nullptr;
    s.scratch_bytes = 0;
    find(work->row_index)(s, *work);
    if (s.scratch_bytes >= s.reserved_bytes) {
        check(cudaFree(s.reserved));
        s.reserved_bytes = s.scratch_bytes + 1; // never null
        check(cudaMalloc(&s.reserved, s.reserved_bytes));
    }
    s.scratch = s.reserved;
}

void run(void *opened, const job *work) {
    cub_state &s = state_of(opened);
    find(work->row_index)(s, *work);
    check(cudaStreamSynchronize(s.stream));
}

double time_job(void *opened, const job *work, device_timing timing) {
    cub_state &s = state_of(opened);
    const runner<cub_state> enqueue = find(work->row_index);
    if (timing != IDLE)
        delay<<<1, 1, 0, s.stream>>>(static_cast<unsigned *>(s.spare), 1, DELAY_ROUNDS);
    check(cudaEventRecord(s.start, s.stream));
    if (timing == EMPTY_KERNEL)
        empty<<<1, 1, 0, s.stream>>>();
    else
        enqueue(s, *work);
    check(cudaEventRecord(s.end, s.stream));
    check(cudaEventSynchronize(s.end));
    check(cudaGetLastError());
    float ms = 0;
    check(cudaEventElapsedTime(&ms, s.start, s.end));
    return ms * 1e-3;
}

} // namespace
} // namespace peers

const library cub_peer = {"CUB",
                          sizeof(uint32_t),
                          true,
                          peers::has,
                          peers::open_state,
                          peers::close_state,
                          peers::write_array,
                          peers::read_array,
                          peers::copy_array,
                          peers::fill_array,
                          peers::prepare,
                          peers::run,
                          peers::time_job};
