/* Gives each generic pointer an address space, for OpenCL C 1.2.
 *
 * From the callees up, each function is read once, and leaves a scheme: what it needs of the
 * pointers that its callers can reach (space_infer.c). From the kernels down, a function then gets
 * a copy for each choice of the spaces in its scheme, and each copy its types (space_type.c). A
 * pointer that is left with several spaces chooses among them as it runs (space_mixed.c). */
#include "compiler/pass/space.h"

typedef struct {
    clt_function *function;
    const clt_summary *summary;
    const unsigned *spaces; /* for those of the scheme */
    clt_function **callees; /* for each call site */
} instance;

typedef struct {
    instance *items;
    size_t count;
} instances;

static void choose_spaces(const instance *copy) {
    const clt_spaces spaces = copy->summary->scheme.spaces;
    for (size_t i = 0; copy->spaces && i < spaces.count; i++)
        spaces.items[i]->chosen = copy->spaces[i];
}

/* No function has its types yet, so the original can be both copied and used. */
static clt_function *callee_for(clt_tree *tree, const clt_call_site *call, clt_summary *summary,
                                instances *all) {
    clc_reader *reader = tree->reader;
    /* The number comes last, after a word that no other key of the reader has. */
    const size_t count = call->spaces.count;
    const size_t bytes = (count + 2) * sizeof(unsigned);
    clt_charge_copy(tree, bytes);
    unsigned *key = CLC_NEW_ARRAY(reader, unsigned, count + 2);
    for (size_t i = 0; i < count; i++)
        key[i] = clt_chosen_space(call->spaces.items[i]);
    key[count] = UINT32_MAX;
    key[count + 1] = call->callee->entity.number;
    clc_spelling *known = clc_intern(reader, CLC_TOKEN_OTHER, (const char *)key, bytes);
    if (!known->meaning) {
        known->meaning = summary->is_taken ? clt_copy_function(tree, call->callee) : call->callee;
        summary->is_taken = true;
        CLC_PUSH(reader, *all, ((instance){known->meaning, summary, .spaces = key}));
    }
    return known->meaning;
}

static instances make_instances(clt_tree *tree, clt_functions functions, clt_summary **summaries) {
    instances all = {0};
    for (size_t i = 0; i < functions.count; i++) {
        clt_summary *summary = summaries[functions.items[i]->entity.number];
        summary->is_taken = functions.items[i]->is_kernel;
        if (summary->is_taken)
            CLC_PUSH(tree->reader, all, ((instance){functions.items[i], .summary = summary}));
    }
    for (size_t i = 0; i < all.count; i++) {
        const clt_summary *summary = all.items[i].summary;
        clt_function **callees = CLC_NEW_ARRAY(tree->reader, clt_function *, summary->calls.count);
        all.items[i].callees = callees;
        choose_spaces(&all.items[i]);
        for (size_t k = 0; k < summary->calls.count; k++) {
            const clt_call_site *call = &summary->calls.items[k];
            tree->place = call->place;
            callees[k] = callee_for(tree, call, summaries[call->callee->entity.number], &all);
        }
    }
    return all;
}

/* Those of the checks' own unit have their spaces. */
static clt_functions reached_after(clt_tree *tree, unsigned last_root) {
    const clt_functions reached = clt_mark_reached(tree, last_root);
    clt_functions later = {0};
    for (size_t i = 0; i < reached.count; i++)
        if (reached.items[i]->entity.number > last_root)
            CLC_PUSH(tree->reader, later, reached.items[i]);
    return later;
}

/* A pointer may be constant or global if the constants are global too. */
static clt_summary **summarize(clt_tree *tree, clt_functions functions) {
    bool moves_tables = false;
    clt_summary **summaries = clt_summarize(tree, functions, &moves_tables);
    if (!moves_tables)
        return summaries;
    clt_move_large_tables(tree, true);
    return clt_summarize(tree, functions, NULL);
}

void clt_infer_spaces(clt_tree *tree, unsigned last_root) {
    clt_move_uses_into_choices(tree, reached_after(tree, last_root));
    const clt_functions functions = reached_after(tree, last_root);
    clt_split_reused_pointers(tree, functions);
    clt_summary **summaries = summarize(tree, functions);
    const instances all = make_instances(tree, functions, summaries);
    clt_settle_records(tree);
    unsigned turn = 0;
    for (size_t i = 0; i < tree->variables.count; i++) {
        clt_variable *variable = tree->variables.items[i];
        if (summaries[variable->entity.number])
            clt_type_variable(tree, variable, summaries[variable->entity.number], ++turn);
    }
    for (size_t i = 0; i < all.count; i++) {
        const instance *copy = &all.items[i];
        choose_spaces(copy);
        clt_type_function(tree, copy->function, copy->summary, copy->callees, ++turn);
    }
}
