/* Classes: their bases, fields and layout, which is that of the Itanium ABI. */
#include "base/size.h"
#include "compiler/parse/cxx.h"

clt_class *clt_new_record_class(clt_parser *parser, clt_scope *home, clc_spelling *name,
                                const char *shown, bool is_union) {
    clt_type *type = clt_new_record(parser->tree, name, is_union);
    if (name)
        type->record->shown = shown;
    clt_class *class = clt_new_class(parser, CLT_RECORD_CLASS, type, type->record->shown);
    class->name = name;
    class->scope = clt_new_scope(parser, CLT_CLASS_SCOPE, home);
    class->scope->owner = class;
    class->scope->prefix = CLT_FORMAT(parser->tree, "%s::", type->record->shown);
    return class;
}

/* ---- Fields ---- */

void clt_add_class_member(clt_parser *parser, clt_class *class, clt_field member,
                          clt_packing packing) {
    clt_add_member(parser->tree, class->type->record, member);
    CLC_PUSH(parser->tree->reader, class->packings, packing);
    const clt_class *inner = clt_completed(clt_element_type(member.type));
    class->is_plain &= !member.type->reference && (!inner || inner->is_plain);
    class->has_destructor |= inner && inner->has_destructor;
    class->has_moves |= inner && inner->has_moves;
    class->has_mutable |= inner && inner->has_mutable;
}

/* An anonymous member's own are the class's too. */
static void bind_field(clt_parser *parser, clt_class *class, clt_field field, bool is_mutable) {
    const clt_record *anonymous = field.name ? NULL : field.type->record;
    for (size_t i = 0; anonymous && i < anonymous->members.count; i++)
        bind_field(parser, class, anonymous->members.items[i], is_mutable);
    if (!field.name)
        return;
    clt_symbol *symbol = clt_declare_name(parser, class->scope, field.name, CLT_IS_FIELD);
    symbol->type = class->type;
    symbol->is_mutable = is_mutable;
    class->has_mutable |= is_mutable;
}

void clt_declare_field(clt_parser *parser, clt_class *class, clt_field field,
                       const clt_specifiers *specifiers) {
    if (clt_accept(parser, ":"))
        clt_refuse_cxx(parser, "a bit-field");
    if (specifiers->space || clt_depends(field.type))
        CLT_FAIL(parser->tree, "a field has the memory of its object, and a type of its own");
    if (clt_at(parser, "=") || clt_at(parser, "{")) {
        field.fallback = parser->next;
        clt_skip_item(parser);
        class->has_defaults = true;
    }
    if (clt_is_open_array(field.type))
        field.type = clt_zero_length_array(parser->tree, field.type->of);
    clt_add_class_member(parser, class, field, specifiers->attributes.packing);
    bind_field(parser, class, field, specifiers->is_mutable);
}

/* ---- Bases ---- */

static void read_base(clt_parser *parser, clt_class *class) {
    while (clc_has_word("public protected private", clc_spelled(parser->next)))
        clt_take(parser);
    const clc_token *start = parser->next;
    const clt_type *type = clt_accept_cxx_type(parser);
    if (!type)
        clt_expect_special_member(parser);
    if (!type || !type->record || clt_is_union(type) || clt_is_union(class->type))
        CLT_FAIL(clt_blame(parser, start), "only a class can derive, and only from a class");
    clt_size(parser->tree, type);
    const clt_class *base = clt_completed(type);
    if (!base->is_empty && class->type->record->members.count)
        clt_refuse_cxx(parser, "a class with two bases that have fields");
    class->has_dependent_base |= clt_mentions(parser, start, CLT_TEMPLATE_SCOPE);
    class->has_destructor |= base->has_destructor;
    class->is_plain = false;
    CLC_PUSH(parser->tree->reader, class->bases, base);
    CLC_PUSH(parser->tree->reader, class->scope->used, base->scope);
    if (base->is_empty)
        return;
    clt_add_class_member(
        parser, class, (clt_field){clt_spell(parser, "__base"), base->type, .place = start->place},
        (clt_packing){0});
}

