#include "compiler/source/arithmetic.h"
#include "compiler/source/literal.h"
#include "translator/translator.h"

static clt_value cast_expression(clt_translator *t);

/* ---- Literals ---- */

static clt_value floating_literal(clt_translator *t, const clc_token *token) {
    const char *text = clc_spelled(token);
    const bool hexadecimal = (text[1] | 0x20) == 'x';
    const char *digits = hexadecimal ? "0123456789abcdefABCDEF" : "0123456789";
    const char *end = text + (hexadecimal ? 2 : 0);
    end += strspn(end, digits);
    if (*end == '.')
        end += 1 + strspn(end + 1, digits);
    size_t exponent = !hexadecimal;
    if ((*end | 0x20) == (hexadecimal ? 'p' : 'e')) {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += exponent = strspn(end, "0123456789");
    }
    if ((*end | 0x20) == 'h' && !end[1])
        clt_read(t, clt_rvalue(clt_basic(CLT_HALF), NULL, true));
    if (!exponent || (*end && (end[1] || !strchr("fFlL", *end))))
        CLT_FAIL(t, "'%s' is not a valid number", text);
    /* The digits pass through as text, so no locale and no rounding of ours touches them. */
    const bool single = (*end | 0x20) == 'f' || (t->flags & CLC_BUILD_FLOAT_CONSTANTS);
    return clt_rvalue(clt_basic(single ? CLT_FLOAT : CLT_DOUBLE),
                      CLT_LEAF(t, "%.*s%s", (int)(end - text), text, single ? "f" : ""), true);
}

static clt_value number(clt_translator *t, const clc_token *token) {
    if (clc_is_floating_literal(token))
        return floating_literal(t, token);
    const clc_integer_literal literal = clc_read_integer(t->reader, token);
    if (literal.is_long_long)
        clt_note_long_long(t);
    clt_kind kind = literal.is_long ? CLT_LONG : CLT_INT;
    for (; kind < CLT_ULONG; kind++) {
        const bool allowed = clt_is_unsigned(kind) ? literal.is_unsigned || !literal.is_decimal
                                                   : !literal.is_unsigned;
        if (allowed && clt_wrap(kind, literal.value) == literal.value && literal.value <= INT64_MAX)
            break;
    }
    return clt_integer(t, kind, literal.value);
}

static clt_value string_value(clt_translator *t, const char *bytes, size_t length) {
    clc_text text = {0};
    clc_text_quote(&text, bytes, length);
    const char *quoted = clc_reader_need(t->reader, clc_text_finish(&text, &t->reader->arena));
    const clt_type *letter = clt_qualify(t, clt_basic(CLT_CHAR), CLT_CONSTANT);
    clt_value value =
        clt_lvalue(clt_array(t, letter, length + 1), CLT_LEAF(t, "((schar *)%s)", quoted));
    value.string = bytes;
    value.is_static = value.is_string_literal = true;
    return value;
}

static clt_value strings(clt_translator *t) {
    size_t room = 1;
    for (const clc_token *token = t->next; clc_kind(token) == CLC_TOKEN_STRING; token++)
        room += token->spelling->length;
    char *bytes = CLC_NEW_ARRAY(t->reader, char, room);
    size_t length = 0;
    while (clc_kind(t->next) == CLC_TOKEN_STRING) {
        size_t added = 0;
        const char *part = clc_read_string(t->reader, clt_take(t), &added);
        memcpy(bytes + length, part, added);
        length += added;
    }
    return string_value(t, bytes, length);
}

/* ---- Postfix expressions ---- */

/* Called after "(". */
static clt_values arguments(clt_translator *t) {
    clt_values list = {0};
    if (clt_accept(t, ")"))
        return list;
    do {
        const clt_value value = clt_assignment_expression(t);
        CLC_PUSH(t->reader, list, value);
    } while (clt_accept(t, ","));
    clt_expect(t, ")");
    return list;
}

static clt_value named(clt_translator *t) {
    if (clt_starts_type(t, t->next) || t->next->spelling->keyword)
        clt_expected(t, "an expression");
    const clc_token *token = clt_take(t);
    const clt_symbol *symbol = token->spelling->symbol;
    if (symbol && symbol->external) {
        symbol->external->use = *token;
        symbol->external->used_as = symbol->value.type;
    }
    if (symbol && symbol->kind == CLT_IS_VALUE)
        return symbol->value;
    if (t->function && clc_has_word("__func__ __FUNCTION__", clc_spelled(token)))
        return string_value(t, t->function->name, strlen(t->function->name));
    if (!clt_accept(t, "("))
        CLT_FAIL(t,
                 symbol ? "OpenCL C has no function pointers; '%s' can only be called"
                        : "'%s' is not declared",
                 clc_spelled(token));
    const clt_values args = arguments(t);
    const clc_token *end = t->last;
    t->last = token;
    const clt_value result =
        clt_call(t, token->spelling, symbol ? token->spelling->function : NULL, args);
    t->last = end;
    return result;
}

