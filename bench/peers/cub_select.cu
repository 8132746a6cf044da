// CUB's selections, partitions, run lengths, differences and batched copy.
#include "cub.cuh"

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/iterator>
#include <cuda/std/functional>

namespace peers {
namespace {

template <unsigned Remainder> struct leaves {
    template <class Key> __device__ bool operator()(Key x) const {
        return x % 3 == Remainder;
    }
};

template <class Key> struct address_in {
    Key *base;
    ANYWHERE Key *operator()(int index) const {
        return base + index;
    }
};

struct calls {
    template <class Key, class Value, class Operation>
    static void call(call_of<SELECT_IF>, operands<Key, Value> on, Operation passes, cub_state &s) {
        check(cub::DeviceSelect::If(s.scratch, s.scratch_bytes, on.in, on.out, on.out_count,
                                    on.count, passes, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<SELECT_FLAGGED>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceSelect::Flagged(s.scratch, s.scratch_bytes, on.in, on.in_values, on.out,
                                         on.out_count, on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<UNIQUE>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceSelect::Unique(s.scratch, s.scratch_bytes, on.in, on.out, on.out_count,
                                        on.count, s.stream));
    }

    template <class Key, class Value, class Operation>
    static void call(call_of<PARTITION_IF>, operands<Key, Value> on, Operation passes,
                     cub_state &s) {
        check(cub::DevicePartition::If(s.scratch, s.scratch_bytes, on.in, on.out, on.out_count,
                                       on.count, passes, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<PARTITION_FLAGGED>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DevicePartition::Flagged(s.scratch, s.scratch_bytes, on.in, on.in_values, on.out,
                                            on.out_count, on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<RUN_LENGTHS>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceRunLengthEncode::Encode(s.scratch, s.scratch_bytes, on.in, on.out,
                                                 on.counts, on.out_count, on.count, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<DIFFERENCE>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceAdjacentDifference::SubtractLeftCopy(
            s.scratch, s.scratch_bytes, on.in, on.out, on.count, cuda::std::minus<>{}, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<UNIQUE_BY_KEY>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DeviceSelect::UniqueByKey(s.scratch, s.scratch_bytes, on.in, on.in_values,
                                             on.out, on.out_values, on.out_count, on.count,
                                             s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<THREE_WAY>, operands<Key, Value> on, built_in, cub_state &s) {
        check(cub::DevicePartition::If(s.scratch, s.scratch_bytes, on.in, on.out, on.out_second,
                                       on.out_third, on.out_count, on.count, leaves<0>{},
                                       leaves<1>{}, s.stream));
    }

    template <class Key, class Value>
    static void call(call_of<COPY_RANGES>, operands<Key, Value> on, built_in, cub_state &s) {
        static_assert(sizeof(Key) == 1, "its lengths are bytes");
        check(cub::DeviceMemcpy::Batched(
            s.scratch, s.scratch_bytes,
            cuda::make_transform_iterator(on.offsets, address_in<const Key>{on.in}),
            cuda::make_transform_iterator(on.places, address_in<Key>{on.out}), on.lengths, on.parts,
            s.stream));
    }
};

} // namespace

runner<cub_state> find_cub_select(size_t row_index) {
    return dispatch<calls, cub_state>::find(row_index);
}

} // namespace peers
