// Boost.Compute. It has no histogram, no segments, no flags and no run lengths.
#include "rows.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/adjacent_difference.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/system.hpp>

namespace peers {
namespace {

namespace compute = boost::compute;

struct state {
    compute::command_queue queue;
    compute::buffer arrays[ARRAY_COUNT];
    uint32_t out_count; // its calls give this to the host
};

template <class Host>
using on_device =
    std::conditional_t<std::is_same_v<Host, two_words>, compute::uint2_,
                       std::conditional_t<std::is_same_v<Host, four_words>, compute::uint4_, Host>>;

template <class HostKey, class HostValue> struct ranges {
    using key = on_device<HostKey>;

    ranges(const compute::buffer *arrays, const job &work)
        : in(arrays[IN], 0), in_end(arrays[IN], work.count), out(arrays[OUT], 0),
          out_end(arrays[OUT], work.count), in_values(arrays[IN_VALUES], 0),
          out_values(arrays[OUT_VALUES], 0), expression(work.expression) {}

    compute::function<bool(key)> predicate(const std::string &name, const char *sign) const {
        return compute::make_function_from_source<bool(key)>(name, "bool " + name + "(" + type() +
                                                                       " x) { return " + sign +
                                                                       "(" + expression + "); }");
    }

    template <class Result> compute::function<Result(key, key)> binary() const {
        return compute::make_function_from_source<Result(key, key)>(
            "of_both", compute::type_name<Result>() + (" of_both(" + type()) + " a, " + type() +
                           " b) { return " + expression + "; }");
    }

    static std::string type() {
        return compute::type_name<key>();
    }

    compute::buffer_iterator<key> in, in_end, out, out_end;
    compute::buffer_iterator<on_device<HostValue>> in_values, out_values;
    const char *expression;
};

struct calls {
    template <class Ranges>
    static void call(call_of<REDUCE>, const Ranges &on, built_in, state &s) {
        compute::reduce(on.in, on.in_end, on.out, s.queue);
    }

    template <class Ranges> static void call(call_of<REDUCE>, const Ranges &on, summary, state &s) {
        compute::reduce(on.in, on.in_end, on.out, on.template binary<typename Ranges::key>(),
                        s.queue);
    }

    template <class Ranges> static void call(call_of<DOT>, const Ranges &on, built_in, state &s) {
        using key = typename Ranges::key;
        compute::transform_reduce(on.in, on.in_end, on.in_values, on.out,
                                  compute::multiplies<key>(), compute::plus<key>(), s.queue);
    }

    template <class Ranges>
    static void call(call_of<ARG_MAX>, const Ranges &on, built_in, state &s) {
        const auto found = compute::max_element(on.in, on.in_end, s.queue);
        const uint64_t index = found.get_index();
        const size_t bytes = sizeof(typename Ranges::key);
        s.queue.enqueue_copy_buffer(s.arrays[IN], s.arrays[OUT], index * bytes, sizeof index,
                                    bytes);
        s.queue.enqueue_write_buffer(s.arrays[OUT], 0, sizeof index, &index);
    }

    template <class Ranges>
    static void call(call_of<SCAN_EXCLUSIVE>, const Ranges &on, built_in, state &s) {
        compute::exclusive_scan(on.in, on.in_end, on.out, s.queue);
    }

    template <class Ranges>
    static void call(call_of<SCAN_INCLUSIVE>, const Ranges &on, built_in, state &s) {
        compute::inclusive_scan(on.in, on.in_end, on.out, s.queue);
    }

    template <class Ranges, class Operation>
    static void call(call_of<SCAN_INCLUSIVE>, const Ranges &on, Operation, state &s) {
        compute::inclusive_scan(on.in, on.in_end, on.out,
                                on.template binary<typename Ranges::key>(), s.queue);
    }

    template <class Ranges, class Operation>
    static void call(call_of<SELECT_IF>, const Ranges &on, Operation, state &s) {
        set_count(s,
                  compute::copy_if(on.in, on.in_end, on.out, on.predicate("passes", ""), s.queue));
    }

    template <class Ranges>
    static void call(call_of<UNIQUE>, const Ranges &on, built_in, state &s) {
        set_count(s, compute::unique_copy(on.in, on.in_end, on.out, s.queue));
    }

