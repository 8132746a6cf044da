// CUB's histograms.
#include "cub.cuh"

#include <cub/device/device_histogram.cuh>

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
};

} // namespace

runner<cub_state> find_cub_histogram(size_t row_index) {
    return dispatch<calls, cub_state>::find(row_index);
}

} // namespace peers
