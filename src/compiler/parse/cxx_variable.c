/* Variables in CUDA C, and the memory that each is in. */
#include "base/size.h"
#include "compiler/parse/cxx.h"

typedef struct {
    clt_scope *scope;
    clt_field field;
    const clt_specifiers *specifiers;
    clt_node *value; /* its initialiser, if that is read already */
} declaration;

static bool at_initializer(const clt_parser *parser) {
    return clc_has_word("= ( {", clc_spelled(parser->next));
}

static bool has_mutable(const clt_type *type) {
    const clt_class *class = clt_completed(clt_element_type(type));
    return class && class->has_mutable;
}

/* 0 for the stack. */
static unsigned space_of(const declaration *declared) {
    const clt_specifiers *said = declared->specifiers;
    const bool is_const = clt_qualifiers(declared->field.type) & CLT_CONST;
    /* On OpenCL, only constant memory can start with an address. */
    if (said->space == CLT_GLOBAL && is_const && clt_holds_pointers(declared->field.type))
        return CLT_CONSTANT;
    if (said->space)
        return said->space & CLT_LOCAL      ? CLT_LOCAL
               : said->space & CLT_CONSTANT ? CLT_CONSTANT
                                            : CLT_GLOBAL;
    if (declared->scope->kind == CLT_BLOCK_SCOPE && !said->is_static && !said->is_extern)
        return 0;
    return is_const && !has_mutable(declared->field.type) ? CLT_CONSTANT : CLT_GLOBAL;
}

static clt_linkage linkage_of(const declaration *declared, bool is_defined) {
    const clt_specifiers *said = declared->specifiers;
    const clt_scope *scope = declared->scope;
    if (!is_defined || (said->is_extern && !scope->is_unnamed))
        return CLT_EXTERNAL;
    if (scope->kind == CLT_CLASS_SCOPE || said->is_inline)
        return CLT_INLINE;
    return scope->kind != CLT_NAMESPACE_SCOPE || scope->is_unnamed || said->is_static ||
                   (clt_qualifiers(declared->field.type) & CLT_CONST)
               ? CLT_INTERNAL
               : CLT_EXTERNAL;
}

static clt_variable *declared_earlier(const declaration *declared) {
    const clt_symbol *symbol = clt_find_in(declared->scope, declared->field.name, CLT_IS_VALUE);
    return symbol && symbol->kind == CLT_IS_VALUE && symbol->value->kind == CLT_VARIABLE &&
                   symbol->value->variable->storage != CLT_ON_STACK
               ? symbol->value->variable
               : NULL;
}

static clt_variable *add(clt_parser *parser, const declaration *declared, bool is_defined) {
    clt_tree *tree = parser->tree;
    const clt_field field = declared->field;
    const unsigned space = space_of(declared);
    const char *prefix = declared->scope->kind == CLT_BLOCK_SCOPE ? "" : declared->scope->prefix;
    clt_variable *earlier = declared_earlier(declared);
    clt_variable *variable = clt_new_variable(
        tree, *prefix ? CLT_FORMAT(tree, "%s%s", prefix, field.name->text) : field.name->text,
        clt_qualify(tree, field.type, space),
        !space               ? CLT_ON_STACK
        : space == CLT_LOCAL ? CLT_IN_GROUP
                             : CLT_IN_PROGRAM);
    variable->entity.is_defined = is_defined;
    variable->entity.linkage = linkage_of(declared, is_defined);
    variable->alignment =
        clc_larger(declared->specifiers->attributes.packing.least_alignment, field.type->alignment);
    if (earlier && (!earlier->entity.is_defined || declared->scope->owner)) {
        earlier->entity.definition = &variable->entity;
        earlier->entity.is_defined = false;
        if (!declared->scope->owner)
            variable->entity.linkage = CLT_EXTERNAL;
        clt_find_in(declared->scope, field.name, CLT_IS_VALUE)->value = variable->node;
    } else {
        clt_declare_name(parser, declared->scope, field.name, CLT_IS_VALUE)->value = variable->node;
    }
    variable->is_symbol = variable->storage == CLT_IN_PROGRAM && declared->specifiers->space &&
                          variable->entity.linkage == CLT_EXTERNAL &&
                          !(clt_qualifiers(field.type) & CLT_CONST);
    return variable;
}

static void declare_shared(clt_parser *parser, const declaration *declared) {
    const bool is_dynamic = declared->specifiers->is_extern;
    const clt_variable *earlier = declared_earlier(declared);
    if (at_initializer(parser))
        CLT_FAIL(parser->tree, "the __shared__ variable '%s' cannot have an initialiser",
                 declared->field.name->text);
    clt_size(parser->tree,
             is_dynamic ? clt_element_type(declared->field.type) : declared->field.type);
    if (!is_dynamic || !earlier || !earlier->is_dynamic) {
        clt_variable *variable = add(parser, declared, true);
        variable->is_dynamic = is_dynamic;
        variable->entity.linkage = CLT_INTERNAL;
    }
}

