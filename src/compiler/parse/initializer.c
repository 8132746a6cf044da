/* C's initialisers. Designators may come in any order, so they are gathered into a draft first. */
#include "compiler/parse/cxx.h"

typedef struct draft {
    clt_node *value;
    struct {
        struct draft **items; /* NULL: not given */
        size_t count;
    } parts;
    bool is_whole; /* it had braces, so what is not given is zero */
} draft;

typedef struct {
    clt_parser *parser;
    clt_node *pending; /* read already, and meant for the first scalar further in */
} reading;

static void read_into(reading *state, draft *object, const clt_type *type);
static void read_designated(reading *state, draft *object, const clt_type *type);

static size_t part_count(const clt_type *type) {
    return clt_is_open_array(type) ? SIZE_MAX : clt_part_count(type);
}

static draft *part_of(clt_tree *tree, draft *object, const clt_type *type, size_t index) {
    if (clt_is_union(type) && object->parts.count != index + 1)
        object->parts.count = 0;
    if (index >= object->parts.count)
        clc_reader_charge(tree->reader, tree->place, index + 1 - object->parts.count, 0);
    while (object->parts.count <= index)
        CLC_PUSH(tree->reader, object->parts, NULL);
    if (!object->parts.items[index])
        object->parts.items[index] = CLC_NEW(tree->reader, draft);
    return object->parts.items[index];
}

/* At a "[". */
static bool at_lambda(const clt_parser *parser) {
    const clc_token *token = parser->next + 1;
    for (size_t depth = 1; parser->cxx && depth && clc_kind(token) != CLC_TOKEN_END; token++)
        depth = depth + clc_is(token, "[") - clc_is(token, "]");
    return parser->cxx && !clc_has_word("= [ .", clc_spelled(token));
}

static bool at_designator(const reading *state) {
    const clt_parser *parser = state->parser;
    return !state->pending && (clt_at(parser, ".") || (clt_at(parser, "[") && !at_lambda(parser)));
}

static void read_element(reading *state, draft *object, const clt_type *type) {
    read_into(state, object, type);
    /* Where braces are left out, a deeper level has taken the comma already. */
    if (!clc_is(state->parser->last, ",") && !clt_at(state->parser, "}"))
        clt_expect(state->parser, ",");
}

/* The parts from `index` on, up to a designator, the end of the braces or the end of the type. */
static void read_run(reading *state, draft *object, const clt_type *type, size_t index) {
    clt_parser *parser = state->parser;
    const size_t end = clt_is_union(type) && part_count(type) ? 1 : part_count(type);
    for (; index < end && !at_designator(state) && (state->pending || !clt_at(parser, "}"));
         index++)
        read_element(state, part_of(parser->tree, object, type, index), clt_part_type(type, index));
}

/* What follows the designator of this part. */
static void read_part(reading *state, draft *object, const clt_type *type, size_t index) {
    draft *part = part_of(state->parser->tree, object, type, index);
    if (at_designator(state)) {
        read_designated(state, part, clt_part_type(type, index));
    } else {
        clt_expect(state->parser, "=");
        read_element(state, part, clt_part_type(type, index));
    }
}

/* A range reads the same tokens once for each element. */
static void read_range(reading *state, draft *object, const clt_type *type, size_t first,
                       size_t last) {
    clt_parser *parser = state->parser;
    const clc_token *start = parser->next;
    const size_t effects = parser->effect_count;
    for (size_t index = first; index <= last; index++) {
        if (parser->effect_count != effects)
            CLT_FAIL(parser->tree, "a value with side effects for a range is not supported");
        clc_reader_charge(parser->tree->reader, start->place, (size_t)(parser->next - start), 0);
        parser->next = start;
        read_part(state, object, type, index);
    }
}

static void read_designated(reading *state, draft *object, const clt_type *type) {
    clt_parser *parser = state->parser;
    size_t first = SIZE_MAX;
    size_t last = SIZE_MAX;
    if (type->kind == CLT_ARRAY && clt_accept(parser, "[")) {
        first = clt_read_integer_constant(parser, "an index")->integer;
        last = clt_accept(parser, "...") ? clt_read_integer_constant(parser, "an index")->integer
                                         : first;
        clt_expect(parser, "]");
    } else if (type->record && clt_accept(parser, ".")) {
        first = last = clt_find_member(type->record, clt_expect_name(parser));
        if (first < part_count(type) && !type->record->members.items[first].name)
            parser->next -= 2; /* the anonymous member reads the designator again */
    }
    if (first > last || last >= part_count(type))
        CLT_FAIL(parser->tree, "%s has no such element or member", clt_show(parser->tree, type));
    read_range(state, object, type, first, last);
    read_run(state, object, type, last + 1);
}

static bool takes_string(const clt_type *type) {
    return type->kind == CLT_ARRAY && (type->of->kind == CLT_CHAR || type->of->kind == CLT_UCHAR);
}

/* One that is the whole initialiser, maybe in parentheses, and not the start of "abc"[1]. */
static bool at_string(const clt_parser *parser) {
    const clc_token *at = parser->next;
    while (clc_is(at, "("))
        at++;
    if (clc_kind(at) != CLC_TOKEN_STRING)
        return false;
    while (clc_kind(at) == CLC_TOKEN_STRING || clc_is(at, ")"))
        at++;
    return !clc_is(at, "[");
}

static _Noreturn void refuse_for_no_room(clt_tree *tree) {
    CLT_FAIL(tree, "an array of length 0 takes only {} as its initialiser");
}

