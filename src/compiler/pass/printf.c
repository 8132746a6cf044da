/* printf, as calls of the target's own: CUDA's and HIP's know no vectors, and an OpenCL driver's
 * lacks some of C's formats. What is left has a STRING as its format, and scalars of just the types
 * that the format names. */
#include "base/size.h"
#include "compiler/pass/passes.h"

#include <stdlib.h>

/* CUDA's printf takes no more values than this. */
enum { MAX_VALUES = 32 };

typedef struct {
    clt_tree *tree;
    bool is_for_driver;
    clt_node *const *given, *const *parameters; /* each argument, and what holds it */
    size_t count, used;
    clt_nodes calls; /* those that are finished */
    clc_text *format;
    clt_nodes values; /* after room for the format */
} printer;

/* One "%" of a format. */
typedef struct {
    const char *start, *length; /* the length is such as "ll", and ends at the letter */
    int bytes;                  /* of it all */
    const char *flags;          /* all between the "%" and the lanes or the length */
    size_t lanes;
    char letter;
} conversion;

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
    if (!format->length)
        return;
    state->values.items[0] =
        clt_string(tree, CLT_FORMAT(tree, "%s", clc_text_string(format)), format->length);
    clt_node *call = clt_new_node(tree, CLT_PRINTF, clt_basic(CLT_INT), state->values.items,
                                  state->values.count);
    CLC_PUSH(tree->reader, state->calls, call);
    start_call(state);
}

/* As the type that a conversion prints. */
static clt_node *printed(const printer *state, clt_node *value, const conversion *wanted) {
    clt_tree *tree = state->tree;
    const char letter = wanted->letter;
    const char *length = wanted->length;
    if (letter == 'p' && state->is_for_driver)
        return clt_convert(tree, value, clt_basic(CLT_ULONG));
    if (letter == 's' || letter == 'p')
        return clt_convert(tree, value,
                           clt_pointer(tree, clt_basic(letter == 's' ? CLT_CHAR : CLT_VOID)));
    if (strchr("fFeEgGaA", letter)) { /* a driver widens it, if the device has doubles */
        const bool is_narrow = state->is_for_driver && value->type->kind != CLT_DOUBLE;
        return clt_convert(tree, value, clt_basic(is_narrow ? CLT_FLOAT : CLT_DOUBLE));
    }
    const clt_kind named = clc_starts_with(length, "hh")        ? CLT_CHAR
                           : *length == 'h' && length[1] != 'l' ? CLT_SHORT
                           : strchr("lzjt", *length)            ? CLT_LONG
                                                                : CLT_INT;
    value = clt_convert(tree, value, clt_basic(clt_integer_like(named, !strchr("dic", letter))));
    return named < CLT_INT ? clt_convert(tree, value, clt_basic(CLT_INT)) : value;
}

/* `start` is at a "%". */
static conversion read_conversion(clt_tree *tree, const char *start) {
    const int flags =
        (int)strspn(start + 1, tree->is_cuda ? "-+ #0123456789.*" : "-+ #0123456789.");
    const char *length = start + 1 + flags;
    size_t lanes = tree->is_cuda || *length != 'v';
    if (!lanes)
        for (length++; clc_is_digit(*length) && lanes < CLT_MAX_LANES; length++)
            lanes = lanes * 10 + (size_t)(*length - '0');
    const char *letter = length + strspn(length, tree->is_cuda ? "hlzjt" : "hlz");
    const int bytes = (int)(letter - start) + (*letter != '\0');
    if (!*letter || !strchr("diouxXfFeEgGaAcsp", *letter))
        CLT_FAIL(tree, "printf has no conversion '%.*s'", bytes, start);
    return (conversion){start, length, bytes, CLT_FORMAT(tree, "%.*s", flags, start + 1),
                        lanes, *letter};
}

static clt_node *take_argument(printer *state, const conversion *wanted, char letter) {
    clt_tree *tree = state->tree;
    if (state->used == state->count)
        CLT_FAIL(tree, "printf has no argument for '%.*s'", wanted->bytes, wanted->start);
    clt_node *argument = state->parameters[state->used++];
    const clt_kind kind = clt_lane(argument->type);
    /* CUDA's compilers let a pointer pass for an integer, and NULL is one. */
    const bool is_loose =
        tree->is_cuda && strchr("diouxXp", letter) && (kind == CLT_POINTER || clt_is_integer(kind));
    if (wanted->lanes != clt_lanes(argument->type) ||
        (!is_loose && (strchr("sp", letter) ? kind != CLT_POINTER : !clt_is_arithmetic(kind))))
        CLT_FAIL(tree, "printf's '%.*s' does not print %s", wanted->bytes, wanted->start,
                 clt_show(tree, argument->type));
    return argument;
}