    // What its partition_copy does, which would need the count beforehand.
    template <class Ranges, class Operation>
    static void call(call_of<PARTITION_IF>, const Ranges &on, Operation passes, state &s) {
        call(call_of<SELECT_IF>{}, on, passes, s);
        compute::copy_if(on.in, on.in_end, on.out + s.out_count, on.predicate("fails", "!"),
                         s.queue);
    }

    template <class Ranges>
    static void call(call_of<REDUCE_BY_KEY>, const Ranges &on, built_in, state &s) {
        set_count(s, compute::reduce_by_key(on.in, on.in_end, on.in_values, on.out, on.out_values,
                                            s.queue)
                         .first);
    }

    template <class Ranges>
    static void call(call_of<DIFFERENCE>, const Ranges &on, built_in, state &s) {
        compute::adjacent_difference(on.in, on.in_end, on.out, s.queue);
    }

    template <class Ranges>
    static void call(call_of<SORT_KEYS>, const Ranges &on, built_in, state &s) {
        compute::sort(on.out, on.out_end, s.queue);
    }

    template <class Ranges>
    static void call(call_of<SORT_PAIRS>, const Ranges &on, built_in, state &s) {
        compute::stable_sort_by_key(on.out, on.out_end, on.out_values, s.queue);
    }

    template <class Ranges, class Operation>
    static void call(call_of<MERGE_SORT>, const Ranges &on, Operation, state &s) {
        compute::stable_sort(on.out, on.out_end, on.template binary<bool>(), s.queue);
    }

  private:
    template <class Key> static void set_count(state &s, const compute::buffer_iterator<Key> &end) {
        s.out_count = static_cast<uint32_t>(end.get_index());
    }
};

using rows = dispatch<calls, state, ranges>;

compute::device find_device(const std::string &name) {
    for (const compute::platform &platform : compute::system::platforms())
        for (const compute::device &device : platform.devices())
            if (device.name().find(name) != std::string::npos)
                return device;
    peer_fail("Boost.Compute does not see the device");
}

// No exception may reach the C code.
template <class Call> auto guarded(Call call) noexcept {
    try {
        return call();
    } catch (const std::exception &error) {
        peer_fail(error.what());
    }
}

template <class Call> void finish(void *opened, Call call) {
    guarded([=] {
        state &s = *static_cast<state *>(opened);
        call(s);
        s.queue.finish();
    });
}

bool has(size_t row_index) {
    return rows::find(row_index) != nullptr;
}

void *open_state(const clcuda_device_info *info, const size_t bytes[ARRAY_COUNT]) {
    return guarded([=] {
        const compute::device device = find_device(info->name);
        const compute::context context(device);
        auto *made = new state{compute::command_queue(context, device), {}, 0};
        for (int which = 0; which < ARRAY_COUNT; which++)
            made->arrays[which] = compute::buffer(context, bytes[which]);
        return made;
    });
}

void close_state(void *opened) {
    delete static_cast<state *>(opened);
}

void write_array(void *opened, array to, size_t bytes, const void *host) {
    finish(opened, [=](state &s) { s.queue.enqueue_write_buffer(s.arrays[to], 0, bytes, host); });
}

void read_array(void *opened, array from, size_t bytes, void *host) {
    finish(opened, [=](state &s) {
        if (from == OUT_COUNT)
            *static_cast<uint32_t *>(host) = s.out_count;
        else
            s.queue.enqueue_read_buffer(s.arrays[from], 0, bytes, host);
    });
}

void copy_array(void *opened, array from, array to, size_t bytes) {
    finish(opened, [=](state &s) {
        s.queue.enqueue_copy_buffer(s.arrays[from], s.arrays[to], 0, 0, bytes);
    });
}

void fill_array(void *opened, array to, size_t bytes, unsigned char value) {
    finish(opened,
           [&](state &s) { s.queue.enqueue_fill_buffer(s.arrays[to], &value, 1, 0, bytes); });
}

void run(void *opened, const job *work) {
    finish(opened, [=](state &s) { rows::find(work->row_index)(s, *work); });
}

} // namespace
} // namespace peers

const library boost_peer = {"Boost.Compute",
                            sizeof(uint32_t),
                            false,
                            peers::has,
                            peers::open_state,
                            peers::close_state,
                            peers::write_array,
                            peers::read_array,
                            peers::copy_array,
                            peers::fill_array,
                            nullptr,
                            peers::run,
                            nullptr};
