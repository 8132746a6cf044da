/* CUDA C's kernels take what those of OpenCL C may not: a bool, a pointer to a pointer, and a
 * struct that holds either. Each arrives as another type of the same size. */
#include "compiler/pass/passes.h"

static bool is_forbidden_member(const clt_type *type, bool *is_seen) {
    type = clt_element_type(type);
    const clt_record *record = type->record;
    if (!record)
        return type->kind == CLT_BOOL || type->kind == CLT_HALF || type->kind == CLT_POINTER;
    if (is_seen[record->number])
        return false;
    for (size_t i = 0; i < record->members.count; i++)
        if (is_forbidden_member(record->members.items[i].type, is_seen))
            return true;
    is_seen[record->number] = true;
    return false;
}

static const clt_type *bytes_like(clt_tree *tree, const clt_record *original) {
    clt_record *record = CLC_NEW(tree->reader, clt_record);
    *record = (clt_record){original->tag, original->shown, .number = ++tree->numbers_given};
    const clt_field bytes = {.type = clt_array(tree, clt_basic(CLT_UCHAR), original->size)};
    CLC_PUSH(tree->reader, record->members, bytes);
    CLC_PUSH(tree->reader, tree->records, record);
    clt_lay_out(tree, record, (clt_packing){.least_alignment = original->alignment},
                &(clt_packing){0});
    clt_type *type = CLC_NEW(tree->reader, clt_type);
    *type = (clt_type){CLT_RECORD, .record = record};
    return type;
}

/* NULL if the type will do. `is_plain` has the records that are known to. */
static const clt_type *stand_in_for(clt_tree *tree, const clt_type *type, bool *is_plain) {
    if (type->kind == CLT_BOOL)
        return clt_basic(CLT_UCHAR);
    if (type->kind == CLT_POINTER && clt_element_type(type->of)->kind == CLT_POINTER)
        return clt_pointer(tree, clt_qualify(tree, clt_basic(CLT_UCHAR), clt_space_of(type)));
    return type->record && is_forbidden_member(type, is_plain) ? bytes_like(tree, type->record)
                                                               : NULL;
}

/* A struct is used where it is, since a copy that is indexed would have to be in memory. */
static void receive(clt_tree *tree, clt_variable *parameter, clt_node *given, clt_nodes *start) {
    if (given->type->record) {
        parameter->moved_to = clt_object_at(tree, clt_address(tree, given), parameter->entity.type);
        return;
    }
    clt_node *declaration = clt_declaration(tree, parameter);
    declaration->operands[0] = clt_convert(tree, clt_load(tree, given), parameter->entity.type);
    CLC_PUSH(tree->reader, *start, declaration);
}

static clt_node *follow(clt_tree *tree, clt_node *node) {
    return node->kind == CLT_VARIABLE && node->variable->moved_to
               ? clt_copy(tree, node->variable->moved_to)
               : node;
}

void clt_disguise_parameters(clt_tree *tree) {
    bool *is_plain = CLC_NEW_ARRAY(tree->reader, bool, tree->numbers_given + 1);
    for (size_t i = 0; i < tree->functions.count; i++) {
        clt_function *kernel = tree->functions.items[i];
        if (!kernel->is_kernel || !kernel->entity.is_reached)
            continue;
        clt_nodes start = {0};
        tree->place = kernel->entity.place;
        for (size_t k = 0; k < kernel->parameters.count; k++) {
            clt_variable *parameter = kernel->parameters.items[k];
            const clt_type *type = stand_in_for(tree, parameter->entity.type, is_plain);
            if (!type)
                continue;
            kernel->parameters.items[k] =
                clt_new_variable(tree, parameter->entity.name, type, CLT_ON_STACK);
            receive(tree, parameter, kernel->parameters.items[k]->node, &start);
        }
        kernel->body = clt_rewrite(tree, kernel->body, follow);
        clt_prepend(tree, kernel, start);
    }
}
