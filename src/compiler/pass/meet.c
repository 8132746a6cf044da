/* Has all work-items of a group come to each barrier. meet.h has the plan. */
#include "compiler/pass/meet.h"

unsigned clt_facts_of(const clt_meetings *all, const clt_node *node) {
    if (!node)
        return 0;
    unsigned facts = clt_is_barrier(node) ? CLT_MEETS | CLT_MEETS_WARP : 0;
    if (node->kind == CLT_CALL)
        facts = clt_facts_of_function(all, node->function)->facts;
    if (node->kind == CLT_BUILTIN && node->builtin->name && strstr(node->builtin->name, "xchg"))
        facts = CLT_SWAPS;
    for (size_t i = 0; i < node->count; i++) {
        const unsigned inner = clt_facts_of(all, node->operands[i]);
        const bool is_test = i ? node->kind == CLT_DO && i == 1 : node->kind == CLT_LOOP;
        facts |= inner | (is_test && inner & CLT_SWAPS ? CLT_SPINS : 0);
    }
    return facts;
}

static void learn_facts(clt_meetings *all, clt_function *function) {
    unsigned *facts = &clt_facts_of_function(all, function)->facts;
    if (!function->is_library)
        clt_keep_lockstep(all, function);
    *facts = clt_facts_of(all, function->body);
    if (function->is_library && clc_starts_with(function->entity.name, "__syncthreads"))
        *facts = CLT_MEETS | CLT_MEETS_BLOCK;
    if (function->is_library) /* its atomics on floats loop, but wait for nobody */
        *facts &= ~(unsigned)CLT_SPINS;
}

static bool is_barrier(const clt_node *node, const void *unused) {
    (void)unused;
    return clt_is_barrier(node);
}

/* The prelude's own meetings are written to be run by all. */
static bool needs_outline(const clt_meetings *all, const clt_function *function) {
    return clt_facts_of_function(all, function)->facts & CLT_MEETS &&
           !(function->is_library && clt_holds(function->body, is_barrier, NULL));
}

void clt_gather_work_items(clt_tree *tree, unsigned last_root) {
    clt_meetings all = {
        tree, clt_mark_reached(tree, last_root),
        .functions = CLC_NEW_ARRAY(tree->reader, clt_function_facts, tree->numbers_given + 1)};
    for (size_t i = 0; i < all.reached.count; i++) {
        clt_function *function = all.reached.items[i];
        learn_facts(&all, function);
        if (needs_outline(&all, function)) {
            clt_outline *outline = clt_outline_of(&all, function);
            clt_facts_of_function(&all, function)->outline = outline;
            CLC_PUSH(tree->reader, all.outlines, outline);
        }
    }
    if (!all.outlines.count)
        return;
    clt_survey_values(&all);
    clt_find_idle(&all);
    for (size_t i = 0; i < all.outlines.count; i++)
        clt_rewrite_outline(&all, all.outlines.items[i]);
}
