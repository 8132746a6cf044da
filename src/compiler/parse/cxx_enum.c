/* In C++ an enum is a type of its own, and has its enumerators in a scope. */
#include "compiler/parse/cxx.h"

static clt_class *declare(clt_parser *parser, clc_spelling *name, const clt_type *fixed) {
    clt_tree *tree = parser->tree;
    clt_scope *home = clt_home(parser);
    const clt_symbol *known = name ? clt_find_in(home, name, CLT_IS_TAG) : NULL;
    clt_class *class = known ? clt_class_of(known->type, CLT_ENUM_CLASS) : NULL;
    if (class && !class->start && fixed && fixed->kind == class->type->kind)
        return class;
    clt_type *type = CLC_NEW(tree->reader, clt_type);
    type->kind = fixed ? fixed->kind : CLT_INT;
    class = clt_new_class(parser, CLT_ENUM_CLASS, type,
                          name ? CLT_FORMAT(tree, "%s%s", home->prefix, name->text) : "enum");
    class->scope = clt_new_scope(parser, CLT_BLOCK_SCOPE, parser->scope);
    class->scope->prefix = CLT_FORMAT(tree, "%s::", class->distinct.name);
    if (name) {
        clt_bind_new(parser, home, name, CLT_IS_TYPE)->type = type;
        clt_bind_in(parser, home, name, CLT_IS_TAG)->type = type;
    }
    return class;
}

/* After the "{". */
static void define(clt_parser *parser, clt_class *class, const clt_type *fixed,
                   clt_attributes attributes) {
    clt_scope *outer = parser->scope;
    class->start = parser->last;
    parser->scope = class->scope;
    clt_enumerators list = {0};
    const clt_type *holder = clt_read_enumerators(parser, fixed, attributes, &list);
    parser->scope = outer;
    /* One whose values are all ints is promoted to an int, so it may as well be one. */
    clt_type *type = (clt_type *)class->type;
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i]->value->type->kind != CLT_INT || attributes.packing.is_packed)
            type->kind = holder->kind;
    for (size_t i = 0; i < list.count; i++) {
        clt_symbol *symbol = list.items[i];
        symbol->value =
            clt_as_distinct(parser, clt_convert(parser->tree, symbol->value, type), type);
        clt_blame(parser, symbol->declared_at);
        if (!class->is_scoped)
            clt_declare_name(parser, clt_home(parser), symbol->name, CLT_IS_VALUE)->value =
                symbol->value;
    }
}

const clt_type *clt_read_cxx_enum(clt_parser *parser) {
    const bool is_scoped = clt_accept(parser, "class") || clt_accept(parser, "struct");
    clt_attributes attributes = {0};
    clt_read_attributes(parser, &attributes);
    const clt_path path = clt_at_path(parser) ? clt_read_path(parser, NULL) : (clt_path){0};
    const clt_type *fixed = clt_read_enum_base(parser);
    if (path.name && !fixed && !is_scoped && !clt_at(parser, "{")) {
        if (!path.type || !clt_class_of(path.type, CLT_ENUM_CLASS))
            clt_refuse_path(parser, &path, "is not an enum");
        return path.type;
    }
    if (path.qualifier || path.dependent)
        clt_refuse_cxx(parser, "an enum that is defined outside its scope");
    fixed = fixed || !is_scoped ? fixed : clt_basic(CLT_INT);
    clt_class *class = declare(parser, path.name, fixed);
    class->is_scoped = is_scoped;
    class->twin = fixed && clt_class_of(fixed, CLT_TWIN_CLASS) ? fixed->distinct : NULL;
    if (clt_accept(parser, "{"))
        define(parser, class, fixed, attributes);
    return class->type;
}