static clt_value primary(clt_translator *t) {
    switch (clc_kind(t->next)) {
    case CLC_TOKEN_NUMBER: return number(t, clt_take(t));
    case CLC_TOKEN_CHARACTER:
        return clt_integer(t, CLT_INT, (uint64_t)clc_read_character(t->reader, clt_take(t)));
    case CLC_TOKEN_STRING: return strings(t);
    case CLC_TOKEN_NAME: return named(t);
    default: break;
    }
    if (!clt_accept(t, "("))
        clt_expected(t, "an expression");
    if (clt_at(t, "{"))
        CLT_FAIL(t, "statement expressions, a GNU extension, are not supported");
    const clt_value value = clt_expression(t);
    clt_expect(t, ")");
    return clt_parenthesise(t, value);
}

static clt_value subscript(clt_translator *t, clt_value base, clt_value index) {
    index = clt_read(t, index);
    if (base.type->kind == CLT_VECTOR && clt_is_integer(index.type->kind)) {
        return clt_lane_of(t, base.swizzle ? clt_read(t, base) : base, index.code);
    }
    base = clt_read(t, base);
    const clt_value *pointer = base.type->kind == CLT_POINTER ? &base : &index;
    clt_value *offset = pointer == &base ? &index : &base;
    if (pointer->type->kind != CLT_POINTER || !clt_is_integer(offset->type->kind))
        CLT_FAIL(t, "%s cannot be indexed by %s", clt_show(t, base.type), clt_show(t, index.type));
    *offset = clt_as_offset(t, *offset, pointer->type->of);
    clt_value element = clt_lvalue(pointer->type->of, CLT_CODE(t, "$[$]", base.code, index.code));
    element.is_static = base.is_static && index.is_static;
    return element;
}

static clt_value member(clt_translator *t, clt_value value) {
    const clc_spelling *name = clt_expect_name(t);
    if (value.type->kind == CLT_VECTOR)
        return clt_select_lanes(t, value, name->text);
    for (;;) {
        const clt_record *record = value.type->record;
        const size_t index = record ? clt_find_member(record, name) : 0;
        if (!record || index == record->members.count)
            CLT_FAIL(t, "%s has no member '%s'", clt_show(t, value.type), name->text);
        value = clt_member(t, value, index);
        if (record->members.items[index].name)
            return value;
    }
}

static clt_value postfix(clt_translator *t, clt_value value) {
    for (;;) {
        if (clt_accept(t, "[")) {
            value = subscript(t, value, clt_expression(t));
            clt_expect(t, "]");
        } else if (clt_accept(t, ".")) {
            value = member(t, value);
        } else if (clt_accept(t, "->")) {
            value = member(t, clt_unary(t, '*', value));
        } else if (clt_accept(t, "++") || clt_accept(t, "--")) {
            value = clt_step(t, clc_spelled(t->last), value, true);
        } else if (clt_accept(t, "(")) {
            CLT_FAIL(t, "%s is not a function", clt_show(t, value.type));
        } else {
            return value;
        }
    }
}

/* ---- Unary expressions and casts ---- */

static bool at_type_in_parentheses(clt_translator *t) {
    return clt_at(t, "(") && clt_starts_type(t, t->next + 1);
}

static const clt_type *type_in_parentheses(clt_translator *t) {
    clt_expect(t, "(");
    const clt_type *type = clt_read_type_name(t);
    clt_expect(t, ")");
    return type;
}

/* It is an lvalue that lasts to the end of its block, so it gets a variable. */
static clt_value compound_literal(clt_translator *t, const clt_type *type) {
    const clt_initializer *initializer = clt_read_initializer(t, &type);
    const clt_value *single = clt_initializer_value(initializer);
    if (single && (!t->function || type->kind == CLT_VECTOR))
        return clt_parenthesise(t, *single);
    if (!t->function) {
        t->scratch.length = 0;
        clt_write_initializer(t, &t->scratch, type, initializer);
        return clt_rvalue(type,
                          CLT_LEAF(t, "%s%s", clt_spell(t, type), clc_text_string(&t->scratch)),
                          clt_initializer_is_static(initializer));
    }
    const clt_value variable = clt_lvalue(type, CLT_LEAF(t, "literal%u", ++t->names_made));
    clc_text_format(&t->temporaries, "    %s %s;\n", clt_spell(t, type), variable.code->text);
    return clt_lvalue(
        type, CLT_CODE(t, "(*($, &$))", clt_initialize(t, variable, initializer), variable.code));
}

