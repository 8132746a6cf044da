// One thread of plain C++, with the standard algorithm wherever there is one.
#include "rows.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <numeric>

namespace peers {
namespace {

struct state {
    void *arrays[ARRAY_COUNT];
    void *pairs; // room for OUT and OUT_VALUES, interleaved
};

struct calls {
    template <class Key, class Value>
    static void call(call_of<REDUCE>, operands<Key, Value> on, built_in, state &) {
        *on.out = std::reduce(on.in, on.in + on.count, Key{});
    }

    template <class Key, class Value>
    static void call(call_of<REDUCE>, operands<Key, Value> on, summary combine, state &) {
        *on.out = std::reduce(on.in, on.in + on.count, summary::identity(), combine);
    }

    template <class Key, class Value>
    static void call(call_of<DOT>, operands<Key, Value> on, built_in, state &) {
        *on.out = std::transform_reduce(on.in, on.in + on.count, on.in_values, Key{});
    }

    template <class Key, class Value>
    static void call(call_of<ARG_MAX>, operands<Key, Value> on, built_in, state &) {
        *on.extreme_index = std::max_element(on.in, on.in + on.count) - on.in;
        *on.extreme = on.in[*on.extreme_index];
    }

    template <class Key, class Value>
    static void call(call_of<SCAN_EXCLUSIVE>, operands<Key, Value> on, built_in, state &) {
        std::exclusive_scan(on.in, on.in + on.count, on.out, Key{});
    }

    template <class Key, class Value>
    static void call(call_of<SCAN_INCLUSIVE>, operands<Key, Value> on, built_in, state &) {
        std::inclusive_scan(on.in, on.in + on.count, on.out);
    }

    template <class Key, class Value, class Operation>
    static void call(call_of<SCAN_INCLUSIVE>, operands<Key, Value> on, Operation combine, state &) {
        std::inclusive_scan(on.in, on.in + on.count, on.out, combine);
    }

    template <class Key, class Value, class Operation>
    static void call(call_of<SELECT_IF>, operands<Key, Value> on, Operation passes, state &) {
        set_count(on, std::copy_if(on.in, on.in + on.count, on.out, passes));
    }

    template <class Key, class Value>
    static void call(call_of<SELECT_FLAGGED>, operands<Key, Value> on, built_in, state &own) {
        call(call_of<SELECT_IF>{}, on, is_flagged(on), own);
    }

    template <class Key, class Value>
    static void call(call_of<UNIQUE>, operands<Key, Value> on, built_in, state &) {
        set_count(on, std::unique_copy(on.in, on.in + on.count, on.out));
    }

    template <class Key, class Value, class Operation>
    static void call(call_of<PARTITION_IF>, operands<Key, Value> on, Operation passes, state &) {
        const auto rejected = std::make_reverse_iterator(on.out + on.count);
        set_count(on, std::partition_copy(on.in, on.in + on.count, on.out, rejected, passes).first);
    }

    template <class Key, class Value>
    static void call(call_of<PARTITION_FLAGGED>, operands<Key, Value> on, built_in, state &own) {
        call(call_of<PARTITION_IF>{}, on, is_flagged(on), own);
    }

    template <class Key, class Value>
    static void call(call_of<RUN_LENGTHS>, operands<Key, Value> on, built_in, state &) {
        sum_runs(on, on.counts, [](int) { return uint32_t{1}; });
    }

    template <class Key, class Value>
    static void call(call_of<REDUCE_BY_KEY>, operands<Key, Value> on, built_in, state &) {
        sum_runs(on, on.out_values, [=](int i) { return on.in_values[i]; });
    }

    template <class Key, class Value>
    static void call(call_of<DIFFERENCE>, operands<Key, Value> on, built_in, state &) {
        std::adjacent_difference(on.in, on.in + on.count, on.out);
    }

