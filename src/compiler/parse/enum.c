/* An enum is an integer type, and its enumerators are numbers: ints, or of that type if they do not
 * fit one. */
#include "compiler/parse/parser.h"

static bool is_negative(const clt_node *value) {
    return !clt_is_unsigned(value->type->kind) && (int64_t)value->integer < 0;
}

static bool holds(clt_kind kind, const clt_node *value) {
    return clt_wrap(kind, value->integer) == value->integer &&
           (clt_is_unsigned(kind) ? !is_negative(value)
                                  : is_negative(value) || value->integer <= INT64_MAX);
}

typedef struct {
    clt_symbol **items;
    size_t count;
} enumerators;

static enumerators read_enumerators(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    enumerators list = {0};
    clt_node *value = clt_integer(tree, CLT_INT, UINT64_MAX);
    while (!clt_accept(parser, "}")) {
        clc_spelling *name = clt_expect_name(parser);
        clt_read_attributes(parser, &(clt_attributes){0});
        clt_kind kind = value->type->kind;
        if (clt_accept(parser, "=")) {
            value = clt_read_integer_constant(parser, "an enumerator");
            kind = value->type->kind;
        } else {
            value = clt_integer(tree, clt_integer_like(CLT_LONG, clt_is_unsigned(kind)),
                                value->integer + 1);
            kind = holds(kind, value) ? kind : value->type->kind;
        }
        value = clt_integer(tree, holds(CLT_INT, value) ? CLT_INT : kind, value->integer);
        clt_symbol *symbol = clt_bind_value(parser, name, value);
        CLC_PUSH(tree->reader, list, symbol);
        if (!clt_at(parser, "}"))
            clt_expect(parser, ",");
    }
    return list;
}

/* As with clang: the narrowest that holds them all, and unsigned unless one is negative. */
static clt_kind enum_kind(enumerators list, bool is_packed) {
    bool has_negative = false;
    for (size_t i = 0; i < list.count; i++)
        has_negative |= is_negative(list.items[i]->value);
    clt_kind kind = clt_integer_like(is_packed ? CLT_CHAR : CLT_INT, !has_negative);
    for (size_t i = 0; i < list.count; i++)
        while (kind < CLT_LONG && !holds(kind, list.items[i]->value))
            kind = (clt_kind)(kind + 2);
    return kind;
}

const clt_type *clt_read_enum(clt_parser *parser) {
    clt_attributes attributes = {0};
    clt_read_attributes(parser, &attributes);
    clt_name *tag = clt_at(parser, "{") ? NULL : clt_meaning(parser, clt_expect_name(parser));
    if (tag && !clt_at(parser, "{")) {
        if (!tag->tag || tag->tag->type->record)
            clt_refuse_unknown(parser, parser->last, "is not defined as an enum");
        return tag->tag->type;
    }
    clt_take(parser);
    const enumerators list = read_enumerators(parser);
    clt_read_attributes(parser, &attributes);
    const clt_type *type = clt_basic(enum_kind(list, attributes.packing.is_packed));
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i]->value->type->kind != CLT_INT)
            list.items[i]->value = clt_convert(parser->tree, list.items[i]->value, type);
    if (tag)
        clt_bind(parser, &tag->tag, CLT_IS_TYPE)->type = type;
    return type;
}
