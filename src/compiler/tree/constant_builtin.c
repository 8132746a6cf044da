/* The __builtin_ functions of integers that clang works out in constant expressions. */
#include "compiler/tree/constant.h"

typedef struct {
    uint64_t bits, second;
    unsigned width;
} operands;

static uint64_t count_ones(operands given) {
    uint64_t count = 0;
    for (uint64_t rest = given.bits; rest; rest &= rest - 1)
        count++;
    return count;
}

static uint64_t parity(operands given) {
    return count_ones(given) & 1;
}

/* With its groups of `size` bits in the opposite order. */
static uint64_t reverse(operands given, unsigned size) {
    uint64_t result = 0;
    for (unsigned at = 0; at < given.width; at += size)
        result = result << size | (given.bits >> at & ((1U << size) - 1));
    return result;
}

static uint64_t reverse_bits(operands given) {
    return reverse(given, 1);
}

static uint64_t reverse_bytes(operands given) {
    return reverse(given, 8);
}

/* Of zero it is the width, as when the program runs. */
static uint64_t trailing_zeros(operands given) {
    return given.bits ? count_ones((operands){.bits = ~given.bits & (given.bits - 1)})
                      : given.width;
}

static uint64_t leading_zeros(operands given) {
    given.bits = reverse_bits(given);
    return trailing_zeros(given);
}

static uint64_t first_set(operands given) {
    return given.bits ? trailing_zeros(given) + 1 : 0;
}

static uint64_t rotate_left(operands given) {
    const uint64_t by = given.second % given.width;
    return by ? given.bits << by | given.bits >> (given.width - by) : given.bits;
}

static uint64_t rotate_right(operands given) {
    given.second = 0 - given.second;
    return rotate_left(given);
}

static const struct {
    const char *prefix;
    uint64_t (*work_out)(operands given);
} builtins[] = {
    {"__builtin_popcount", count_ones},
    {"__builtin_parity", parity},
    {"__builtin_bitreverse", reverse_bits},
    {"__builtin_bswap", reverse_bytes},
    {"__builtin_ctz", trailing_zeros},
    {"__builtin_clz", leading_zeros},
    {"__builtin_ffs", first_set},
    {"__builtin_rotateleft", rotate_left},
    {"__builtin_rotateright", rotate_right},
};

clt_node *clt_fold_builtin(clt_tree *tree, const clt_node *call) {
    const char *name = call->builtin->name;
    for (size_t i = 0; name && i < CLC_COUNT(builtins); i++) {
        if (!clc_starts_with(name, builtins[i].prefix))
            continue;
        const clt_node *first = clt_fold(tree, call->operands[0]);
        const clt_node *last = call->count > 1 ? clt_fold(tree, call->operands[1]) : first;
        if (!first || !last)
            return NULL;
        const operands given = {first->integer, last->integer,
                                8 * (unsigned)clt_scalar_size(first->type->kind)};
        return clt_integer(tree, call->type->kind, builtins[i].work_out(given));
    }
    return NULL;
}