    template <class Key, class Value>
    static void call(call_of<HISTOGRAM_EVEN>, operands<Key, Value> on, built_in, state &) {
        std::fill_n(on.counts, on.parts, 0);
        std::for_each(on.in, on.in + on.count, [=](Key x) {
            if constexpr (std::is_integral_v<Key>)
                on.counts[x * on.parts >> 8]++;
            else if (x >= 0 && x < 1)
                on.counts[static_cast<int>(x * static_cast<Key>(on.parts))]++;
        });
    }

    template <class Key, class Value>
    static void call(call_of<HISTOGRAM_EDGES>, operands<Key, Value> on, built_in, state &) {
        std::fill_n(on.counts, on.parts, 0);
        std::for_each(on.in, on.in + on.count, [=](Key x) {
            const auto bin = std::upper_bound(on.edges, on.edges + on.parts + 1, x) - on.edges - 1;
            if (bin >= 0 && bin < on.parts)
                on.counts[bin]++;
        });
    }

    template <class Key, class Value>
    static void call(call_of<SORT_KEYS>, operands<Key, Value> on, built_in, state &) {
        std::sort(on.out, on.out + on.count);
    }

    template <class Key, class Value>
    static void call(call_of<SORT_PAIRS>, operands<Key, Value> on, built_in, state &own) {
        struct pair {
            Key key;
            Value value;
        };
        pair *pairs = static_cast<pair *>(own.pairs);
        for (int i = 0; i < on.count; i++)
            pairs[i] = {on.out[i], on.out_values[i]};
        std::stable_sort(pairs, pairs + on.count,
                         [](const pair &a, const pair &b) { return a.key < b.key; });
        for (int i = 0; i < on.count; i++) {
            on.out[i] = pairs[i].key;
            on.out_values[i] = pairs[i].value;
        }
    }

    template <class Key, class Value, class Operation>
    static void call(call_of<MERGE_SORT>, operands<Key, Value> on, Operation before, state &) {
        std::stable_sort(on.out, on.out + on.count, before);
    }

    template <class Key, class Value>
    static void call(call_of<REDUCE_SEGMENTS>, operands<Key, Value> on, built_in, state &) {
        for (int part = 0; part < on.parts; part++)
            on.out[part] = std::reduce(on.in + on.offsets[part], on.in + on.offsets[part + 1]);
    }

    template <class Key, class Value>
    static void call(call_of<SORT_SEGMENTS>, operands<Key, Value> on, built_in, state &) {
        for (int part = 0; part < on.parts; part++)
            std::sort(on.out + on.offsets[part], on.out + on.offsets[part + 1]);
    }

    template <class Key, class Value>
    static void call(call_of<UNIQUE_BY_KEY>, operands<Key, Value> on, built_in, state &) {
        int kept = 0;
        for (int i = 0; i < on.count; i++)
            if (!i || on.in[i] != on.in[i - 1]) {
                on.out[kept] = on.in[i];
                on.out_values[kept++] = on.in_values[i];
            }
        *on.out_count = kept;
    }

    template <class Key, class Value>
    static void call(call_of<THREE_WAY>, operands<Key, Value> on, built_in, state &) {
        Key *next[] = {on.out, on.out_second, on.out_third};
        std::for_each(on.in, on.in + on.count, [&](Key x) { *next[x % 3]++ = x; });
        set_count(on, next[0]);
        on.out_count[1] = static_cast<int>(next[1] - on.out_second);
    }

    template <class Key, class Value>
    static void call(call_of<SCAN_BY_KEY>, operands<Key, Value> on, built_in, state &) {
        Value sum{};
        for (int i = 0; i < on.count; i++)
            on.out_values[i] = sum =
                (i && on.in[i] == on.in[i - 1] ? sum : Value{}) + on.in_values[i];
    }

    template <class Key, class Value>
    static void call(call_of<HISTOGRAM_RGBA>, operands<Key, Value> on, built_in, state &) {
        std::fill_n(on.counts, 3 * on.parts, 0);
        for (int pixel = 0; pixel < on.count / 4; pixel++)
            for (int channel = 0; channel < 3; channel++)
                on.counts[channel * on.parts + (on.in[4 * pixel + channel] * on.parts >> 8)]++;
    }

