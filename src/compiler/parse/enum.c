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

static clt_enumerators read_list(clt_parser *parser, const clt_type *fixed) {
    clt_tree *tree = parser->tree;
    clt_enumerators list = {0};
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
        kind = fixed ? fixed->kind : holds(CLT_INT, value) ? CLT_INT : kind;
        value = clt_integer(tree, kind, value->integer);
        clt_symbol *symbol = clt_bind_value(parser, name, value);
        CLC_PUSH(tree->reader, list, symbol);
        if (!clt_at(parser, "}"))
            clt_expect(parser, ",");
    }
    return list;
}

/* As with clang: the narrowest that holds them all, and unsigned unless one is negative. */
static clt_kind enum_kind(clt_enumerators list, bool is_packed) {
    bool has_negative = false;
    for (size_t i = 0; i < list.count; i++)
        has_negative |= is_negative(list.items[i]->value);
    clt_kind kind = clt_integer_like(is_packed ? CLT_CHAR : CLT_INT, !has_negative);
    for (size_t i = 0; i < list.count; i++)
        while (kind < CLT_LONG && !holds(kind, list.items[i]->value))
            kind = (clt_kind)(kind + 2);
    return kind;
}

/* Of one that is named before it is defined, as clang allows. */
static const clt_type *presumed_type(void) {
    return clt_basic(CLT_UINT);
}

const clt_type *clt_read_enum_base(clt_parser *parser) {
    if (!clt_at(parser, ":") || !(parser->cxx || clt_starts_type(parser, parser->next + 1)))
        return NULL;
    clt_take(parser);
    const clt_type *type = clt_read_specifiers(parser).type;
    if (!clt_is_integer(type->kind))
        CLT_FAIL(parser->tree, "an enum is an integer, not %s", clt_show(parser->tree, type));
    return parser->cxx ? type : clt_basic(type->kind);
}

const clt_type *clt_read_enumerators(clt_parser *parser, const clt_type *fixed,
                                     clt_attributes attributes, clt_enumerators *found) {
    const clt_enumerators list = *found = read_list(parser, fixed);
    clt_read_attributes(parser, &attributes);
    if (fixed)
        return fixed;
    const clt_type *type = clt_basic(enum_kind(list, attributes.packing.is_packed));
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i]->value->type->kind != CLT_INT)
            list.items[i]->value = clt_convert(parser->tree, list.items[i]->value, type);
    return type;
}

const clt_type *clt_read_enum(clt_parser *parser) {
    clt_attributes attributes = {0};
    clt_read_attributes(parser, &attributes);
    const clc_token *name = parser->next;
    clc_spelling *tag = clt_at(parser, "{") || clt_at(parser, ":") ? NULL : clt_expect_name(parser);
    const clt_type *type = clt_read_enum_base(parser);
    const clt_symbol *known = tag ? clt_find(parser, tag, CLT_IS_TAG) : NULL;
    if (!tag || clt_at(parser, "{")) {
        clt_expect(parser, "{");
        type = clt_read_enumerators(parser, type, attributes, &(clt_enumerators){0});
        known = known && known->scope == parser->scope ? known : NULL;
    } else if (!type) {
        type = known && !known->type->record ? known->type : presumed_type();
    }
    if (known && known->type != type)
        CLT_FAIL(clt_blame(parser, name), "'enum %s' is %s here, and was taken for %s before",
                 clc_spelled(name), clt_show(parser->tree, type),
                 clt_show(parser->tree, known->type));
    if (tag && !known)
        clt_bind_in(parser, parser->scope, tag, CLT_IS_TAG)->type = type;
    return type;
}
