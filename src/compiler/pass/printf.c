/* OpenCL's printf, as calls of CUDA's and HIP's, which know no vectors. What is left of it has a
 * STRING as its format, and scalars of just the types that the format names. */
#include "compiler/pass/passes.h"

/* CUDA's printf takes no more values than this. */
enum { MAX_VALUES = 32 };

typedef struct {
    clt_tree *tree;
    clt_nodes calls; /* those that are finished */
    clc_text *format;
    clt_nodes values; /* after room for the format */
} printer;

static void start_call(printer *state) {
    state->format->length = 0;
    clc_text_add(state->format, "");
    state->values = (clt_nodes){0};
    CLC_PUSH(state->tree->reader, state->values, NULL);
}

static void finish_call(printer *state) {
    clt_tree *tree = state->tree;
    clc_text *format = state->format;
    clc_reader_need(tree->reader, format->failed ? NULL : format);
    state->values.items[0] =
        clt_string(tree, CLT_FORMAT(tree, "%s", clc_text_string(format)), format->length);
    clt_node *call = clt_new_node(tree, CLT_PRINTF, clt_basic(CLT_INT), state->values.items,
                                  state->values.count);
    CLC_PUSH(tree->reader, state->calls, call);
    start_call(state);
}

/* As the type that a conversion prints. */
static clt_node *printed(clt_tree *tree, clt_node *value, char letter, const char *length) {
    const bool is_unsigned = !strchr("dic", letter);
    if (letter == 's' || letter == 'p')
        return clt_convert(tree, value,
                           clt_pointer(tree, clt_basic(letter == 's' ? CLT_CHAR : CLT_VOID)));
    if (strchr("fFeEgGaA", letter))
        return clt_convert(tree, value, clt_basic(CLT_DOUBLE));
    const clt_kind named = clc_starts_with(length, "hh")        ? CLT_CHAR
                           : *length == 'h' && length[1] != 'l' ? CLT_SHORT
                           : *length == 'l' || *length == 'z'   ? CLT_LONG
                                                                : CLT_INT;
    value = clt_convert(tree, value, clt_basic(clt_integer_like(named, is_unsigned)));
    return named < CLT_INT ? clt_convert(tree, value, clt_basic(CLT_INT)) : value;
}

/* `start` is at a "%". Returns what follows its conversion. */
static const char *add_conversion(printer *state, const char *start, clt_node *argument) {
    clt_tree *tree = state->tree;
    const int flags = (int)strspn(start + 1, "-+ #0123456789.") + 1;
    const char *length = start + flags;
    size_t lanes = *length != 'v';
    if (!lanes)
        for (length++; clc_is_digit(*length) && lanes < CLT_MAX_LANES; length++)
            lanes = lanes * 10 + (size_t)(*length - '0');
    const char *letter = length + strspn(length, "hlz");
    const int shown = (int)(letter - start) + (*letter != '\0');
    if (!*letter || !strchr("diouxXfFeEgGaAcsp", *letter))
        CLT_FAIL(tree, "printf has no conversion '%.*s'", shown, start);
    if (!argument)
        CLT_FAIL(tree, "printf has no argument for '%.*s'", shown, start);
    const clt_kind kind = clt_lane(argument->type);
    if (lanes != clt_lanes(argument->type) ||
        (strchr("sp", *letter) ? kind != CLT_POINTER : !clt_is_arithmetic(kind)))
        CLT_FAIL(tree, "printf's '%.*s' does not print %s", shown, start,
                 clt_show(tree, argument->type));
    for (size_t lane = 0; lane < lanes; lane++) {
        if (state->values.count > MAX_VALUES)
            finish_call(state);
        clt_node *value =
            clt_load(tree, lanes > 1 ? clt_swizzle(tree, argument, lane, 1) : argument);
        value = printed(tree, value, *letter, length);
        const bool is_long = value->type->kind == CLT_LONG || value->type->kind == CLT_ULONG;
        clc_text_format(state->format, "%s%.*s%s%c", lane ? "," : "", flags, start,
                        is_long ? "ll" : "", *letter);
        CLC_PUSH(tree->reader, state->values, value);
    }
    return letter + 1;
}

static clt_node *print(clt_tree *tree, const char *format, clt_node *const *arguments,
                       size_t count) {
    printer state = {tree, .format = &tree->reader->scratch};
    start_call(&state);
    for (size_t used = 0; *format;) {
        size_t plain = strcspn(format, "%");
        while (format[plain] && format[plain + 1] == '%')
            plain += 2 + strcspn(format + plain + 2, "%");
        clc_text_append(state.format, format, plain);
        format += plain;
        if (*format)
            format = add_conversion(&state, format, used < count ? arguments[used++] : NULL);
    }
    finish_call(&state);
    return clt_new_node(tree, CLT_BLOCK, NULL, state.calls.items, state.calls.count);
}

static clt_node *as_choice(clt_node *format) {
    while (format->kind == CLT_CONVERT)
        format = format->operands[0];
    return format->kind == CLT_CHOOSE ? format : NULL;
}

/* Lists the strings that a format may be, and returns which of them it is. */
static clt_node *number_formats(clt_tree *tree, clt_node *format, clc_strings *formats) {
    const clt_node *choice = as_choice(format);
    if (choice) {
        clt_node *yes = number_formats(tree, choice->operands[1], formats);
        return clt_choose(tree, choice->operands[0], yes,
                          number_formats(tree, choice->operands[2], formats));
    }
    const char *text = clt_fixed_string(tree, format);
    if (!text)
        CLT_FAIL(tree, "the format of printf must be a string literal, a constant that one "
                       "initialises, or a choice of those with '?:'");
    CLC_PUSH(tree->reader, *formats, text);
    return clt_integer(tree, CLT_INT, formats->count - 1);
}

/* The first parameter says which format to use. */
static clt_node *make_body(clt_tree *tree, const clt_node *node, clt_node *const *parameters) {
    clc_strings formats = {0};
    number_formats(tree, node->operands[0], &formats);
    clt_node *choice = clt_new_node(tree, CLT_IF, NULL, NULL, 2 * formats.count - 1);
    clt_node **next = choice->operands;
    for (size_t i = 0; i < formats.count; i++) {
        if (i + 1 < formats.count)
            *next++ = clt_binary(tree, CLT_EQUAL, clt_load(tree, parameters[0]),
                                 clt_integer(tree, CLT_INT, i));
        *next++ = print(tree, formats.items[i], parameters + 1, node->count - 1);
    }
    return CLT_NODE(tree, CLT_SEQUENCE, NULL, formats.count > 1 ? choice : choice->operands[0],
                    CLT_NODE(tree, CLT_RETURN, NULL, clt_integer(tree, CLT_INT, 0)));
}

clt_node *clt_lower_printf(clt_tree *tree, clt_node *node) {
    if (node->kind != CLT_PRINTF || tree->function->is_helper)
        return node;
    clt_node *call = clt_remake(tree, node, node->operands);
    call->operands[0] = number_formats(tree, node->operands[0], &(clc_strings){0});
    for (size_t i = 1; i < node->count; i++)
        clt_size(tree, node->operands[i]->type);
    return clt_call_helper(tree, (clt_helper){"printf", ++tree->numbers_given, make_body}, node,
                           call->operands, call->count);
}
