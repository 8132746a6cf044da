/* What the passes share. pass.c has their order, and each file says what its pass does. */
#ifndef CLT_PASSES_H
#define CLT_PASSES_H

#include "compiler/pass/pass.h"

/* Leaves alone those with numbers up to `last_kept`. */
void clt_merge_records(clt_tree *tree, unsigned last_kept);
void clt_link(clt_tree *tree);
/* From the kernels, and from the functions with numbers up to `last_root`. Returns the functions,
 * each after those that it calls. A pass that has changed calls may mark again. */
clt_functions clt_mark_reached(clt_tree *tree, unsigned last_root);
void clt_infer_spaces(clt_tree *tree, unsigned last_root);
void clt_split_textures(clt_tree *tree, unsigned last_root);
void clt_blame_callers(clt_tree *tree);
void clt_add_checks(clt_tree *tree, const clt_check_job *job);
void clt_place_locals(clt_tree *tree);
bool clt_place_shared(clt_tree *tree); /* returns whether there is any */
void clt_move_large_tables(clt_tree *tree, bool small_ones_too);
void clt_place_variables(clt_tree *tree, clc_arena *arena, clc_variable_block *block);
void clt_copy_changed_parameters(clt_tree *tree);
void clt_copy_reachable_parameters(clt_tree *tree);
void clt_disguise_parameters(clt_tree *tree);
void clt_gather_work_items(clt_tree *tree, unsigned last_root);
void clt_rejoin_lanes(clt_tree *tree);
void clt_broadcast_tables(clt_tree *tree);
clt_rule clt_drop_dead_branches, clt_call_vendor, clt_lower_printf_for_driver, clt_saturate;
/* As a call of a function that loads, works out and stores. */
clt_node *clt_spell_out_update(clt_tree *tree, clt_node *node);
/* In arrays and structs, so that the checks find null there, and no bounds of chance. */
clt_rule clt_clear_unset_pointers;
clt_rule clt_hoist_table, clt_lower_initializer, clt_lower_case_ranges, clt_lower_jumps_out,
    clt_lower_printf, clt_fuse_halves, clt_lower_update, clt_pack_halves, clt_lower_vector,
    clt_lower_splat, clt_lower_half, clt_lower_address, clt_lower_stride, clt_lower_access;

/* Rewrites all functions and variables, or those that are reached. */
void clt_apply_everywhere(clt_tree *tree, clt_rule *rule);
void clt_apply(clt_tree *tree, clt_rule *rule);

static inline clt_node *clt_sequence(clt_tree *tree, clt_nodes statements) {
    return clt_new_node(tree, CLT_SEQUENCE, NULL, statements.items, statements.count);
}

static inline bool clt_is_assignment(const clt_node *node) {
    return node->kind == CLT_ASSIGN || node->kind == CLT_UPDATE || node->kind == CLT_POST_UPDATE;
}

static inline const clt_node *clt_unconverted(const clt_node *value) {
    while (value->kind == CLT_CONVERT)
        value = value->operands[0];
    return value;
}

/* ---- copy.c: copies count against the source's limits, at `tree->place` ---- */

/* With its own parameters, temporaries, declared variables and labels, and no kernel. It shares no
 * node with the original but the leaves of other variables. */
clt_function *clt_copy_function(clt_tree *tree, const clt_function *function);
clt_variable *clt_copy_variable(clt_tree *tree, const clt_variable *variable);
void clt_charge_copy(clt_tree *tree, size_t bytes);

static inline clt_node *clt_declaration(clt_tree *tree, clt_variable *variable) {
    clt_node *declaration = CLT_NODE(tree, CLT_DECLARE, NULL, NULL);
    declaration->variable = variable;
    return declaration;
}

/* ---- hand_down.c ---- */

typedef struct clt_supplier {
    bool (*has)(const clt_variable *variable);
    /* An lvalue with no effects that stands for the variable in the current function, a kernel. It
     * may add statements to the kernel's `start`. */
    clt_node *(*place)(clt_tree *tree, clt_variable *variable, clt_nodes *start);
} clt_supplier;

/* Returns whether any of the supplier's variables is reached. */
bool clt_hand_down(clt_tree *tree, const clt_supplier *supplier);
/* Before a change to them: functions may share a type, and copies of one their parameters. */
void clt_own_parameters(clt_tree *tree, clt_function *function);
/* For a supplier: a last parameter of the kernel, and of its type. */
clt_variable *clt_add_parameter(clt_tree *tree, const char *name, const clt_type *type);
/* The same call with room for `count` arguments. The further ones are NULL. */
clt_node *clt_longer_call(clt_tree *tree, const clt_node *call, size_t count);
/* What a pointer of any type points to, as this one. */
clt_node *clt_object_at(clt_tree *tree, clt_node *pointer, const clt_type *type);
void clt_prepend(clt_tree *tree, clt_function *function, clt_nodes statements);

/* ---- helper.c ---- */

/* A function that does the work of a node. It is made once for each name, detail and list of types,
 * so the body may depend on nothing else. */
typedef struct clt_helper {
    const char *name;
    uint64_t detail;
    /* The parameters are lvalues. */
    clt_node *(*make_body)(clt_tree *tree, const clt_node *node, clt_node *const *parameters);
} clt_helper;

clt_node *clt_call_helper(clt_tree *tree, clt_helper helper, const clt_node *node,
                          clt_node *const *arguments, size_t count);

#endif