/* A driver takes no "*", so there it becomes the number. */
static void take_stars(printer *state, conversion *wanted) {
    clt_tree *tree = state->tree;
    size_t stars = 0;
    for (const char *at = wanted->flags; (at = strchr(at, '*')) != NULL; at++)
        stars++;
    if (stars > 2)
        CLT_FAIL(tree, "printf has no conversion '%.*s'", wanted->bytes, wanted->start);
    if (stars && state->values.count + stars > MAX_VALUES)
        finish_call(state);
    for (; stars; stars--) {
        clt_node *value = clt_load(tree, take_argument(state, wanted, 'c'));
        if (!state->is_for_driver) {
            CLC_PUSH(tree->reader, state->values, clt_convert(tree, value, clt_basic(CLT_INT)));
            continue;
        }
        const clt_node *number = clt_fold(tree, state->given[state->used - 1]);
        if (!number || number->kind != CLT_INTEGER)
            CLT_FAIL(tree, "on OpenCL, the '*' of printf's '%.*s' must be given a constant",
                     wanted->bytes, wanted->start);
        const int before = (int)strcspn(wanted->flags, "*");
        const bool is_void = before && wanted->flags[before - 1] == '.' && (int)number->integer < 0;
        wanted->flags = is_void ? CLT_FORMAT(tree, "%.*s", before - 1, wanted->flags)
                                : CLT_FORMAT(tree, "%.*s%d%s", before, wanted->flags,
                                             (int)number->integer, wanted->flags + before + 1);
    }
}

/* Adds "for (counter = first; test; counter++) body". */
static void add_loop(printer *state, clt_node *counter, clt_node *first, clt_node *test,
                     clt_node *body) {
    clt_tree *tree = state->tree;
    clt_node *next =
        clt_binary(tree, CLT_ADD, clt_load(tree, counter), clt_integer(tree, CLT_ULONG, 1));
    CLC_PUSH(tree->reader, state->calls, clt_assign(tree, counter, first));
    CLC_PUSH(tree->reader, state->calls,
             CLT_NODE(tree, CLT_LOOP, NULL, test,
                      clt_new_node(tree, CLT_BLOCK, NULL, &body, body != NULL),
                      clt_assign(tree, counter, next)));
}

static clt_node *is_below(clt_tree *tree, clt_node *counter, clt_node *end) {
    return clt_binary(tree, CLT_LESS, clt_load(tree, counter), end);
}

static clt_node *letter_at(clt_tree *tree, clt_node *pointer, clt_node *index) {
    const clt_type *text =
        clt_pointer(tree, clt_qualify(tree, clt_basic(CLT_CHAR), clt_space_of(pointer->type)));
    clt_node *start = clt_convert(tree, clt_load(tree, pointer), text);
    return clt_convert(tree, clt_load(tree, clt_index(tree, start, clt_load(tree, index))),
                       clt_basic(CLT_INT));
}

static clt_node *print_letter(clt_tree *tree, clt_node *letter) {
    return CLT_NODE(tree, CLT_PRINTF, clt_basic(CLT_INT), clt_string(tree, "%c", 2), letter);
}

typedef struct {
    size_t most, width;
    bool pads_after;
} text_shape;

/* Prints the characters at `pointer`, an lvalue, one at a time. */
static void add_characters(printer *state, clt_node *pointer, text_shape shape) {
    clt_tree *tree = state->tree;
    finish_call(state);
    clt_node *length = clt_new_temporary(tree, clt_basic(CLT_ULONG))->node;
    clt_node *index = clt_new_temporary(tree, clt_basic(CLT_ULONG))->node;
    clt_node *zero = clt_integer(tree, CLT_ULONG, 0);
    add_loop(state, length, zero,
             clt_binary(tree, CLT_AND,
                        is_below(tree, length, clt_integer(tree, CLT_ULONG, shape.most)),
                        letter_at(tree, pointer, length)),
             NULL);
    for (int part = 0; part < 2; part++) {
        if (part != shape.pads_after)
            add_loop(state, index, zero, is_below(tree, index, clt_load(tree, length)),
                     print_letter(tree, letter_at(tree, pointer, index)));
        else if (shape.width)
            add_loop(state, index, clt_load(tree, length),
                     is_below(tree, index, clt_integer(tree, CLT_ULONG, shape.width)),
                     print_letter(tree, clt_integer(tree, CLT_INT, ' ')));
    }
}

