// CUB's selections, partitions, run lengths and differences.
#include "cub.cuh"

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

namespace peers {
namespace {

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
};

} // namespace

runner<cub_state> find_cub_select(size_t row_index) {
    return dispatch<calls, cub_state>::find(row_index);
}

} // namespace peers
