#include "compiler/pass/passes.h"

static void apply(clt_tree *tree, clt_rule *rule, bool only_reached) {
    for (size_t i = 0; i < tree->variables.count; i++) {
        clt_variable *variable = tree->variables.items[i];
        if (variable->start && (variable->entity.is_reached || !only_reached))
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

void clt_lower_for_cxx(clt_tree *tree) {
    /* Each may leave work for those after it, and none for those before. */
    static clt_rule *const rules[] = {
        clt_lower_printf, clt_lower_initializer, clt_lower_case_ranges, clt_lower_jumps_out,
        clt_fuse_halves,  clt_lower_update,      clt_pack_halves,       clt_lower_vector,
        clt_lower_splat,  clt_lower_half,        clt_lower_stride,      clt_lower_access,
    };
    clt_apply_everywhere(tree, clt_hoist_table);
    clt_link(tree);
    clt_mark_reached(tree);
    clt_broadcast_tables(tree);
    clt_place_locals(tree);
    for (size_t i = 0; i < CLC_COUNT(rules); i++)
        clt_apply(tree, rules[i]);
}