    template <class Key, class Value>
    static void call(call_of<SORT_INTO>, operands<Key, Value> on, built_in, state &) {
        std::sort(on.out, std::copy_n(on.in, on.count, on.out));
    }

    template <class Key, class Value>
    static void call(call_of<MERGE>, operands<Key, Value> on, built_in, state &) {
        std::merge(on.in, on.in + on.count / 2, on.in_values,
                   on.in_values + (on.count - on.count / 2), on.out);
    }

    template <class Key, class Value>
    static void call(call_of<TOP_K>, operands<Key, Value> on, built_in, state &) {
        std::partial_sort_copy(on.in, on.in + on.count, on.out, on.out + on.parts);
    }

    template <class Key, class Value>
    static void call(call_of<COPY_RANGES>, operands<Key, Value> on, built_in, state &) {
        for (int part = 0; part < on.parts; part++)
            std::copy_n(on.in + on.offsets[part], on.lengths[part], on.out + on.places[part]);
    }

    template <class Key, class Value>
    static void call(call_of<SPMV>, operands<Key, Value> on, built_in, state &) {
        for (int part = 0; part < on.parts; part++) {
            Key sum{};
            for (int i = on.offsets[part]; i < on.offsets[part + 1]; i++)
                sum += on.in[i] * on.in[on.places[i]];
            on.out[part] = sum;
        }
    }

  private:
    template <class Key, class Value>
    static void set_count(const operands<Key, Value> &on, const Key *end) {
        *on.out_count = static_cast<int>(end - on.out);
    }

    template <class Key, class Value> struct flag_of {
        const Key *in;
        const Value *flags;
        bool operator()(const Key &x) const {
            return flags[&x - in];
        }
    };

    template <class Key, class Value>
    static flag_of<Key, Value> is_flagged(const operands<Key, Value> &on) {
        return {on.in, on.in_values};
    }

    template <class Key, class Value, class Sum, class Term>
    static void sum_runs(const operands<Key, Value> on, Sum *sums, Term term) {
        int runs = 0;
        for (int i = 0; i < on.count; runs++) {
            const Key key = on.in[i];
            Sum sum = term(i);
            while (++i < on.count && on.in[i] == key)
                sum += term(i);
            on.out[runs] = key;
            sums[runs] = sum;
        }
        *on.out_count = runs;
    }
};

using rows = dispatch<calls, state>;

void *allocate(size_t bytes) {
    void *memory = std::malloc(bytes);
    if (!memory)
        peer_fail("out of memory");
    return memory;
}

void *address(void *opened, array which) {
    return static_cast<state *>(opened)->arrays[which];
}

bool has(size_t row_index) {
    return rows::find(row_index) != nullptr;
}

void *open_state(const clcuda_device_info *, const size_t bytes[ARRAY_COUNT]) {
    auto *made = new state{};
    std::transform(bytes, bytes + ARRAY_COUNT, made->arrays, allocate);
    made->pairs = allocate(2 * std::max(bytes[OUT], bytes[OUT_VALUES]));
    return made;
}

void close_state(void *opened) {
    auto *closed = static_cast<state *>(opened);
    for (void *memory : closed->arrays)
        std::free(memory);
    std::free(closed->pairs);
    delete closed;
}

void write_array(void *opened, array to, size_t bytes, const void *host) {
    std::memcpy(address(opened, to), host, bytes);
}

void read_array(void *opened, array from, size_t bytes, void *host) {
    std::memcpy(host, address(opened, from), bytes);
}

void copy_array(void *opened, array from, array to, size_t bytes) {
    std::memcpy(address(opened, to), address(opened, from), bytes);
}

void fill_array(void *opened, array to, size_t bytes, unsigned char value) {
    std::memset(address(opened, to), value, bytes);
}

void run(void *opened, const job *work) {
    rows::find(work->row_index)(*static_cast<state *>(opened), *work);
}

} // namespace
} // namespace peers

const library serial_peer = {"plain C++",
                             sizeof(uint32_t),
                             true,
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
