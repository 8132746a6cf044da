// CUB's histograms.
#include "cub.cuh"

#include <cub/device/device_histogram.cuh>
#include <cuda/std/array>

namespace peers {
namespace {

struct calls {
    template <class Key, class Value>
    static void call(call_of<HISTOGRAM_EVEN>, operands<Key, Value> on, built_in, cub_state &s) {
        using level = std::conditional_t<std::is_integral_v<Key>, int, Key>;
        const level high = std::is_integral_v<Key> ? 256 : 1;
        check(cub::DeviceHistogram::HistogramEven(s.scratch, s.scratch_bytes, on.in, on.counts,
                                                  on.parts + 1, level{0}, high, on.count,
                                                  s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<HISTOGRAM_EDGES>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceHistogram::HistogramRange(s.scratch, s.scratch_bytes, on.in, on.counts,
                                                   on.parts + 1, on.edges, on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<HISTOGRAM_RGBA>, operands<Key, Value> on, built_in, cub_state &s) {
        using levels = cuda::std::array<int, 3>;
        const cuda::std::array<uint32_t *, 3> counts = {on.counts, on.counts + on.parts,
                                                        on.counts + 2 * on.parts};
        const int edges = on.parts + 1;
        check(cub::DeviceHistogram::MultiHistogramEven<4, 3>(
            s.scratch, s.scratch_bytes, on.in, counts, levels{edges, edges, edges}, levels{},
            levels{256, 256, 256}, on.count / 4, s.stream));
    }
};

} // namespace

runner<cub_state> find_cub_histogram(size_t row_index) {
    return dispatch<calls, cub_state>::find(row_index);
}

} // namespace peers