/* Without the padding at its end that a derived class may use. */
static size_t data_size(clt_tree *tree, const clt_class *class) {
    const clt_record *record = class->type->record;
    const size_t last = record->members.count - 1;
    const clt_field *member = &record->members.items[last];
    if (class->is_plain)
        return record->size;
    return member->name && strcmp(member->name->text, "__base") == 0
               ? data_size(tree, clt_completed(member->type))
               : record->places[last].offset + clt_size(tree, member->type);
}

/* Whether the two would need different addresses, as both are or derive from one class. */
static bool collide(const clt_class *empty, const clt_type *type) {
    bool found = clt_derives_from(type, empty->type);
    for (size_t i = 0; !found && i < empty->bases.count; i++)
        found = collide(empty->bases.items[i], type);
    return found;
}

/* The host has its own idea of the layout, so ours must not differ. */
static void check_bases(clt_parser *parser, const clt_class *class) {
    const clt_record *record = class->type->record;
    const clt_type *first = clt_element_type(clt_part_type(class->type, 0));
    for (size_t i = 0; i < class->bases.count; i++) {
        const clt_class *base = class->bases.items[i];
        if (base->is_empty && (collide(base, first) || base->type->record->alignment > 1))
            clt_refuse_cxx(parser, "an empty base that takes room in its class");
        if (!base->is_empty && record->members.count > 1 &&
            clc_round_up(data_size(parser->tree, base), record->places[1].alignment) <
                record->places[1].offset)
            clt_refuse_cxx(parser, "a field that lies in the padding of its base class");
    }
}

/* ---- Definitions ---- */

static void read_members(clt_parser *parser, clt_class *class, bool is_public) {
    const clt_fields *members = &class->type->record->members;
    while (!clt_accept(parser, "}")) {
        const size_t count = members->count;
        if (clc_has_word("public protected private", clc_spelled(parser->next))) {
            is_public = clc_is(clt_take(parser), "public");
            clt_expect(parser, ":");
        } else if (!clt_accept(parser, ";")) {
            clt_attempt(parser, clt_read_declaration);
        }
        class->is_plain &= is_public || members->count == count;
    }
}

void clt_close_class(clt_parser *parser, clt_class *class, clt_packing packing) {
    clt_tree *tree = parser->tree;
    clt_record *record = class->type->record;
    class->is_empty = !record->members.count;
    if (class->is_empty)
        clt_add_class_member(parser, class,
                             (clt_field){.type = clt_basic(CLT_CHAR), .place = tree->place},
                             (clt_packing){0});
    clt_lay_out(tree, record, packing, class->packings.items);
    clt_add_special_members(parser, class);
}

/* From the bases on. `keyword` starts the definition. */
static void define(clt_parser *parser, clt_class *class, const clc_token *keyword,
                   clt_attributes attributes) {
    clt_scope *outer = parser->scope;
    class->type->record->is_open = class->is_plain = true;
    class->start = keyword;
    clt_accept(parser, "final");
    if (clt_accept(parser, ":")) {
        do
            read_base(parser, class);
        while (clt_accept(parser, ","));
    }
    attributes.packing.most_alignment = clt_packing_here(parser);
    clt_expect(parser, "{");
    if (class->name) {
        clt_bind_in(parser, class->scope, class->name, CLT_IS_TYPE)->type = class->type;
        clt_bind_in(parser, class->scope, class->name, CLT_IS_TAG)->type = class->type;
    }
    class->scope->parent = outer;
    parser->scope = class->scope;
    read_members(parser, class, !clc_is(keyword, "class"));
    clt_read_attributes(parser, &attributes);
    clt_blame(parser, keyword);
    clt_close_class(parser, class, attributes.packing);
    check_bases(parser, class);
    parser->scope = outer;
}

void clt_read_class_form(clt_parser *parser, void *state) {
    clt_class *class = state;
    const clc_token *keyword = clt_take(parser);
    clt_attributes attributes = {0};
    clt_read_attributes(parser, &attributes);
    parser->next = class->form->body;
    define(parser, class, keyword, attributes);
}

/* Past the bases. */
static const clc_token *opening_brace(const clt_parser *parser) {
    const clc_token *token = parser->next;
    while (clc_kind(token) != CLC_TOKEN_END && !clc_has_word("{ ;", clc_spelled(token)))
        token++;
    return token;
}

