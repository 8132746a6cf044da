// A clcuda_fold as a monoid: clc_sum, clc_add and clc_nothing(). The host gives clc_input,
// clc_number, clc_map and clc_combine, and:
//   IDENTITY    of a stock operator
//   FINDS       if the result has the index too, the number's size
//   BEATS       then < or >, in place of clc_combine
//   COUNTS      if it counts elements, the size of an integer that holds them all
//   STORES_HALF results and the initial value are a clc_half, and clc_number is float
#pragma once
#include "tile.cl"

#if STORES_HALF
typedef clc_half clc_stored;
#define TO_STORED(number) clc_narrow(number)
#define FROM_STORED(stored) clc_widen(stored)
#else
typedef clc_number clc_stored;
#define TO_STORED(number) (number)
#define FROM_STORED(stored) (stored)
#endif

#if (defined(__CLCUDA_SHUFFLE_WIDTH__) || UNPADDED) && !defined(IDENTITY)

// Beside a flag, a number is held as words: its alignment would pad the sum, and padding is
// shuffled too.
typedef struct {
    uint at[(sizeof(clc_number) + 3) / 4];
} clc_held_number;

typedef union {
    clc_held_number words;
    clc_number number;
} clc_number_or_words;

FUNCTION clc_held_number clc_hold(clc_number number) {
    clc_number_or_words both = {{{0}}};
    both.number = number;
    return both.words;
}

FUNCTION clc_number clc_unhold(clc_held_number words) {
    const clc_number_or_words both = {words};
    return both.number;
}

#else
typedef clc_number clc_held_number;
#define clc_hold(number) (number)
#define clc_unhold(number) (number)
#endif

#if FINDS

// A clcuda_extremum, with no padding: a narrow number is the low bytes of an int.
typedef struct {
    ulong index;
#if FINDS < 4
    int number;
#else
    clc_number number;
#endif
#if FINDS < 8
    uint zero;
#endif
} clc_sum;
typedef clc_sum clc_output;

FUNCTION clc_sum clc_lift(clc_number number, ulong index) {
    const clc_sum sum = {index, number};
    return sum;
}

FUNCTION clc_sum clc_nothing(void) {
    return clc_lift(IDENTITY, ULONG_MAX);
}

// NaN neither beats nor ties, and stands on the left only until it meets a number.
FUNCTION clc_sum clc_add(clc_sum a, clc_sum b) {
    const bool takes_b = (b.number BEATS a.number) | (a.number != a.number) |
                         ((a.number == b.number) & (b.index < a.index));
    const clc_sum sum = {takes_b ? b.index : a.index, takes_b ? b.number : a.number};
    return sum;
}

FUNCTION clc_output clc_result(clc_sum sum) {
    return sum;
}

#elif defined(IDENTITY)

typedef struct {
#if COUNTS == 4 && GROUP > 1
    uint number;
#else
    clc_number number;
#endif
} clc_sum;
typedef clc_stored clc_output;

FUNCTION clc_sum clc_lift(clc_number number, ulong index) {
    const clc_sum sum = {number};
    return sum;
}

FUNCTION clc_sum clc_nothing(void) {
    return clc_lift(IDENTITY, 0);
}

FUNCTION clc_sum clc_add(clc_sum a, clc_sum b) {
    return clc_lift(clc_combine(a.number, b.number), 0);
}

FUNCTION clc_output clc_result(clc_sum sum) {
    return TO_STORED(sum.number);
}

#else

// The user's operator need have no identity, so one is adjoined.
typedef struct {
    uint is_something;
    clc_held_number number;
} clc_sum;
typedef clc_stored clc_output;

FUNCTION clc_sum clc_lift(clc_number number, ulong index) {
    clc_sum sum;
    sum.is_something = 1;
    sum.number = clc_hold(number);
    return sum;
}

FUNCTION clc_sum clc_nothing(void) {
    const clc_sum sum = {0};
    return sum;
}

FUNCTION clc_sum clc_add(clc_sum a, clc_sum b) {
    if (!a.is_something)
        return b;
    if (b.is_something)
        return clc_lift(clc_combine(clc_unhold(a.number), clc_unhold(b.number)), 0);
    return a;
}

FUNCTION clc_output clc_result(clc_sum sum) {
    return TO_STORED(clc_unhold(sum.number));
}

#endif

#define INITIAL_PARAMETERS clc_stored initial, uint has_initial
#define INITIAL clc_initial(initial, has_initial)

FUNCTION clc_sum clc_initial(INITIAL_PARAMETERS) {
    if (has_initial)
        return clc_lift(FROM_STORED(initial), 0);
    return clc_nothing();
}

FUNCTION clc_sum clc_item(clc_input x, clc_input y, clc_index index) {
    return clc_lift(clc_map(x, y, index), index);
}

DEFINE_RUNS(clc_input)