/* OpenCL's "%s" takes only a literal, and drivers crash on other text. */
static void add_string(printer *state, const conversion *wanted, clt_node *argument) {
    enum { MOST_PADDING_IN_FORMAT = 256 };
    const char *text = clt_fixed_string(state->tree, state->given[state->used - 1]);
    const char *point = strchr(wanted->flags, '.');
    const text_shape shape = {
        point ? strtoul(point + 1, NULL, 10) : SIZE_MAX,
        strtoul(wanted->flags + strspn(wanted->flags, "-+ #0"), NULL, 10),
        strchr(wanted->flags, '-') != NULL,
    };
    if (!text || shape.width > MOST_PADDING_IN_FORMAT) {
        add_characters(state, argument, shape);
        return;
    }
    const size_t length = clc_smaller(strlen(text), shape.most);
    const int padding = shape.width > length ? (int)(shape.width - length) : 0;
    clc_text_format(state->format, "%*s", shape.pads_after ? 0 : padding, "");
    for (size_t i = 0; i < length; i++)
        clc_text_format(state->format, text[i] == '%' ? "%c%%" : "%c", text[i]);
    clc_text_format(state->format, "%*s", shape.pads_after ? padding : 0, "");
}

static void add_conversion(printer *state, conversion wanted) {
    clt_tree *tree = state->tree;
    take_stars(state, &wanted);
    clt_node *argument = take_argument(state, &wanted, wanted.letter);
    if (state->is_for_driver && wanted.letter == 's') {
        add_string(state, &wanted, argument);
        return;
    }
    const bool is_address = state->is_for_driver && wanted.letter == 'p';
    for (size_t lane = 0; lane < wanted.lanes; lane++) {
        if (state->values.count > MAX_VALUES)
            finish_call(state);
        clt_node *value =
            clt_load(tree, wanted.lanes > 1 ? clt_swizzle(tree, argument, lane, 1) : argument);
        value = printed(state, value, &wanted);
        const bool is_long = value->type->kind == CLT_LONG || value->type->kind == CLT_ULONG;
        const char *length = !is_long ? "" : state->is_for_driver ? "l" : "ll";
        clc_text_format(state->format, "%s%%%s%s%s%c", lane ? "," : "", is_address ? "#" : "",
                        wanted.flags, length, is_address ? 'x' : wanted.letter);
        CLC_PUSH(tree->reader, state->values, value);
    }
}

static clt_node *print(printer state, const char *format) {
    start_call(&state);
    while (*format) {
        size_t plain = strcspn(format, "%");
        while (format[plain] && format[plain + 1] == '%')
            plain += 2 + strcspn(format + plain + 2, "%");
        clc_text_append(state.format, format, plain);
        format += plain;
        if (!*format)
            break;
        const conversion wanted = read_conversion(state.tree, format);
        add_conversion(&state, wanted);
        format += wanted.bytes;
    }
    finish_call(&state);
    return clt_new_node(state.tree, CLT_BLOCK, NULL, state.calls.items, state.calls.count);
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
static clt_node *make_body(clt_tree *tree, const clt_node *node, clt_node *const *parameters,
                           bool is_for_driver) {
    const printer state = {tree,           is_for_driver,   node->operands + 1,
                           parameters + 1, node->count - 1, .format = &tree->reader->scratch};
    clc_strings formats = {0};
    number_formats(tree, node->operands[0], &formats);
    clt_node *choice = clt_new_node(tree, CLT_IF, NULL, NULL, 2 * formats.count - 1);
    clt_node **next = choice->operands;
    for (size_t i = 0; i < formats.count; i++) {
        if (i + 1 < formats.count)
            *next++ = clt_binary(tree, CLT_EQUAL, clt_load(tree, parameters[0]),
                                 clt_integer(tree, CLT_INT, i));
        *next++ = print(state, formats.items[i]);
    }
    const size_t result = tree->is_cuda ? state.count : 0;
    return CLT_NODE(tree, CLT_SEQUENCE, NULL, formats.count > 1 ? choice : choice->operands[0],
                    CLT_NODE(tree, CLT_RETURN, NULL, clt_integer(tree, CLT_INT, result)));
}

static clt_node *make_cxx_body(clt_tree *tree, const clt_node *node, clt_node *const *parameters) {
    return make_body(tree, node, parameters, false);
}

static clt_node *make_driver_body(clt_tree *tree, const clt_node *node,
                                  clt_node *const *parameters) {
    return make_body(tree, node, parameters, true);
}

static clt_node *lower(clt_tree *tree, clt_node *node, clt_helper helper) {
    if (node->kind != CLT_PRINTF || tree->function->is_helper)
        return node;
    clt_node *call = clt_remake(tree, node, node->operands);
    call->operands[0] = number_formats(tree, node->operands[0], &(clc_strings){0});
    for (size_t i = 1; i < node->count; i++)
        clt_size(tree, node->operands[i]->type);
    helper.detail = ++tree->numbers_given;
    return clt_call_helper(tree, helper, node, call->operands, call->count);
}

clt_node *clt_lower_printf(clt_tree *tree, clt_node *node) {
    return lower(tree, node, (clt_helper){"printf", .make_body = make_cxx_body});
}

clt_node *clt_lower_printf_for_driver(clt_tree *tree, clt_node *node) {
    return lower(tree, node, (clt_helper){"printf", .make_body = make_driver_body});
}