static clt_value after_type(clt_translator *t, const clt_type *type) {
    if (clt_at(t, "{"))
        return postfix(t, compound_literal(t, type));
    if (type->kind != CLT_VECTOR || !clt_at(t, "(") || at_type_in_parentheses(t)) {
        /* "(float4)((float)1, ...)" starts like a cast of a cast, but has two parentheses. */
        return clt_cast(t, cast_expression(t), type);
    }
    clt_take(t);
    return postfix(t, clt_vector_literal(t, type, arguments(t), false));
}

/* sizeof, vec_step and __alignof__. The operand is read, and its code dropped. */
static clt_value measure(clt_translator *t, const clc_token *keyword) {
    const clt_type *type = NULL;
    if (at_type_in_parentheses(t)) {
        type = type_in_parentheses(t);
        if (clt_at(t, "{"))
            type = after_type(t, type).type;
    } else {
        type = cast_expression(t).type;
    }
    if (clc_is(keyword, "vec_step"))
        return clt_integer(t, CLT_INT, clt_lanes(type) == 3 ? 4 : clt_lanes(type));
    return clt_integer(t, CLT_ULONG,
                       clc_is(keyword, "sizeof") ? clt_size(t, type) : clt_alignment(t, type));
}

static clt_value unary(clt_translator *t) {
    const clc_token *token = t->next;
    const char *text = clc_spelled(token);
    if (at_type_in_parentheses(t))
        return after_type(t, type_in_parentheses(t));
    if (clt_accept(t, "++") || clt_accept(t, "--"))
        return clt_step(t, text, cast_expression(t), false);
    if (clc_kind(token) == CLC_TOKEN_PUNCTUATOR && !text[1] && strchr("&*+-~!", *text) &&
        clt_take(t))
        return clt_unary(t, *text, cast_expression(t));
    if (token->spelling->keyword &&
        clc_has_word("sizeof vec_step __alignof__ __alignof _Alignof", text))
        return measure(t, clt_take(t));
    return postfix(t, primary(t));
}

static clt_value cast_expression(clt_translator *t) {
    clt_descend(t);
    const clt_value value = unary(t);
    clt_ascend(t);
    return value;
}

/* ---- The rest, by precedence ---- */

static clt_value binary(clt_translator *t, int least) {
    clt_value left = cast_expression(t);
    for (int level; (level = clc_precedence(t->next)) >= least;) {
        const char *op = clc_spelled(clt_take(t));
        left = clt_binary(t, op, left, binary(t, level + 1));
    }
    return left;
}

static clt_value conditional(clt_translator *t) {
    const clt_value test = binary(t, 1);
    if (!clt_accept(t, "?"))
        return test;
    if (clt_at(t, ":"))
        CLT_FAIL(t, "'?:' with no middle, a GNU extension, is not supported");
    clt_descend(t);
    const clt_value yes = clt_parenthesise(t, clt_expression(t));
    clt_expect(t, ":");
    const clt_value no = conditional(t);
    clt_ascend(t);
    return clt_choose(t, test, yes, no);
}

clt_value clt_assignment_expression(clt_translator *t) {
    const clt_value target = conditional(t);
    const clc_spelling *op = t->next->spelling;
    if (op->kind != CLC_TOKEN_PUNCTUATOR || op->text[op->length - 1] != '=')
        return target;
    clt_take(t);
    clt_descend(t);
    const clt_value value = clt_assignment_expression(t);
    clt_ascend(t);
    return clt_assign(t,
                      op->length == 1 ? "" : CLT_FORMAT(t, "%.*s", (int)op->length - 1, op->text),
                      target, value);
}

clt_value clt_expression(clt_translator *t) {
    clt_value value = clt_assignment_expression(t);
    while (clt_accept(t, ",")) {
        const clt_value right = clt_read(t, clt_assignment_expression(t));
        value = clt_rvalue(right.type, CLT_CODE(t, "$, $", value.code, right.code), false);
    }
    return value;
}

clt_value clt_integer_constant(clt_translator *t, const char *what) {
    const clt_value value = clt_read(t, conditional(t));
    if (!value.is_known)
        CLT_FAIL(t, "%s must be an integer constant", what);
    if (clt_at(t, "..."))
        CLT_FAIL(t, "'...' is a GNU extension, and such ranges are not supported");
    return value;
}
