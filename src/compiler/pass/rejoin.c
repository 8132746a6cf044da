/* From sm_70 on, lanes do not wait for each other after a loop that may wait on memory, so a
 * sub-group function that follows would find only some of them active. In what a kernel with such a
 * function reaches, each statement around such a loop ends by joining the lanes that began it. */
#include "compiler/pass/passes.h"

/* Of a node or a function, with all that it holds or calls. */
enum {
    IS_MASKED = 1 << 0,
    WATCHES_MEMORY = 1 << 1,
    MAY_WAIT = 1 << 2,
    /* A jump may enter these, and C++ lets none pass the start of a guard. */
    HAS_LABEL = 1 << 3,
    HAS_CASE = 1 << 4,
    MUST_REJOIN = 1 << 5, /* of a function */
};

typedef struct {
    clt_tree *tree;
    unsigned *of_function; /* by its number */
    unsigned inherited;    /* by what the current function calls */
    bool has_learnt, adds_guards;
} survey;

static void learn(survey *state, const clt_function *function, unsigned facts) {
    unsigned *known = &state->of_function[function->entity.number];
    state->has_learnt |= (facts & ~*known) != 0;
    *known |= facts;
}

static unsigned facts_of_builtin(const clt_builtin *builtin, const clt_type *result) {
    const char *name = builtin->name ? builtin->name : builtin->symbol;
    if (clc_starts_with(name, "atom")) /* on floating types, the library may loop */
        return result && clt_is_floating(result->kind) ? WATCHES_MEMORY | MAY_WAIT : WATCHES_MEMORY;
    if (strstr(name, "mem_fence") || strstr(name, "volatile"))
        return WATCHES_MEMORY;
    return builtin->is_masked ? IS_MASKED : 0;
}

static clt_node *guarded(clt_tree *tree, clt_node *statement) {
    tree->place = statement->place;
    return CLT_NODE(tree, CLT_BLOCK, NULL,
                    clt_library_call(tree, (clt_builtin){.symbol = "CL_REJOIN_AT_END"},
                                     clt_basic(CLT_VOID), NULL, 0),
                    statement);
}

/* A "continue" leaves a loop's body. A sequence may declare what later statements use. */
static bool takes_guard(const clt_node *parent, size_t index) {
    const clt_node_kind kind = parent->operands[index]->kind;
    switch (parent->kind) {
    case CLT_LOOP:
    case CLT_DO: return kind == CLT_BLOCK;
    case CLT_STATEMENTS: return kind != CLT_SEQUENCE && index + 1 < parent->count;
    case CLT_BLOCK:
    case CLT_SEQUENCE: return kind != CLT_SEQUENCE && kind != CLT_BLOCK;
    default: return false;
    }
}

static unsigned visit(survey *state, clt_node *node) {
    unsigned facts = node->type && (node->type->qualifiers & CLT_VOLATILE) ? WATCHES_MEMORY : 0;
    for (size_t i = 0; i < node->count; i++) {
        const unsigned inner = node->operands[i] ? visit(state, node->operands[i]) : 0;
        if (state->adds_guards && (inner & (MAY_WAIT | HAS_LABEL | HAS_CASE)) == MAY_WAIT &&
            takes_guard(node, i))
            node->operands[i] = guarded(state->tree, node->operands[i]);
        facts |= inner;
    }
    switch (node->kind) {
    case CLT_BUILTIN: return facts | facts_of_builtin(node->builtin, node->type);
    case CLT_ASSEMBLY: return facts | WATCHES_MEMORY;
    case CLT_CALL:
        learn(state, node->function, state->inherited);
        return facts | (state->of_function[node->function->entity.number] & ~(unsigned)MUST_REJOIN);
    case CLT_LOOP:
    case CLT_DO: return facts & WATCHES_MEMORY ? facts | MAY_WAIT : facts;
    case CLT_LABEL: return HAS_LABEL;
    case CLT_CASE: return HAS_CASE;
    case CLT_SWITCH: return facts & ~(unsigned)HAS_CASE;
    default: return facts;
    }
}

static unsigned visit_function(survey *state, clt_function *function) {
    state->inherited = state->of_function[function->entity.number] & MUST_REJOIN;
    unsigned facts = visit(state, function->body);
    if (facts & HAS_LABEL && facts & WATCHES_MEMORY) /* a "goto" may make a loop */
        facts |= MAY_WAIT;
    if (function->is_kernel && facts & IS_MASKED)
        facts |= MUST_REJOIN;
    learn(state, function, facts & ~(unsigned)HAS_LABEL);
    return facts;
}

void clt_rejoin_lanes(clt_tree *tree) {
    survey state = {tree,
                    .of_function = CLC_NEW_ARRAY(tree->reader, unsigned, tree->numbers_given + 1)};
    unsigned found = 0;
    do {
        state.has_learnt = false;
        for (size_t i = 0; i < tree->functions.count; i++)
            if (tree->functions.items[i]->entity.is_reached)
                found |= visit_function(&state, tree->functions.items[i]);
    } while (state.has_learnt && found & IS_MASKED);
    state.adds_guards = true;
    for (size_t i = 0; i < tree->functions.count; i++) {
        clt_function *function = tree->functions.items[i];
        /* Lanes that leave a kernel early must end, or its barriers would wait for them. */
        if (state.of_function[function->entity.number] & MUST_REJOIN &&
            visit_function(&state, function) & MAY_WAIT && !function->is_kernel)
            function->body = guarded(tree, function->body);
    }
}
