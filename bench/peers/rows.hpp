// The table in C++: each row's types and operation, and the way from a row to a peer's call.
#ifndef ROWS_HPP
#define ROWS_HPP

#include "../primitives/library.h"

#include <array>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

namespace peers {

struct alignas(8) two_words {
    uint32_t x, y;
};

struct alignas(16) four_words {
    uint32_t x, y, z, w;
};

struct built_in {};

struct summary {
    static constexpr four_words identity() {
        return {0, 0, UINT32_MAX, 0};
    }
    ANYWHERE four_words operator()(const four_words &a, const four_words &b) const {
        return {a.x + b.x, a.y ^ b.y, a.z < b.z ? a.z : b.z, a.w > b.w ? a.w : b.w};
    }
};

struct affine {
    ANYWHERE two_words operator()(const two_words &a, const two_words &b) const {
        return {a.x * b.x, a.y * b.x + b.y};
    }
};

struct is_odd {
    template <class Key> ANYWHERE bool operator()(Key x) const {
        return x & 1;
    }
};

struct less {
    template <class Key> ANYWHERE bool operator()(Key a, Key b) const {
        return a < b;
    }
};

struct less_by_field {
    ANYWHERE bool operator()(const four_words &a, const four_words &b) const {
        return a.x < b.x;
    }
};

// Both in the order of their enums.
template <element Which>
using element_type =
    std::tuple_element_t<Which, std::tuple<char, uint8_t, uint16_t, uint32_t, uint64_t, float,
                                           double, two_words, four_words>>;
template <operation Which>
using operation_type =
    std::tuple_element_t<Which, std::tuple<built_in, summary, affine, is_odd, less, less_by_field>>;

template <primitive Which> struct call_of {};

// A job's arrays with their types, for a peer whose memory has addresses. Counts have 32 bits.
template <class Key, class Value> struct operands {
    operands(void *const *arrays, const job &work)
        : in(static_cast<const Key *>(arrays[IN])),
          in_values(static_cast<const Value *>(arrays[IN_VALUES])),
          offsets(static_cast<const int *>(arrays[BOUNDS])),
          edges(static_cast<const Key *>(arrays[BOUNDS])),
          places(static_cast<const int *>(arrays[PLACES])),
          lengths(static_cast<const int *>(arrays[LENGTHS])), out(static_cast<Key *>(arrays[OUT])),
          out_values(static_cast<Value *>(arrays[OUT_VALUES])),
          out_second(static_cast<Key *>(arrays[OUT_VALUES])),
          out_third(static_cast<Key *>(arrays[OUT_THIRD])),
          counts(static_cast<uint32_t *>(arrays[OUT_VALUES])),
          out_count(static_cast<int *>(arrays[OUT_COUNT])),
          extreme_index(static_cast<int64_t *>(arrays[OUT])),
          extreme(reinterpret_cast<Key *>(extreme_index + 1)), count(static_cast<int>(work.count)),
          parts(static_cast<int>(work.parts)) {}

    const Key *in;
    const Value *in_values;
    const int *offsets;
    const Key *edges;
    const int *places, *lengths;
    Key *out;
    Value *out_values;
    Key *out_second, *out_third;
    uint32_t *counts;
    int *out_count;
    int64_t *extreme_index;
    Key *extreme;
    int count, parts;
};

template <class State> using runner = void (*)(State &, const job &);

// `Calls` has a static call(call_of<PRIMITIVE>, Operands<Key, Value>, Operation, State &) for each
// primitive that it has. Operands are made of the state's `arrays` and the job.
template <class Calls, class State, template <class, class> class Operands = operands>
class dispatch {
  public:
    static runner<State> find(size_t row_index) { // null if it has no call for that row
        return runners(std::make_index_sequence<ROW_COUNT>{})[row_index];
    }

  private:
    template <class Call, class Typed, class Operation>
    static void run(State &state, const job &work) {
        Calls::call(Call{}, Typed(state.arrays, work), Operation{}, state);
    }

    template <class Call, class Typed, class Operation,
              class = decltype(Calls::call(Call{}, std::declval<Typed>(), Operation{},
                                           std::declval<State &>()))>
    static runner<State> runner_of(std::true_type) {
        return run<Call, Typed, Operation>;
    }

    template <class, class, class> static runner<State> runner_of(bool) {
        return nullptr;
    }

    template <size_t... Index>
    static std::array<runner<State>, ROW_COUNT> runners(std::index_sequence<Index...>) {
        return {
            runner_of<call_of<table[Index].call>,
                      Operands<element_type<table[Index].keys>, element_type<table[Index].values>>,
                      operation_type<table[Index].function>>(std::true_type{})...};
    }
};

} // namespace peers

#endif
