/* Declaring and defining functions and kernels. */
#include "compiler/parse/parser.h"

/* A declaration inside a block names the same function as one outside it. */
static clt_function *find_or_add(clt_parser *parser, clt_field field,
                                 const clt_specifiers *specifiers) {
    clt_tree *tree = parser->tree;
    clt_name *name = clt_meaning(parser, field.name);
    const bool overloads = specifiers->attributes.is_overloadable && !specifiers->is_kernel;
    for (clt_function *function = name->function; function; function = function->overload)
        if (clt_same_type(function->entity.type, field.type) &&
            (!overloads || clt_qualified_alike(function->entity.type, field.type)))
            return function;
    if (name->function && !overloads)
        CLT_FAIL_REDEFINED(tree, "'%s' is declared again with another type", field.name->text);
    clt_function *function = clt_new_function(tree, field.name->text, field.type);
    function->entity.linkage = CLT_EXTERNAL;
    function->overload = name->function;
    name->function = function;
    CLC_PUSH(tree->reader, parser->function_names, name);
    return function;
}

clt_function *clt_declare_function(clt_parser *parser, clt_field field,
                                   const clt_specifiers *specifiers) {
    const clt_attributes *attributes = &specifiers->attributes;
    const clt_symbol *earlier = clt_find_in(parser->scope, field.name, CLT_IS_FUNCTION);
    if (earlier && earlier->kind != CLT_IS_FUNCTION)
        CLT_FAIL_REDEFINED(parser->tree, "'%s' is declared twice", field.name->text);
    clt_function *function = find_or_add(parser, field, specifiers);
    clt_bind_in(parser, parser->scope, field.name, CLT_IS_FUNCTION);
    function->is_overloadable |= attributes->is_overloadable;
    function->is_never_inlined |= attributes->is_never_inlined;
    function->is_kernel |= specifiers->is_kernel;
    clt_linkage *linkage = &function->entity.linkage;
    if (function->is_kernel)
        *linkage = CLT_EXTERNAL;
    else if (specifiers->is_static)
        *linkage = CLT_INTERNAL;
    else if (specifiers->is_inline && *linkage == CLT_EXTERNAL)
        *linkage = CLT_INLINE;
    if (attributes->required_local[0])
        memcpy(function->required_local, attributes->required_local,
               sizeof function->required_local);
    if (attributes->text)
        function->attributes = attributes->text;
    if (attributes->required_sub_group)
        function->required_sub_group = attributes->required_sub_group;
    if (attributes->resident_groups)
        function->resident_groups = attributes->resident_groups;
    return function;
}

static void check_kernel(clt_tree *tree, const clt_entity *kernel) {
    if (kernel->type->of->kind != CLT_VOID)
        CLT_FAIL(tree, "the kernel '%s' must return void", kernel->name);
    const clt_fields *parameters = &kernel->type->parameters;
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_type *type = parameters->items[i].type;
        tree->place = parameters->items[i].place;
        if (type->kind == CLT_POINTER && !(clt_space_of(type) & ~(unsigned)CLT_GENERIC))
            CLT_FAIL(
                tree,
                "parameter %zu of kernel '%s' must point to __global, __local or __constant memory",
                i, kernel->name);
        if (type->kind == CLT_EVENT || clt_size(tree, type) > UINT16_MAX)
            CLT_FAIL(tree, "kernel '%s' cannot take %s", kernel->name, clt_show(tree, type));
    }
}

void clt_enter_function(clt_parser *parser, clt_function *function) {
    clt_tree *tree = parser->tree;
    clt_open_scope(parser);
    parser->body = CLC_NEW(tree->reader, clt_body);
    parser->body->scope = parser->scope;
    const clt_fields *parameters = &function->entity.type->parameters;
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_field *parameter = &parameters->items[i];
        tree->place = parameter->place;
        clt_size(tree, parameter->type);
        clt_variable *variable = clt_new_variable(
            tree, parameter->name ? parameter->name->text : "", parameter->type, CLT_ON_STACK);
        variable->entity.is_defined = true;
        CLC_PUSH(tree->reader, function->parameters, variable);
        if (parameter->name)
            clt_bind_value(parser, parameter->name, variable->node);
    }
}

void clt_define_function(clt_parser *parser, clt_function *function, clt_field field) {
    clt_tree *tree = parser->tree;
    clt_entity *entity = &function->entity;
    if (tree->function)
        CLT_FAIL(tree, "'%s' is defined inside another function; a '}' may be missing",
                 entity->name);
    if (entity->is_defined)
        CLT_FAIL_REDEFINED(tree, "'%s' is defined twice", entity->name);
    entity->type = field.type;
    entity->place = field.place;
    entity->is_defined = true;
    if (field.type->of->kind != CLT_VOID)
        clt_size(tree, field.type->of);
    if (function->is_kernel)
        check_kernel(tree, entity);
    clt_enter_function(parser, function);
    clt_take(parser);
    if (parser->job->wants_only_signatures) {
        clt_skip_bracketed(parser);
    } else {
        tree->function = function;
        function->body = clt_read_block(parser);
        clt_check_labels(parser);
        tree->function = NULL;
    }
    clt_close_scope(parser);
}