clt_node *clt_read_for_auto(clt_parser *parser, const clc_spelling *name) {
    if (!at_initializer(parser))
        CLT_FAIL(parser->tree, "'%s' needs an initialiser to give it a type", name->text);
    const clc_token *opening = clt_take(parser);
    clt_node *value = clt_read_assignment(parser);
    if (!clc_is(opening, "="))
        clt_expect(parser, clc_is(opening, "(") ? ")" : "}");
    return value;
}

/* Returns the initialiser, which is folded if the variable never changes. */
static clt_node *set_start(clt_parser *parser, clt_variable *variable, clt_node *initializer,
                           bool is_constexpr) {
    const bool is_needed = is_constexpr || variable->storage == CLT_IN_PROGRAM;
    if (!is_needed && !clt_is_read_only(variable))
        return initializer;
    variable->start = (is_needed ? clt_evaluate : clt_try_to_evaluate)(parser, initializer);
    if (is_needed && !variable->start)
        CLT_FAIL(parser->tree, "the initialiser of '%s' is not constant", variable->entity.name);
    return variable->start && variable->storage == CLT_ON_STACK
               ? clt_copy(parser->tree, variable->start)
               : initializer;
}

static clt_node *define(clt_parser *parser, const declaration *declared) {
    clt_tree *tree = parser->tree;
    clt_variable *variable = add(parser, declared, true);
    const clt_type *type = declared->field.type;
    const bool is_constexpr = declared->specifiers->is_constexpr;
    const bool lasts = variable->storage == CLT_IN_PROGRAM;
    clt_node *initializer = NULL;
    if (declared->value)
        initializer = clt_coerce(parser, declared->value, type, "an initialiser");
    else if (at_initializer(parser))
        initializer = clt_read_cxx_initializer(parser, &type);
    else if (type->reference)
        CLT_FAIL(tree, "the reference '%s' needs an initialiser", variable->entity.name);
    else if (is_constexpr || (lasts && !clt_is_trivial(type, CLT_DEFAULT_CONSTRUCTOR)))
        initializer = clt_construct(parser, type, (clt_nodes){0});
    variable->entity.type = variable->node->type = clt_qualify(tree, type, space_of(declared));
    tree->place = declared->field.place;
    clt_size(tree, type);
    if (initializer)
        initializer = set_start(parser, variable, initializer, is_constexpr);
    /* Only its name is const: constructors write to it, and a field may be mutable. */
    if (has_mutable(type) || (!lasts && clt_element_type(type)->record && !variable->start))
        variable->entity.type = clt_without(tree, variable->entity.type, CLT_CONST);
    if (lasts)
        return NULL;
    clt_refuse_destructor(parser, type);

    const bool is_in_place = !initializer || clt_is_construction(initializer);
    clt_node *start = CLT_NODE(tree, CLT_DECLARE, NULL, is_in_place ? NULL : initializer);
    start->variable = variable;
    clt_node *rest = is_in_place ? clt_initialize(parser, variable->node, initializer) : NULL;
    return rest ? CLT_NODE(tree, CLT_SEQUENCE, NULL, start, rest) : start;
}

/* Whether this is a template's definition of a member that has a better one already. */
static bool is_overruled(const clt_parser *parser, const declaration *declared) {
    const clt_variable *earlier = declared_earlier(declared);
    const clt_scope *scope = parser->scope;
    while (scope->kind == CLT_VIEW_SCOPE)
        scope = scope->parent;
    return earlier && earlier->start && declared->scope->owner &&
           (scope->kind == CLT_TEMPLATE_SCOPE || !at_initializer(parser));
}

clt_node *clt_declare_cxx_variable(clt_parser *parser, clt_scope *scope, clt_field field,
                                   const clt_specifiers *specifiers, clt_node *value) {
    declaration declared = {scope, field, specifiers, value};
    const clt_type **type = &declared.field.type;
    if (clt_depends(*type)) {
        declared.value = value ? value : clt_read_for_auto(parser, field.name);
        *type = clt_deduce_auto(parser, *type, declared.value);
    }
    if (specifiers->is_constexpr)
        *type = clt_qualify(parser->tree, *type, CLT_CONST);
    const bool is_member = scope->owner && parser->scope == scope && !specifiers->is_inline;
    parser->tree->place = field.place;
    if (space_of(&declared) == CLT_LOCAL) {
        declare_shared(parser, &declared);
    } else if (is_overruled(parser, &declared)) {
        clt_skip_item(parser);
    } else if (declared.value || at_initializer(parser) || !(specifiers->is_extern || is_member)) {
        return define(parser, &declared);
    } else if (!declared_earlier(&declared)) {
        add(parser, &declared, false);
    }
    return NULL;
}