static void drop_surplus(reading *state, const clt_type *type) {
    clt_parser *parser = state->parser;
    if (clt_at(parser, "}") || at_designator(state))
        return;
    clt_tree *tree = clt_blame(parser, parser->next);
    if (type->is_zero_length)
        refuse_for_no_room(tree);
    if (!clc_is(parser->last, ",") && !clc_is(parser->last, "{"))
        clt_expected(parser, "'}'");
    if (parser->cxx)
        CLT_FAIL(tree, "too many initialisers for %s", clt_show(tree, type));
    CLT_WARN(tree, "too many initialisers for %s; the rest are ignored", clt_show(tree, type));
    do {
        if (clt_accept(parser, "{"))
            clt_skip_bracketed(parser);
        else
            clt_read_assignment(parser);
    } while (clt_accept(parser, ",") && !clt_at(parser, "}") && !at_designator(state));
}

static clt_node *read_lanes(clt_parser *parser, const clt_type *type) {
    clt_nodes parts = {0};
    while (!clt_at(parser, "}")) {
        clt_node *part = clt_read_assignment(parser);
        CLC_PUSH(parser->tree->reader, parts, part);
        if (!clt_accept(parser, ","))
            break;
    }
    return clt_vector_literal(parser, type, parts, true);
}

/* In C++, braces may hold one value of the very class. Any other is left pending. */
static bool holds_copy(reading *state, const clt_type *type) {
    clt_parser *parser = state->parser;
    if (!parser->cxx || !type->record || clt_at(parser, "{") || clt_at(parser, "}") ||
        at_designator(state))
        return false;
    state->pending = clt_read_assignment(parser);
    return clt_derives_from(state->pending->type, type);
}

/* Whether the value is for the first part of an object, whose braces are left out. */
static bool is_for_part(clt_parser *parser, clt_node *value, const clt_type *type) {
    if (!type->record || !part_count(type) || clt_same_type(type, value->type))
        return type->kind == CLT_ARRAY;
    return !parser->cxx || (clt_is_aggregate(type) && !clt_fits(parser, value, type));
}

static void read_braced(reading *state, draft *object, const clt_type *type) {
    clt_parser *parser = state->parser;
    const bool has_parts = type->kind == CLT_ARRAY || type->record;
    *object = (draft){.is_whole = true};
    if (type->kind == CLT_VECTOR) {
        object->value = read_lanes(parser, type);
    } else if (!has_parts || (takes_string(type) && at_string(parser)) || holds_copy(state, type)) {
        read_into(state, object, type);
        clt_accept(parser, ",");
        drop_surplus(state, type);
    } else {
        read_run(state, object, type, 0);
        for (drop_surplus(state, type); at_designator(state); drop_surplus(state, type))
            read_designated(state, object, type);
    }
    clt_expect(parser, "}");
}

static void spread_string(clt_tree *tree, draft *object, const clt_type *type,
                          const clt_node *string) {
    const size_t length = string->type->count; /* with its NUL, which need not fit */
    if (length > 1 && type->is_zero_length)
        refuse_for_no_room(tree);
    if (length - 1 > part_count(type))
        CLT_WARN(tree, "the string is too long for %s, and is cut", clt_show(tree, type));
    *object = (draft){.is_whole = true};
    for (size_t i = 0; i < length && i < part_count(type); i++)
        part_of(tree, object, type, i)->value =
            clt_integer(tree, type->of->kind, (unsigned char)string->bytes[i]);
}

static void read_into(reading *state, draft *object, const clt_type *type) {
    clt_parser *parser = state->parser;
    clt_descend(parser);
    const bool has_braces = !state->pending && clt_at(parser, "{");
    if (has_braces && (!parser->cxx || clt_is_aggregate(type))) {
        clt_take(parser);
        read_braced(state, object, type);
    } else {
        clt_node *value = state->pending ? state->pending : clt_read_assignment(parser);
        state->pending = NULL;
        if (takes_string(type) && value->kind == CLT_STRING) {
            spread_string(parser->tree, object, type, value);
        } else if (is_for_part(parser, value, type)) {
            state->pending = value;
            read_run(state, object, type, 0);
            if (state->pending)
                refuse_for_no_room(parser->tree);
        } else {
            *object = (draft){.value = clt_coerce(parser, value, type, "an initialiser")};
        }
    }
    clt_ascend(parser);
}

/* With `is_patch`, the object has a value already. */
static clt_node *finish(clt_tree *tree, const draft *object, const clt_type *type, bool is_patch) {
    if (object->value && !object->parts.count)
        return object->value;
    is_patch = object->value || (is_patch && !object->is_whole);
    clt_node **operands = CLC_NEW_ARRAY(tree->reader, clt_node *, object->parts.count + 1);
    operands[0] = object->value;
    for (size_t i = 0; i < object->parts.count; i++)
        if (object->parts.items[i])
            operands[i + 1] =
                finish(tree, object->parts.items[i], clt_part_type(type, i), is_patch);
    return clt_new_node(tree, is_patch ? CLT_PATCH : CLT_LIST, clt_unqualify(tree, type),
                        operands + !is_patch, object->parts.count + is_patch);
}

clt_node *clt_read_initializer(clt_parser *parser, const clt_type **type) {
    clt_tree *tree = parser->tree;
    if ((*type)->kind != CLT_ARRAY)
        clt_size(tree, *type);
    if (!clt_at(parser, "{") && !(takes_string(*type) && at_string(parser)))
        return clt_coerce(parser, clt_read_assignment(parser), *type, "an initialiser");
    draft root = {0};
    read_into(&(reading){parser, NULL}, &root, *type);
    if (clt_is_open_array(*type))
        *type = root.parts.count ? clt_array(tree, (*type)->of, root.parts.count)
                                 : clt_zero_length_array(tree, (*type)->of);
    clt_node *initializer = finish(tree, &root, *type, false);
    return parser->cxx ? clt_complete_list(parser, initializer) : initializer;
}
