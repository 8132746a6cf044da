/* Turns each use of what is only declared into a use of its definition, in whichever unit. */
#include "compiler/pass/passes.h"
#include "compiler/source/position.h"

typedef struct {
    clt_entity **items;
    size_t count;
} entities;

/* The definitions of a name that other units can see. Several may be overloads. */
static entities *exported(clt_tree *tree, const char *name) {
    clc_spelling *key = clc_intern(tree->reader, CLC_TOKEN_OTHER, name, strlen(name));
    if (!key->meaning)
        key->meaning = CLC_NEW(tree->reader, entities);
    return key->meaning;
}

static bool are_compatible(const clt_type *first, const clt_type *second, bool is_inner);

/* Each unit has its own records. For one inside another, the tag and the size have to do, since
 * pointers may lead on for ever. */
static bool have_one_layout(const clt_record *first, const clt_record *second, bool is_inner) {
    if (first->is_union != second->is_union || strcmp(first->tag, second->tag) != 0)
        return false;
    if (first == second || !first->is_complete || !second->is_complete)
        return true;
    if (first->size != second->size || first->members.count != second->members.count)
        return false;
    for (size_t i = 0; !is_inner && i < first->members.count; i++)
        if (first->places[i].offset != second->places[i].offset ||
            !are_compatible(first->members.items[i].type, second->members.items[i].type, true))
            return false;
    return true;
}

/* C++ tells more types apart than a device does. */
static bool differ_in_cxx(const clt_type *first, const clt_type *second) {
    return first->reference != second->reference || !first->distinct != !second->distinct ||
           (first->distinct && strcmp(first->distinct->name, second->distinct->name) != 0);
}

static bool are_compatible(const clt_type *first, const clt_type *second, bool is_inner) {
    if (first->kind != second->kind || differ_in_cxx(first, second) ||
        first->parameters.count != second->parameters.count ||
        (first->count != second->count && first->count && second->count) ||
        (first->kind == CLT_POINTER && clt_space_of(first) != clt_space_of(second)))
        return false;
    for (size_t i = 0; i < first->parameters.count; i++)
        if (!are_compatible(first->parameters.items[i].type, second->parameters.items[i].type,
                            false))
            return false;
    if (first->record)
        return have_one_layout(first->record, second->record, is_inner);
    return !first->of || are_compatible(first->of, second->of, is_inner);
}

static bool is_overloadable(const clt_entity *entity) {
    return entity->type->kind == CLT_FUNCTION && ((const clt_function *)entity)->is_overloadable;
}

static bool are_one_overload(const clt_entity *first, const clt_entity *second) {
    return are_compatible(first->type, second->type, false) &&
           clt_qualified_alike(first->type, second->type);
}

static _Noreturn void refuse(clt_tree *tree, const clt_entity *entity, const clt_entity *other,
                             const char *complaint) {
    const clc_position position = clc_locate(tree->reader, other->place);
    CLC_SYNTAX_ERROR(tree->reader, entity, "'%s' %s; see %s:%u", entity->name, complaint,
                     position.file, position.line);
}

static void export(clt_tree *tree, clt_entity *entity) {
    if (!entity->is_defined || entity->linkage == CLT_INTERNAL)
        return;
    entities *known = exported(tree, entity->name);
    for (size_t i = 0; i < known->count; i++) {
        clt_entity *other = known->items[i];
        if ((is_overloadable(entity) || is_overloadable(other)) &&
            (entity->unit == other->unit || !are_one_overload(entity, other)))
            continue;
        if (entity->linkage == CLT_EXTERNAL && other->linkage == CLT_EXTERNAL)
            refuse(tree, entity, other, "is defined twice");
        if (entity->linkage == CLT_EXTERNAL)
            known->items[i] = entity;
        return;
    }
    CLC_PUSH(tree->reader, *known, entity);
}

/* NULL if there is none, which only matters if a kernel reaches it. */
static clt_entity *definition_of(clt_tree *tree, clt_entity *entity) {
    if (!entity->definition && entity->linkage != CLT_INTERNAL) {
        const entities *known = exported(tree, entity->name);
        /* A prototype may leave out a "const", unless that makes it another overload. */
        for (size_t i = 0; i < known->count; i++) {
            clt_entity *other = known->items[i];
            if (entity->definition
                    ? is_overloadable(entity) && are_one_overload(entity, other)
                    : !is_overloadable(entity) || are_compatible(entity->type, other->type, false))
                entity->definition = other;
        }
    }
    const clt_entity *found = entity->definition;
    if (found && !are_compatible(entity->type, found->type, false))
        refuse(tree, entity, found,
               entity->type->kind == CLT_FUNCTION || entity->type->record
                   ? "is declared with another type than it is defined with"
                   : CLT_FORMAT(tree, "is declared as %s and defined as %s",
                                clt_show(tree, entity->type), clt_show(tree, found->type)));
    return entity->definition;
}

static clt_node *adapt(clt_tree *tree, clt_node *value, const clt_type *to) {
    return to->record && to->record != value->type->record
               ? clt_reinterpret(tree, value, clt_unqualify(tree, to))
               : clt_convert(tree, value, to);
}

static clt_node *link_call(clt_tree *tree, clt_node *call) {
    clt_entity *definition = definition_of(tree, &call->function->entity);
    if (!definition)
        return call;
    const clt_type *expected = call->type;
    call->function = (clt_function *)definition;
    call->type = definition->type->of;
    return call->type == expected ? call : adapt(tree, call, expected);
}

static clt_node *link_variable(clt_tree *tree, clt_node *use) {
    const clt_variable *definition = (clt_variable *)definition_of(tree, &use->variable->entity);
    if (!definition)
        return use;
    clt_node *object = definition->node;
    return clt_dereference(
        tree, clt_convert(tree, clt_address(tree, object), clt_pointer(tree, use->type)));
}

static clt_node *link_use(clt_tree *tree, clt_node *node) {
    if (node->kind == CLT_VARIABLE && node->variable->storage == CLT_IN_PROGRAM &&
        !node->variable->entity.is_defined)
        return link_variable(tree, node);
    if (node->kind != CLT_CALL)
        return node;
    clt_node *result = node->function->entity.is_defined ? node : link_call(tree, node);
    /* Also within a unit, a prototype may leave out a "volatile" that the definition has. */
    const clt_fields *parameters = &node->function->entity.type->parameters;
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i]->type != parameters->items[i].type)
            node->operands[i] = adapt(tree, node->operands[i], parameters->items[i].type);
    return result;
}

static void export_all(clt_tree *tree) {
    for (size_t i = 0; i < tree->functions.count; i++)
        export(tree, &tree->functions.items[i]->entity);
    for (size_t i = 0; i < tree->variables.count; i++)
        export(tree, &tree->variables.items[i]->entity);
}

void clt_link(clt_tree *tree) {
    export_all(tree);
    clt_apply_everywhere(tree, link_use);
}

void clt_check_linkage(clt_tree *tree) {
    export_all(tree);
    for (size_t i = 0; i < tree->functions.count; i++)
        if (!tree->functions.items[i]->entity.is_defined)
            (void)definition_of(tree, &tree->functions.items[i]->entity);
    for (size_t i = 0; i < tree->variables.count; i++)
        if (!tree->variables.items[i]->entity.is_defined)
            (void)definition_of(tree, &tree->variables.items[i]->entity);
}
