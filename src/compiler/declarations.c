#include "compiler/declarations.h"

static const char *keep(clt_tree *tree, clc_declarations *all, const char *text) {
    return clc_reader_need(tree->reader, clc_arena_string(all->arena, text));
}

static const char *base_name(clt_tree *tree, const clt_field *parameter) {
    const clc_token *word = parameter->type_word;
    if (word && clc_kind(word + 1) == CLC_TOKEN_NAME &&
        clc_has_word("struct union enum", clc_spelled(word)))
        return CLT_FORMAT(tree, "%s %s", clc_spelled(word), clc_spelled(word + 1));
    return word ? clc_spelled(word) : clt_show(tree, parameter->base);
}

static size_t stars_in(const clt_type *type) {
    return type->kind == CLT_POINTER ? 1 + stars_in(type->of) : 0;
}

static clcuda_declared_parameter describe(clt_tree *tree, clc_declarations *all,
                                          const clt_field *parameter) {
    const clt_type *type = parameter->type;
    const char *name = base_name(tree, parameter);
    for (size_t stars = stars_in(parameter->base); stars < stars_in(type); stars++)
        name = CLT_FORMAT(tree, "%s*", name);
    const bool is_pointer = type->kind == CLT_POINTER;
    return (clcuda_declared_parameter){
        .type_name = keep(tree, all, name),
        .is_volatile = is_pointer && (clt_qualifiers(type->of) & CLT_VOLATILE),
        .is_restrict = is_pointer && (type->qualifiers & CLT_RESTRICT)};
}

static clcuda_declaration declaration_of(clt_tree *tree, clc_declarations *all,
                                         const clt_function *kernel) {
    const clt_fields *fields = &kernel->entity.type->parameters;
    clcuda_declared_parameter *parameters = clc_reader_need(
        tree->reader, clc_arena_alloc(all->arena, fields->count * sizeof *parameters));
    for (size_t i = 0; i < fields->count; i++)
        parameters[i] = describe(tree, all, &fields->items[i]);
    return (clcuda_declaration){keep(tree, all, kernel->entity.name),
                                keep(tree, all, kernel->attributes ? kernel->attributes : ""),
                                parameters, fields->count};
}

void clc_collect_declarations(clt_tree *tree, clc_declarations *all) {
    all->items = clc_reader_need(
        tree->reader, clc_arena_alloc(all->arena, tree->functions.count * sizeof *all->items));
    for (size_t i = 0; i < tree->functions.count; i++) {
        const clt_function *function = tree->functions.items[i];
        if (function->is_kernel && function->entity.is_defined)
            all->items[all->count++] = declaration_of(tree, all, function);
    }
    for (size_t i = 0; i < tree->variables.count; i++) {
        const clt_entity *variable = &tree->variables.items[i]->entity;
        if (variable->is_defined && variable->type->kind != CLT_SAMPLER &&
            (clt_qualifiers(variable->type) & CLT_GLOBAL))
            all->variable_bytes += clt_size(tree, variable->type);
    }
}
