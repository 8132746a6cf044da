// CUB's sorts, merge and top-k.
#include "cub.cuh"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/execution>
#include <cuda/stream>

namespace peers {
namespace {

template <class Item> void keep_current(cub::DoubleBuffer<Item> &halves, void *&out, void *&spare) {
    out = halves.Current();
    spare = halves.Alternate();
}

struct calls {
    template <class Key, class Value>
    static void call(call_of<SORT_KEYS>, operands<Key, Value> on, built_in, cub_state &s) {
        cub::DoubleBuffer<Key> keys(on.out, static_cast<Key *>(s.spare));
        check(cub::DeviceRadixSort::SortKeys(s.scratch, s.scratch_bytes, keys, on.count, 0,
                                             int{8 * sizeof(Key)}, s.stream));
        keep_current(keys, s.arrays[OUT], s.spare);
    }

    template <class Key, class Value>
    static void call(call_of<SORT_PAIRS>, operands<Key, Value> on, built_in, cub_state &s) {
        cub::DoubleBuffer<Key> keys(on.out, static_cast<Key *>(s.spare));
        cub::DoubleBuffer<Value> values(on.out_values, static_cast<Value *>(s.spare_values));
        check(cub::DeviceRadixSort::SortPairs(s.scratch, s.scratch_bytes, keys, values, on.count, 0,
                                              int{8 * sizeof(Key)}, s.stream));
        keep_current(keys, s.arrays[OUT], s.spare);
        keep_current(values, s.arrays[OUT_VALUES], s.spare_values);
    }

    template <class Key, class Value, class Operation>
    static void call(call_of<MERGE_SORT>, operands<Key, Value> on, Operation before, cub_state &s) {
        check(cub::DeviceMergeSort::StableSortKeys(s.scratch, s.scratch_bytes, on.out, on.count,
                                                   before, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<SORT_SEGMENTS>, operands<Key, Value> on, built_in, cub_state &s) {
        cub::DoubleBuffer<Key> keys(on.out, static_cast<Key *>(s.spare));
        check(cub::DeviceSegmentedSort::SortKeys(s.scratch, s.scratch_bytes, keys, on.count,
                                                 on.parts, on.offsets, on.offsets + 1, s.stream));
        keep_current(keys, s.arrays[OUT], s.spare);
    }

    template <class Key, class Value>
    static void call(call_of<SORT_INTO>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceRadixSort::SortKeys(s.scratch, s.scratch_bytes, on.in, on.out, on.count, 0,
                                             int{8 * sizeof(Key)}, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<MERGE>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceMerge::MergeKeys(s.scratch, s.scratch_bytes, on.in, on.count / 2,
                                          on.in_values, on.count - on.count / 2, on.out, less{},
                                          s.stream));
    }

    // Its top-k gives the keys in no order, so a sort follows. The two share their scratch.
    template <class Key, class Value>
    static void call(call_of<TOP_K>, operands<Key, Value> on, built_in, cub_state &s) {
        namespace execution = cuda::execution;
        const cuda::std::execution::env any_order{
            cuda::stream_ref{s.stream}, execution::require(execution::determinism::not_guaranteed,
                                                           execution::output_ordering::unsorted)};
        size_t sort_bytes = s.scratch_bytes;
        check(cub::DeviceTopK::MinKeys(s.scratch, s.scratch_bytes, on.in, on.out, on.count,
                                       on.parts, any_order));
        check(cub::DeviceMergeSort::SortKeys(s.scratch, sort_bytes, on.out, on.parts, less{},
                                             s.stream));
        s.scratch_bytes = std::max(s.scratch_bytes, sort_bytes);
    }
};

} // namespace

runner<cub_state> find_cub_sort(size_t row_index) {
    return dispatch<calls, cub_state>::find(row_index);
}

} // namespace peers