static bool has_virtual_functions(const clt_parser *parser) {
    const clc_token *token = opening_brace(parser);
    for (size_t depth = clc_is(token, "{"); depth && clc_kind(++token) != CLC_TOKEN_END;) {
        if (clc_is(token, "virtual") ||
            (clc_is(token, "override") && clc_has_word(") const", clc_spelled(token - 1))))
            return true;
        depth = depth + clc_is(token, "{") - clc_is(token, "}");
    }
    return false;
}

/* It is read only if it is needed. Most of the prelude's are not, and a device may lack the types
 * of their fields. One with virtual functions, which is refused, is often only the host's. */
static void put_off(clt_parser *parser, clt_class *class, const clc_token *keyword) {
    clt_form *form = CLC_NEW(parser->tree->reader, clt_form);
    *form = (clt_form){.scope = parser->scope, .start = keyword, .body = parser->next};
    parser->next = opening_brace(parser);
    clt_take(parser);
    clt_skip_bracketed(parser);
    form->end = parser->last;
    class->form = form;
}

static clt_class *declare(clt_parser *parser, clt_scope *home, clc_spelling *name, bool is_union) {
    const char *shown = name ? CLT_FORMAT(parser->tree, "%s%s", home->prefix, name->text) : NULL;
    clt_class *class = clt_new_record_class(parser, home, name, shown, is_union);
    if (name) {
        const clt_symbol *other = clt_find_in(home, name, CLT_IS_TYPE);
        if (!other || (other->kind != CLT_IS_VALUE && other->kind != CLT_IS_FUNCTION))
            clt_bind_new(parser, home, name, CLT_IS_TYPE)->type = class->type;
        clt_bind_in(parser, home, name, CLT_IS_TAG)->type = class->type;
    }
    return class;
}

static bool at_definition(const clt_parser *parser) {
    return clc_has_word("{ :", clc_spelled(parser->next + clt_at(parser, "final")));
}

/* The class that a name after "struct" means, which may be new. */
static const clt_type *read_name(clt_parser *parser, bool is_union) {
    const clt_path path = clt_read_path(parser, NULL);
    if (path.qualifier || path.dependent || path.arguments_at) {
        if (!path.type)
            clt_refuse_path(parser, &path, "is not a class");
        if (path.qualifier && at_definition(parser))
            clt_view(parser, path.qualifier);
        return path.type;
    }
    clt_scope *home = clt_home(parser);
    const bool declares = at_definition(parser) || clt_at(parser, ";");
    const clt_symbol *tag = declares ? clt_find_in(home, path.name, CLT_IS_TAG)
                                     : clt_find(parser, path.name, CLT_IS_TAG);
    if (!declares && path.type)
        return path.type;
    while (!declares && home->kind >= CLT_CLASS_SCOPE)
        home = home->parent;
    return tag ? tag->type : declare(parser, home, path.name, is_union)->type;
}

const clt_type *clt_read_class(clt_parser *parser, bool is_union) {
    const clc_token *keyword = parser->last;
    clt_scope *scope = parser->scope;
    clt_attributes attributes = {0};
    clt_read_attributes(parser, &attributes);
    const clt_type *type = at_definition(parser)
                               ? declare(parser, clt_home(parser), NULL, is_union)->type
                               : read_name(parser, is_union);
    if (clt_depends(type))
        return type;
    clt_class *class = clt_class_of(type, CLT_RECORD_CLASS);
    if (!class || clt_is_union(type) != is_union)
        CLT_FAIL(parser->tree, "'%s' is declared as another kind of type",
                 clt_show(parser->tree, type));
    if (!at_definition(parser))
        return type;
    if (type->record->is_open || class->origin || class->form)
        CLT_FAIL_REDEFINED(parser->tree, "'%s' is defined twice", type->record->shown);
    const bool is_preludes =
        clt_in_library(parser, keyword) && scope == parser->language_scope && clt_at(parser, "{");
    if (is_preludes || (class->name && parser->scope->kind == CLT_NAMESPACE_SCOPE &&
                        has_virtual_functions(parser)))
        put_off(parser, class, keyword);
    else
        define(parser, class, keyword, attributes);
    parser->scope = scope;
    return type;
}
