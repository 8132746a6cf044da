// CUB at its best: 32-bit counts, scratch allocated beforehand, and sorts that may end in either
// half of a double buffer.
#include "peer.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace {

void check(cudaError_t code) {
    if (code != cudaSuccess)
        peer_fail(cudaGetErrorString(code));
}

struct is_odd {
    __device__ bool operator()(unsigned x) const {
        return x & 1;
    }
};

__global__ void keep_busy(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;)
        continue;
}

struct state {
    const task *job;
    cudaStream_t stream;
    cudaEvent_t start, end;
    unsigned *in, *in_values, *out, *spare, *values, *spare_values, *selected, *result;
    void *scratch;
    size_t scratch_bytes;
};

cudaError_t enqueue(state &s) {
    const int count = static_cast<int>(s.job->count);
    const float *reals = reinterpret_cast<const float *>(s.in);
    cub::DoubleBuffer<unsigned> keys(s.out, s.spare);
    cub::DoubleBuffer<unsigned> values(s.values, s.spare_values);
    cudaError_t code = cudaSuccess;
    s.result = s.out;
    switch (s.job->what) {
    case REDUCE:
        return cub::DeviceReduce::Sum(s.scratch, s.scratch_bytes, reals,
                                      reinterpret_cast<float *>(s.out), count, s.stream);
    case HISTOGRAM:
        return cub::DeviceHistogram::HistogramEven(s.scratch, s.scratch_bytes, reals, s.out,
                                                   BINS + 1, 0.0F, 1.0F, count, s.stream);
    case SCAN:
        return cub::DeviceScan::ExclusiveSum(s.scratch, s.scratch_bytes, s.in, s.out, count,
                                             s.stream);
    case SELECT:
        return cub::DeviceSelect::If(s.scratch, s.scratch_bytes, s.in, s.out, s.selected, count,
                                     is_odd{}, s.stream);
    case SORT_KEYS:
        code = cub::DeviceRadixSort::SortKeys(s.scratch, s.scratch_bytes, keys, count, 0, 32,
                                              s.stream);
        s.result = keys.Current();
        return code;
    default:
        code = cub::DeviceRadixSort::SortPairs(s.scratch, s.scratch_bytes, keys, values, count, 0,
                                               32, s.stream);
        s.result = values.Current();
        return code;
    }
}

void *open_task(const clcuda_device_info *device, const task *job) {
    if (job->count > INT32_MAX)
        peer_fail("CUB is given 32-bit counts");
    int ordinal = 0;
    check(cudaDeviceGetByPCIBusId(&ordinal, device->pci_address));
    check(cudaSetDevice(ordinal));
    auto *s = new state{};
    s->job = job;
    check(cudaStreamCreateWithFlags(&s->stream, cudaStreamNonBlocking));
    check(cudaEventCreate(&s->start));
    check(cudaEventCreate(&s->end));
    const size_t bytes = job->count * sizeof(unsigned);
    for (unsigned **buffer :
         {&s->in, &s->in_values, &s->out, &s->spare, &s->values, &s->spare_values})
        check(cudaMalloc(buffer, bytes + BINS * sizeof(unsigned)));
    check(cudaMalloc(&s->selected, sizeof(unsigned)));
    check(cudaMemcpy(s->in, job->in, bytes, cudaMemcpyDefault));
    if (job->values)
        check(cudaMemcpy(s->in_values, job->values, bytes, cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
    check(enqueue(*s)); // with no scratch, this only asks how much
    check(cudaMalloc(&s->scratch, s->scratch_bytes));
    return s;
}

double run(void *opened) {
    state &s = *static_cast<state *>(opened);
    const size_t bytes = s.job->count * sizeof(unsigned);
    if (s.job->what >= SORT_KEYS)
        check(cudaMemcpyAsync(s.out, s.in, bytes, cudaMemcpyDefault, s.stream));
    if (s.job->values)
        check(cudaMemcpyAsync(s.values, s.in_values, bytes, cudaMemcpyDefault, s.stream));
    check(cudaStreamSynchronize(s.stream));
    if (s.job->is_queued)
        keep_busy<<<1, 1, 0, s.stream>>>(600000);
    check(cudaEventRecord(s.start, s.stream));
    check(enqueue(s));
    check(cudaEventRecord(s.end, s.stream));
    check(cudaEventSynchronize(s.end));
    float ms = 0;
    check(cudaEventElapsedTime(&ms, s.start, s.end));
    return ms * 1e-3;
}

void read_result(void *opened, void *result, size_t bytes) {
    check(cudaMemcpy(result, static_cast<state *>(opened)->result, bytes, cudaMemcpyDefault));
}

void close_task(void *opened) {
    auto *s = static_cast<state *>(opened);
    for (unsigned *buffer :
         {s->in, s->in_values, s->out, s->spare, s->values, s->spare_values, s->selected})
        check(cudaFree(buffer));
    check(cudaFree(s->scratch));
    check(cudaEventDestroy(s->start));
    check(cudaEventDestroy(s->end));
    check(cudaStreamDestroy(s->stream));
    delete s;
}

} // namespace

const peer cub_peer = {"CUB", [](work) { return true; }, open_task, run, read_result, close_task};
