/* Parses operands and modifiers, as LLVM's "AMDGPU Instruction Syntax" describes them. */
#include "instruction.h"

#include <ctype.h>
#include <stdlib.h>

/* Steps over the prefix, if the text starts with it. */
static bool skip(const char **text, const char *prefix) {
    const bool is_there = starts_with(*text, prefix);
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

static int64_t take_integer(const char **text) {
    char *end = NULL;
    const int64_t value = (int64_t)strtoull(*text, &end, 0);
    if (end == *text)
        stop_kernel("the simulator expects a number at '%s'", *text);
    *text = end;
    return value;
}

static unsigned take_unsigned(const char **text) {
    return (unsigned)take_integer(text);
}

/* ---- Operands ---- */

static bool take_named(const char **text, operand *result) {
    static const struct {
        const char *name;
        operand value;
    } named[] = {
        {"vcc_lo", {SCALAR_REGISTER, .index = VCC}},
        {"vcc_hi", {SCALAR_REGISTER, .index = VCC + 1}},
        {"vcc", {SCALAR_REGISTER, .index = VCC}},
        {"exec_lo", {SCALAR_REGISTER, .index = EXEC}},
        {"exec_hi", {SCALAR_REGISTER, .index = EXEC + 1}},
        {"exec", {SCALAR_REGISTER, .index = EXEC}},
        {"m0", {SCALAR_REGISTER, .index = M0}},
        {"flat_scratch_lo", {SCALAR_REGISTER, .index = FLAT_SCRATCH}},
        {"flat_scratch_hi", {SCALAR_REGISTER, .index = FLAT_SCRATCH + 1}},
        {"src_shared_base", {INTEGER, .integer = (uint64_t)LOCAL_APERTURE << 32}},
        {"src_private_base", {INTEGER, .integer = (uint64_t)PRIVATE_APERTURE << 32}},
        {"src_scc", {.kind = CONDITION_CODE}},
        {"off", {.kind = ABSENT}},
        {"null", {.kind = ABSENT}},
        /* The one constant that is printed inexactly: 1 / (2 pi). */
        {"0.15915494309189532", {REAL, .real = 0.15915494309189532}},
        {"0.15915494", {REAL, .real = 0.15915494309189532}},
    };
    for (size_t i = 0; i < COUNT(named); i++) {
        if (skip(text, named[i].name)) {
            *result = named[i].value;
            return true;
        }
    }
    return false;
}

/* "v3", or "s[4:7]". */
static bool take_registers(const char **text, operand *result) {
    const char file = **text;
    if (!file || !strchr("sva", file) || !(isdigit((*text)[1]) || (*text)[1] == '['))
        return false;
    ++*text;
    const bool is_range = skip(text, "[");
    result->kind = file == 's' ? SCALAR_REGISTER : file == 'v' ? VECTOR_REGISTER : ACCUMULATOR;
    result->index = take_unsigned(text);
    result->count = is_range && skip(text, ":") ? take_unsigned(text) - result->index + 1 : 1;
    return !is_range || skip(text, "]");
}

/* The hardware's constants have one decimal, and strtod would want the locale's point. */
static bool take_number(const char **text, operand *result) {
    const bool is_negative = **text == '-';
    if (!isdigit((*text)[is_negative]))
        return false;
    result->kind = starts_with(*text, "0x") ? LITERAL : INTEGER;
    const int64_t whole = take_integer(text);
    result->integer = (uint64_t)whole;
    if (skip(text, ".") && isdigit(**text)) {
        const int tenths = *(*text)++ - '0';
        result->kind = REAL;
        result->real = (double)whole + (is_negative ? -tenths : tenths) / 10.0;
    }
    return true;
}

static operand parse_operand(const char *word) {
    if (starts_with(word, "hwreg(") || starts_with(word, "sendmsg(") ||
        starts_with(word, "gpr_idx("))
        return (operand){.kind = SYMBOLIC};
    const char *text = word;
    const bool is_negated =
        skip(&text, "neg(") || (*text == '-' && !isdigit(text[1]) && skip(&text, "-"));
    const bool is_absolute = skip(&text, "|");
    const bool is_extended = skip(&text, "sext(");
    operand result = {0};
    if (!(take_named(&text, &result) || take_registers(&text, &result) ||
          take_number(&text, &result)) ||
        text[strspn(text, "|),")])
        stop_kernel("the simulator lacks the operand or modifier '%s'", word);
    result.is_negated = is_negated;
    result.is_absolute = is_absolute;
    result.remainder = is_extended ? SIGN_EXTENDED : ZEROED;
    return result;
}

/* ---- Modifiers ---- */

/* "[1,0,1]", with the first item in the lowest bits. */
static unsigned parse_list(const char *text, unsigned item_bits) {
    unsigned packed = 0;
    for (unsigned at = 0; skip(&text, "[") || skip(&text, ","); at += item_bits)
        packed |= take_unsigned(&text) << at;
    return packed;
}

static part parse_part(const char *text) {
    if (skip(&text, "BYTE_"))
        return (part){8 * take_unsigned(&text), 8};
    if (skip(&text, "WORD_"))
        return (part){16 * take_unsigned(&text), 16};
    return (part){0, 32};
}

static bool parse_offset(modifiers *all, const char *text) {
    if (skip(&text, "offset:swizzle(")) /* simpler to read from the encoding */
        return true;
    const bool is_second = skip(&text, "offset1:");
    if (!is_second && !skip(&text, "offset:") && !skip(&text, "offset0:"))
        return strcmp(text, "offen") == 0; /* says only that the address operand is not "off" */
    all->offsets[is_second] = take_integer(&text);
    return true;
}

static bool parse_cache_policy(modifiers *all, const char *text) {
    static const char *const policies[] = {"glc", "slc", "dlc", "sc0", "sc1", "nt"};
    (void)all;
    for (size_t i = 0; i < COUNT(policies); i++)
        if (strcmp(text, policies[i]) == 0)
            return true;
    return false;
}

static bool parse_halves(modifiers *all, const char *text) {
    if (!skip(&text, "op_sel:"))
        return false;
    all->takes_high_half[0] = parse_list(text, 1);
    return true;
}

static bool parse_packing(modifiers *all, const char *text) {
    unsigned *sources = skip(&text, "op_sel_hi:") ? &all->takes_high_half[1]
                        : skip(&text, "neg_lo:")  ? &all->negates[0]
                        : skip(&text, "neg_hi:")  ? &all->negates[1]
                                                  : NULL;
    if (sources)
        *sources = parse_list(text, 1);
    return sources;
}

static bool parse_parts(modifiers *all, const char *text) {
    if (skip(&text, "dst_unused:UNUSED_")) {
        all->remainder = skip(&text, "PRESERVE") ? PRESERVED
                         : skip(&text, "SEXT")   ? SIGN_EXTENDED
                                                 : ZEROED;
        return true;
    }
    part *chosen = skip(&text, "dst_sel:")    ? &all->result_part
                   : skip(&text, "src0_sel:") ? &all->source_parts[0]
                   : skip(&text, "src1_sel:") ? &all->source_parts[1]
                                              : NULL;
    if (chosen)
        *chosen = parse_part(text);
    return chosen;
}

static bool parse_clamp(modifiers *all, const char *text) {
    (void)all;
    return strcmp(text, "clamp") == 0;
}

static bool parse_scale(modifiers *all, const char *text) {
    const bool divides = skip(&text, "div:");
    if (!divides && !skip(&text, "mul:"))
        return false;
    all->scale = pow(take_unsigned(&text), divides ? -1 : 1);
    return true;
}

static bool parse_lane_pattern(modifiers *all, const char *text) {
    lane_pattern *pattern = &all->pattern;
    if (skip(&text, "quad_perm:"))
        *pattern = (lane_pattern){QUAD_PERMUTE, .amount = parse_list(text, 2)};
    else if (skip(&text, "row_shl:"))
        *pattern = (lane_pattern){ROW_SHIFT_LEFT, .amount = take_unsigned(&text)};
    else if (skip(&text, "row_shr:"))
        *pattern = (lane_pattern){ROW_SHIFT_RIGHT, .amount = take_unsigned(&text)};
    else if (skip(&text, "row_mirror"))
        pattern->kind = ROW_MIRROR;
    else if (skip(&text, "row_half_mirror"))
        pattern->kind = ROW_HALF_MIRROR;
    else if (skip(&text, "row_bcast:"))
        *pattern = (lane_pattern){ROW_BROADCAST, .amount = take_unsigned(&text)};
    else if (skip(&text, "row_share:"))
        *pattern = (lane_pattern){ROW_SHARE, .amount = take_unsigned(&text)};
    else if (skip(&text, "wave_shl:1"))
        pattern->kind = WAVE_SHIFT_LEFT;
    else if (skip(&text, "row_mask:"))
        pattern->rows = take_unsigned(&text);
    else if (skip(&text, "bank_mask:"))
        pattern->banks = take_unsigned(&text);
    else if (skip(&text, "bound_ctrl:1"))
        pattern->missing_is_zero = true;
    else
        return false;
    return true;
}

static bool parse_modifier(modifiers *all, const char *word) {
    static const struct {
        modifier which;
        bool (*parse)(modifiers *all, const char *text);
    } kinds[] = {
        {OFFSET, parse_offset}, {CACHE_POLICY, parse_cache_policy},
        {HALVES, parse_halves}, {PACKING, parse_packing},
        {PARTS, parse_parts},   {CLAMP, parse_clamp},
        {SCALE, parse_scale},   {OTHER_LANE, parse_lane_pattern},
    };
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (kinds[i].parse(all, word)) {
            all->present |= kinds[i].which;
            return true;
        }
    }
    return false;
}

/* A word ends at a space that is outside parentheses. */
static char *take_word(char **text) {
    char *word = *text + strspn(*text, " ");
    char *end = word;
    for (int depth = 0; *end && (depth || *end != ' '); end++)
        depth += (*end == '(') - (*end == ')');
    *text = end + (*end != '\0');
    *end = '\0';
    return word;
}

void parse_operands(instruction *in, char *text) {
    for (const char *word; *(word = take_word(&text));)
        if (!parse_modifier(&in->modifiers, word))
            insert_operand(in, in->operand_count, parse_operand(word));
}
