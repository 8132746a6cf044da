// CUB's reductions and scans.
#include "cub.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/iterator>
#include <cuda/std/functional>

namespace peers {
namespace {

template <class Key> struct product_at {
    const Key *left, *right;
    __device__ Key operator()(int i) const {
        return left[i] * right[i];
    }
};

struct calls {
    template <class Key, class Value>
    static void call(call_of<REDUCE>, operands<Key, Value> on, built_in, cub_state &s) {
        check(
            cub::DeviceReduce::Sum(s.scratch, s.scratch_bytes, on.in, on.out, on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<REDUCE>, operands<Key, Value> on, summary combine, cub_state &s) {
        check(cub::DeviceReduce::Reduce(s.scratch, s.scratch_bytes, on.in, on.out, on.count,
                                        combine, summary::identity(), s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<DOT>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceReduce::TransformReduce(
            s.scratch, s.scratch_bytes, cuda::counting_iterator<int>(0), on.out, on.count,
            cuda::std::plus<>{}, product_at<Key>{on.in, on.in_values}, Key{}, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<ARG_MAX>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceReduce::ArgMax(s.scratch, s.scratch_bytes, on.in, on.extreme,
                                        on.extreme_index, on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<REDUCE_BY_KEY>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceReduce::ReduceByKey(s.scratch, s.scratch_bytes, on.in, on.out,
                                             on.in_values, on.out_values, on.out_count,
                                             cuda::std::plus<>{}, on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<REDUCE_SEGMENTS>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceSegmentedReduce::Sum(s.scratch, s.scratch_bytes, on.in, on.out, on.parts,
                                              on.offsets, on.offsets + 1, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<SCAN_EXCLUSIVE>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceScan::ExclusiveSum(s.scratch, s.scratch_bytes, on.in, on.out, on.count,
                                            s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<SCAN_INCLUSIVE>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceScan::InclusiveSum(s.scratch, s.scratch_bytes, on.in, on.out, on.count,
                                            s.stream));
    }

    template <class Key, class Value, class Operation>
    static void call(call_of<SCAN_INCLUSIVE>, operands<Key, Value> on, Operation combine,
                     cub_state &s) {
        check(cub::DeviceScan::InclusiveScan(s.scratch, s.scratch_bytes, on.in, on.out, combine,
                                             on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<SCAN_BY_KEY>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceScan::InclusiveSumByKey(s.scratch, s.scratch_bytes, on.in, on.in_values,
                                                 on.out_values, on.count, cuda::std::equal_to<>{},
                                                 s.stream));
    }
};

} // namespace

runner<cub_state> find_cub_fold(size_t row_index) {
    return dispatch<calls, cub_state>::find(row_index);
}

} // namespace peers
