/* Which expressions and statements are uniform, given which variables are. Memory that anybody may
 * write is not: on a GPU, work-items may leave a kernel on a flag that others are still setting. */
#include "compiler/pass/meet.h"

static bool indexes_array(const clt_node *node) {
    return node->kind == CLT_INDEX && node->operands[0]->kind == CLT_DECAY;
}

/* The object of which this is a member or an element; or NULL. */
static const clt_node *whole_of(const clt_node *part) {
    return indexes_array(part)                                  ? part->operands[0]->operands[0]
           : part->kind == CLT_MEMBER || part->kind == CLT_LANE ? part->operands[0]
                                                                : NULL;
}

clt_variable *clt_private_root(const clt_node *object) {
    while (whole_of(object))
        object = whole_of(object);
    return object->kind == CLT_VARIABLE && object->variable->storage == CLT_ON_STACK
               ? object->variable
               : NULL;
}

static bool is_steady(const clt_node *object) {
    const unsigned qualifiers = clt_qualifiers(object->type);
    return !(qualifiers & CLT_VOLATILE) &&
           (qualifiers & CLT_CONSTANT || (qualifiers & CLT_GLOBAL && qualifiers & CLT_CONST));
}

static bool builtin_varies(const clt_node *call) {
    const char *name = call->builtin->name;
    if (!name || call->type->kind == CLT_VOID || clc_starts_with(name, "__clcuda"))
        return true;
    if (clc_starts_with(name, "get_"))
        return !clc_has_word("get_local_size get_num_groups get_group_id", name);
    for (size_t i = 0; i < call->count; i++)
        if (call->operands[i]->type->kind == CLT_POINTER)
            return true;
    return false;
}

static bool may_trap(const clt_node *operation) {
    const clt_node *divisor = operation->operands[1];
    return (operation->op == CLT_DIVIDE || operation->op == CLT_REMAINDER) &&
           clt_is_integer(divisor->type->kind) &&
           (divisor->kind != CLT_INTEGER || (int64_t)divisor->integer <= 0);
}

/* Its operands aside. */
static bool varies_itself(const clt_meetings *all, const clt_node *node, bool if_idle) {
    switch (node->kind) {
    case CLT_VARIABLE: return all->variables[node->variable->entity.number].varies;
    case CLT_LOAD:
        return !clt_private_root(node->operands[0]) && (if_idle || !is_steady(node->operands[0]));
    case CLT_INDEX:
        return if_idle && clt_private_root(node) && node->operands[1]->kind != CLT_INTEGER;
    case CLT_BINARY: return if_idle && may_trap(node);
    case CLT_UPDATE: return !clt_private_root(node->operands[0]) || (if_idle && may_trap(node));
    case CLT_ASSIGN:
    case CLT_POST_UPDATE: return !clt_private_root(node->operands[0]);
    case CLT_CALL:
        return clt_facts_of_function(all, node->function)->facts &
               (if_idle ? CLT_VARIES_IF_IDLE : CLT_VARIES);
    case CLT_BUILTIN: return builtin_varies(node);
    case CLT_PRINTF:
    case CLT_ASSEMBLY: return true;
    case CLT_GOTO: return if_idle && !clt_spot_of(node);
    case CLT_LOOP:
    case CLT_DO: return if_idle; /* it may never end */
    default: return false;
    }
}

bool clt_varies(const clt_meetings *all, const clt_node *node, bool if_idle) {
    if (!node)
        return false;
    bool varies = varies_itself(all, node, if_idle);
    for (size_t i = 0; !varies && i < node->count; i++)
        varies = clt_varies(all, node->operands[i], if_idle);
    return varies;
}

/* A variable whose address is taken may be changed from anywhere. */
static void find_escapes(clt_meetings *all, const clt_node *node, bool is_indexed) {
    if (node->kind == CLT_ADDRESS || (node->kind == CLT_DECAY && !is_indexed)) {
        const clt_variable *root = clt_private_root(node->operands[0]);
        if (root)
            all->variables[root->entity.number].varies = true;
    }
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            find_escapes(all, node->operands[i], !i && indexes_array(node));
}

void clt_survey_values(clt_meetings *all) {
    clt_tree *tree = all->tree;
    all->variables = CLC_NEW_ARRAY(tree->reader, clt_variable_facts, tree->numbers_given + 1);
    for (size_t i = 0; i < all->reached.count; i++) {
        const clt_node *body = all->reached.items[i]->body;
        clt_function_facts *known = clt_facts_of_function(all, all->reached.items[i]);
        find_escapes(all, body, false);
        known->facts |= (clt_varies(all, body, false) ? CLT_VARIES : 0) |
                        (clt_varies(all, body, true) ? CLT_VARIES_IF_IDLE : 0);
        for (size_t k = 0; known->outline && k < known->outline->variables.count; k++) {
            const clt_scoped *scoped = &known->outline->variables.items[k];
            all->variables[scoped->variable->entity.number].scope_end = scoped->end;
        }
    }
}
