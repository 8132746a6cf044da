#include "compiler/pass/passes.h"

/* No rule changes these, and a table of them can be most of a program. */
static bool is_lists_of_numbers(const clt_node *node) {
    if (!node)
        return true;
    if (node->kind != CLT_LIST)
        return (node->kind == CLT_INTEGER || node->kind == CLT_DIGITS ||
                node->kind == CLT_FLOATING) &&
               node->type->kind != CLT_HALF;
    for (size_t i = 0; i < node->count; i++)
        if (!is_lists_of_numbers(node->operands[i]))
            return false;
    return true;
}

static void apply(clt_tree *tree, clt_rule *rule, bool only_reached) {
    for (size_t i = 0; i < tree->variables.count; i++) {
        clt_variable *variable = tree->variables.items[i];
        if (!variable->start || (only_reached && !variable->entity.is_reached))
            continue;
        variable->needs_no_rule = variable->needs_no_rule || is_lists_of_numbers(variable->start);
        if (!variable->needs_no_rule)
            variable->start = clt_rewrite(tree, variable->start, rule);
    }
    /* A rule may add functions, which then have their turn. */
    for (size_t i = 0; i < tree->functions.count; i++) {
        clt_function *function = tree->function = tree->functions.items[i];
        if (function->body && (function->entity.is_reached || !only_reached))
            function->body = clt_rewrite(tree, function->body, rule);
    }
    tree->function = NULL;
}

void clt_apply_everywhere(clt_tree *tree, clt_rule *rule) {
    apply(tree, rule, false);
}

void clt_apply(clt_tree *tree, clt_rule *rule) {
    apply(tree, rule, true);
}

static unsigned last_root_of(const clt_check_job *checks) {
    return checks ? checks->last_number : 0;
}

static bool lacks_a_definition(const clt_tree *tree) {
    for (size_t i = 0; i < tree->functions.count; i++)
        if (!tree->functions.items[i]->entity.is_defined)
            return true;
    for (size_t i = 0; i < tree->variables.count; i++)
        if (!tree->variables.items[i]->entity.is_defined)
            return true;
    return false;
}

static void link_and_reach(clt_tree *tree, const clt_check_job *checks) {
    const unsigned last_root = last_root_of(checks);
    if (checks ? tree->unit > 2 : tree->is_cuda && tree->unit > 1) /* the checks have a unit */
        clt_merge_records(tree, last_root);
    if (tree->is_cuda || lacks_a_definition(tree))
        clt_apply_everywhere(tree, clt_drop_dead_branches);
    clt_link(tree);
    clt_mark_reached(tree, last_root);
    if (checks && tree->is_cuda) {
        clt_blame_callers(tree);
        clt_mark_reached(tree, last_root);
    }
    if (checks)
        clt_apply(tree, clt_clear_unset_pointers);
}

void clt_lower_for_cxx(clt_tree *tree, const clt_check_job *checks) {
    /* Each may leave work for those after it, and none for those before. */
    static clt_rule *const rules[] = {
        clt_lower_case_ranges, clt_lower_jumps_out, clt_fuse_halves,   clt_lower_update,
        clt_pack_halves,       clt_lower_vector,    clt_lower_splat,   clt_lower_half,
        clt_lower_stride,      clt_lower_access,    clt_lower_address,
    };
    if (tree->is_cuda)
        clt_apply_everywhere(tree, clt_call_vendor);
    if (!checks) /* which take a private pointer to point to private memory */
        clt_apply_everywhere(tree, clt_hoist_table);
    link_and_reach(tree, checks);
    clt_broadcast_tables(tree);
    clt_apply(tree, clt_lower_printf);
    clt_apply(tree, clt_lower_initializer);
    if (tree->is_cuda)
        clt_place_shared(tree);
    if (checks)
        clt_add_checks(tree, checks);
    clt_place_locals(tree);
    for (size_t i = 0; i < CLC_COUNT(rules); i++)
        clt_apply(tree, rules[i]);
    clt_rejoin_lanes(tree);
}

/* OpenCL C has no assignment of a sampler. */
static clt_node *lower_all_but_samplers(clt_tree *tree, clt_node *node) {
    return node->kind == CLT_DECLARE && node->variable->entity.type->kind == CLT_SAMPLER
               ? node
               : clt_lower_initializer(tree, node);
}

/* If a function that is handed a __local variable is not inlined, PoCL 3 may give it other memory.
 */
static void allow_inlining(const clt_tree *tree) {
    for (size_t i = 0; i < tree->functions.count; i++)
        tree->functions.items[i]->is_never_inlined = false;
}

void clt_lower_for_opencl_c(clt_tree *tree, const clt_check_job *checks, clc_arena *arena,
                            clc_variable_block *variables) {
    const unsigned last_root = last_root_of(checks);
    link_and_reach(tree, checks);
    if (tree->has_textures)
        clt_split_textures(tree, last_root);
    if (tree->is_cuda)
        clt_move_large_tables(tree, false);
    if (tree->barrier_care != CLC_NO_BARRIER_CARE)
        clt_copy_changed_parameters(tree);
    clt_apply(tree, lower_all_but_samplers);
    if (tree->is_cuda)
        clt_infer_spaces(tree, last_root);
    if (tree->is_cuda)
        clt_apply(tree, clt_lower_printf_for_driver);
    if (tree->is_cuda && !tree->has_warps)
        clt_gather_work_items(tree, last_root);
    if (tree->is_cuda && clt_place_shared(tree))
        allow_inlining(tree);
    if (checks)
        clt_add_checks(tree, checks);
    if (tree->is_cuda) { /* after the checks, which know each variable by its own name and size */
        clt_place_variables(tree, arena, variables);
        clt_disguise_parameters(tree);
    }
    if (tree->has_warps) /* after the checks, whose pointers are structs */
        clt_copy_reachable_parameters(tree);
    if (tree->is_cuda)
        clt_apply(tree, clt_saturate);
    clt_apply(tree, clt_lower_case_ranges);
}
