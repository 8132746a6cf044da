/* Reads the name of a memory access: its address space, and then words that each say something
 * more, as in "global_load_ubyte_d16_hi" or "ds_add_rtn_u32". */
#include "memory_access.h"

static const struct {
    const char *prefix;
    address_space space;
} spaces[] = {
    {"s_load_", CONSTANT}, {"global_", GLOBAL},   {"flat_", FLAT},
    {"ds_", LOCAL},        {"scratch_", SCRATCH}, {"buffer_", BUFFER},
};

static const struct {
    const char *word;
    memory_access says;
} words[] = {
    {"load", {.verb = LOAD}},
    {"read", {.verb = LOAD}},
    {"read2", {.verb = LOAD, .pair_stride = 1}},
    {"read2st64", {.verb = LOAD, .pair_stride = 64}},
    {"store", {.verb = STORE}},
    {"write", {.verb = STORE}},
    {"write2", {.verb = STORE, .pair_stride = 1}},
    {"write2st64", {.verb = STORE, .pair_stride = 64}},
    {"2addr", {.pair_stride = 1}},
    {"stride64", {.pair_stride = 64}},
    {"d16", {.is_half = true}},
    {"hi", {.is_high = true}},

    {"atomic", {.verb = NO_VERB}},
    {"rtn", {.has_result = true}},
    {"swap", {.verb = EXCHANGE}},
    {"wrxchg", {.verb = EXCHANGE}},
    {"storexchg", {.verb = EXCHANGE}},
    {"cmpswap", {.verb = COMPARE_EXCHANGE}},
    {"cmpstore", {.verb = COMPARE_EXCHANGE}},
    {"cmpst", {.verb = COMPARE_EXCHANGE, .expected_comes_first = true}},
    {"add", {.verb = ADD}},
    {"sub", {.verb = SUBTRACT}},
    {"min", {.verb = MINIMUM}},
    {"umin", {.verb = MINIMUM}},
    {"smin", {.verb = MINIMUM, .is_signed = true}},
    {"max", {.verb = MAXIMUM}},
    {"umax", {.verb = MAXIMUM}},
    {"smax", {.verb = MAXIMUM, .is_signed = true}},
    {"and", {.verb = AND}},
    {"or", {.verb = OR}},
    {"xor", {.verb = XOR}},
    {"inc", {.verb = INCREMENT}},
    {"dec", {.verb = DECREMENT}},

    {"byte", {.bytes = 1}},
    {"ubyte", {.bytes = 1}},
    {"sbyte", {.bytes = 1, .is_signed = true}},
    {"short", {.bytes = 2}},
    {"ushort", {.bytes = 2}},
    {"sshort", {.bytes = 2, .is_signed = true}},
    {"dword", {.bytes = 4}},
    {"x2", {.bytes = 8}},
    {"dwordx2", {.bytes = 8}},
    {"dwordx3", {.bytes = 12}},
    {"dwordx4", {.bytes = 16}},
    {"dwordx8", {.bytes = 32}},
    {"dwordx16", {.bytes = 64}},
    {"b8", {.bytes = 1}},
    {"b16", {.bytes = 2}},
    {"b32", {.bytes = 4}},
    {"b64", {.bytes = 8}},
    {"b96", {.bytes = 12}},
    {"b128", {.bytes = 16}},
    {"b256", {.bytes = 32}},
    {"b512", {.bytes = 64}},
    {"u8", {.bytes = 1}},
    {"u16", {.bytes = 2}},
    {"u32", {.bytes = 4}},
    {"u64", {.bytes = 8}},
    {"i8", {.bytes = 1, .is_signed = true}},
    {"i16", {.bytes = 2, .is_signed = true}},
    {"i32", {.bytes = 4, .is_signed = true}},
    {"i64", {.bytes = 8, .is_signed = true}},
    {"f32", {.bytes = 4, .is_real = true}},
    {"f64", {.bytes = 8, .is_real = true}},
};

static const memory_access *meaning_of(const char *word, size_t length) {
    for (size_t i = 0; i < COUNT(words); i++)
        if (strlen(words[i].word) == length && starts_with(word, words[i].word))
            return &words[i].says;
    stop_kernel("the simulator lacks this instruction, for its '%.*s'", (int)length, word);
}

static void read_words(memory_access *access, const char *rest) {
    while (*rest) {
        const size_t length = strcspn(rest, "_");
        const memory_access *says = meaning_of(rest, length);
        access->verb = says->verb ? says->verb : access->verb;
        access->bytes = says->bytes ? says->bytes : access->bytes;
        access->pair_stride = MAX(access->pair_stride, says->pair_stride);
        access->is_signed |= says->is_signed;
        access->is_real |= says->is_real;
        access->is_half |= says->is_half;
        access->is_high |= says->is_high;
        access->has_result |= says->has_result;
        access->expected_comes_first |= says->expected_comes_first;
        rest += length + (rest[length] == '_');
    }
}

/* The text has these forms:
 *
 *   s_load_              result, base, offset
 *   ds_                  [result], address, [data], [second data]
 *   flat_                [result], address, [data]
 *   global_, scratch_    [result], address, [data], base
 *   buffer_              result or data, address, descriptor, base */
static void order_operands(instruction *in) {
    const operand absent = {.kind = ABSENT};
    memory_access *access = &in->access;
    const bool has_base = access->space != LOCAL && access->space != FLAT;
    const bool has_data = access->verb != LOAD;
    const bool has_second = access->space == LOCAL && has_data &&
                            (access->pair_stride || access->verb == COMPARE_EXCHANGE);
    if (access->space ==
        BUFFER) { /* only the stack is reached so, and the wave knows where that is */
        require_form(in, 4, OFFSET | CACHE_POLICY);
        const operand moved = in->operands[0];
        in->operands[RESULT_OPERAND] = has_data ? absent : moved;
        in->operands[DATA_OPERAND] = has_data ? moved : absent;
        insert_operand(in, SECOND_DATA_OPERAND, absent);
        return;
    }
    if (access->verb > STORE && access->space != LOCAL)
        access->has_result = in->operand_count == 3U + has_base;
    const bool is_present[] = {access->has_result, true, has_data, has_second, has_base};
    for (unsigned i = 0; i < COUNT(is_present); i++)
        if (!is_present[i])
            insert_operand(in, MIN(i, in->operand_count), absent);
    require_form(in, MOST_OPERANDS, OFFSET | CACHE_POLICY);
}

bool decode_memory_access(instruction *in, const char *name) {
    size_t i = 0;
    while (i < COUNT(spaces) && !starts_with(name, spaces[i].prefix))
        i++;
    if (i == COUNT(spaces))
        return false;
    memory_access *access = &in->access;
    const bool is_scalar = spaces[i].space == CONSTANT;
    *access = (memory_access){spaces[i].space, is_scalar ? LOAD : NO_VERB, .bytes = WORD_BYTES};
    read_words(access, name + strlen(spaces[i].prefix));
    access->has_result |= access->verb == LOAD;
    if (!access->verb || (access->is_real && access->verb != ADD) ||
        (access->verb > STORE && (access->pair_stride || access->space == BUFFER)))
        stop_kernel("the simulator lacks this instruction");
    order_operands(in);
    in->execute = is_scalar ? execute_scalar_load : execute_memory_access;
    return true;
}
