/* Comparisons, such as "v_cmp_lt_f32". A vector one gives a mask of lanes, and a scalar one sets
 * SCC. */
#include "vector.h"

#define OUTCOME(x, y) ((x) < (y) ? LESS : (x) == (y) ? EQUAL : (x) > (y) ? GREATER : UNORDERED)

static void compare_scalars(wave *w, const instruction *in) {
    const number_type type = in->comparison.type;
    const uint64_t x = read_scalar(w, &in->operands[0], type);
    const uint64_t y = read_scalar(w, &in->operands[1], type);
    w->scc = in->comparison.outcomes &
             (is_signed(type) ? OUTCOME((int64_t)x, (int64_t)y) : OUTCOME(x, y));
}

static void write_mask(wave *w, const instruction *in, uint64_t mask) {
    mask &= active_lanes(w);
    write_scalar(w, &in->operands[0], MASK, mask);
    if (in->comparison.sets_exec)
        write_scalar(w, &exec_operand, MASK, mask);
}

static void compare_lanes(wave *w, const instruction *in) {
    const number_type type = in->comparison.type;
    lane_values x;
    lane_values y;
    read_lanes(w, &in->operands[1], type, &x);
    read_lanes(w, &in->operands[2], type, &y);
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        const unsigned outcome = is_real(type)     ? OUTCOME(x.real[lane], y.real[lane])
                                 : is_signed(type) ? OUTCOME(x.integer[lane], y.integer[lane])
                                                   : OUTCOME(x.bits[lane], y.bits[lane]);
        mask |= (uint64_t)((in->comparison.outcomes & outcome) != 0) << lane;
    }
    write_mask(w, in, mask);
}

/* The classes are the signalling and quiet NaNs, and then eight from -infinity to +infinity. */
static unsigned class_of(uint64_t bits, number_type type) {
    enum { ZERO, DENORMAL, NORMAL, INFINITE, NEGATIVE_ZERO = 5, POSITIVE_ZERO };
    const unsigned quiet_bit = type == F64 ? 51 : type == F32 ? 22 : 9;
    const double least_normal = type == F64 ? 0x1p-1022 : type == F32 ? 0x1p-126 : 0x1p-14;
    const double x = real_of(bits, type);
    if (isnan(x))
        return bits >> quiet_bit & 1;
    const unsigned size = x == 0                   ? ZERO
                          : fabs(x) < least_normal ? DENORMAL
                          : isinf(x)               ? INFINITE
                                                   : NORMAL;
    return signbit(x) ? NEGATIVE_ZERO - size : POSITIVE_ZERO + size;
}

static void classify_lanes(wave *w, const instruction *in) {
    lane_values x;
    lane_values classes;
    read_lane_bits(w, &in->operands[1], in->comparison.type, &x);
    read_lane_bits(w, &in->operands[2], U32, &classes);
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < w->lanes; lane++)
        mask |= (classes.bits[lane] >> class_of(x.bits[lane], in->comparison.type) & 1) << lane;
    write_mask(w, in, mask);
}

static unsigned outcomes_named(const char *test) {
    static const struct {
        const char *name;
        unsigned outcomes;
    } tests[] = {
        {"lt_", LESS},           {"le_", LESS | EQUAL},
        {"eq_", EQUAL},          {"ge_", GREATER | EQUAL},
        {"gt_", GREATER},        {"lg_", LESS | GREATER},
        {"ne_", LESS | GREATER}, {"o_", LESS | EQUAL | GREATER},
        {"u_", UNORDERED},
    };
    for (size_t i = 0; i < COUNT(tests); i++) {
        if (starts_with(test, tests[i].name))
            return tests[i].outcomes;
        if (*test == 'n' && starts_with(test + 1, tests[i].name))
            return ~tests[i].outcomes;
    }
    stop_kernel("the simulator lacks this test");
}

static number_type type_named(const char *name) {
    static const char *const names[] = {
        [U16] = "u16", [U32] = "u32", [U64] = "u64", [I16] = "i16", [I32] = "i32",
        [I64] = "i64", [F16] = "f16", [F32] = "f32", [F64] = "f64"};
    for (number_type type = U16; type <= F64; type++)
        if (strcmp(name, names[type]) == 0)
            return type;
    stop_kernel("the simulator lacks comparisons of this type");
}

bool decode_comparison(instruction *in, const char *name) {
    if (!starts_with(name, "v_cmp") && !starts_with(name, "s_cmp"))
        return false;
    const char *test = strchr(name + strlen("v_"), '_') + 1;
    const bool classifies = starts_with(test, "class_");
    const number_type type = type_named(strrchr(name, '_') + 1);
    in->comparison =
        (comparison){type, classifies ? 0 : outcomes_named(test), starts_with(name, "v_cmpx_")};
    if (*name == 's') {
        require_form(in, 2, 0);
        if (is_real(type))
            stop_kernel("the simulator lacks scalar comparisons of this type");
        if (starts_with(name, "s_cmpk_")) /* with a constant of 16 bits */
            in->operands[1].integer = extended(in->operands[1].integer, 16, is_signed(type));
        in->execute = compare_scalars;
        return true;
    }
    if (in->comparison.sets_exec &&
        in->operand_count == 2) /* from gfx10 on, it sets nothing else */
        insert_operand(in, 0, (operand){.kind = ABSENT});
    require_form(in, 3, PARTS);
    assign_parts(in, 1);
    in->execute = classifies ? classify_lanes : compare_lanes;
    return true;
}
