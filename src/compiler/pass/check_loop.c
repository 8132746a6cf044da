/* A loop that has left its buffer may never end, as all that it reads there is zero, and a kernel
 * only reports as it ends. So loops stop for a work-item that has had very many faults.
 *
 * Two kinds are left alone. Those that count end by themselves, and a further test would change how
 * compilers unroll them, and so what they fuse. Those in which work-items meet must be left by all
 * of them together. */
#include "compiler/pass/check.h"

/* Of a node, with all that it holds or calls. */
enum { USES_MEMORY = 1 << 0, MEETS_OTHERS = 1 << 1 };

static bool meets_others(const clt_builtin *builtin) {
    const char *name = builtin->name ? builtin->name : builtin->symbol;
    return builtin->is_masked ||
           (!clc_starts_with(name, "get_") && (strstr(name, "barrier") || strstr(name, "group") ||
                                               strstr(name, "ballot") || strstr(name, "_warp_")));
}

static unsigned facts_of(const clt_checker *checker, const clt_node *node) {
    if (!node)
        return 0;
    unsigned facts = 0;
    for (size_t i = 0; i < node->count; i++) {
        facts |= facts_of(checker, node->operands[i]);
        if (node->kind == CLT_BUILTIN && node->operands[i]->type->kind == CLT_POINTER)
            facts |= USES_MEMORY;
    }
    switch (node->kind) {
    case CLT_INDEX:
    case CLT_DEREFERENCE: return facts | USES_MEMORY;
    case CLT_CALL:
        return facts | USES_MEMORY |
               (checker->entities[node->function->entity.number].meets_others ? MEETS_OTHERS : 0);
    case CLT_BUILTIN: return facts | (meets_others(node->builtin) ? MEETS_OTHERS : 0);
    case CLT_ASSEMBLY: return facts | MEETS_OTHERS;
    default: return facts;
    }
}

void clt_find_meetings(clt_checker *checker) {
    for (bool has_learnt = true; has_learnt;) {
        has_learnt = false;
        for (size_t i = 0; i < checker->tree->functions.count; i++) {
            const clt_function *function = checker->tree->functions.items[i];
            bool *is_known = &checker->entities[function->entity.number].meets_others;
            if (!*is_known && clt_is_checked(checker, function) &&
                facts_of(checker, function->body) & MEETS_OTHERS)
                has_learnt = *is_known = true;
        }
    }
}

static bool is_nonzero(const clt_node *node) {
    return node->kind == CLT_INTEGER && node->integer;
}

typedef struct {
    const clt_checker *checker;
    const clt_node *loop;
    bool is_by_one; /* any other step could pass the bound unseen */
} counting;

static bool steps(const counting *how, const clt_node *node, const clt_variable *counter) {
    if (!node)
        return false;
    if (clt_is_assignment(node) && node->operands[0]->kind == CLT_VARIABLE &&
        node->operands[0]->variable == counter) {
        const clt_node *step = node->operands[1];
        return how->is_by_one ? step->kind == CLT_INTEGER && step->integer == 1
                              : !(facts_of(how->checker, step) & USES_MEMORY);
    }
    bool found = false;
    for (size_t i = 0; !found && i < node->count; i++)
        found = steps(how, node->operands[i], counter);
    return found;
}

/* An index is no counter here, as the test only sees what is read by it. */
static bool has_counter(const counting *how, const clt_node *value) {
    if (value->kind == CLT_VARIABLE)
        return steps(how, how->loop, value->variable);
    if (value->kind < CLT_INTEGER || value->kind >= CLT_CALL)
        return false;
    bool found = false;
    for (size_t i = 0; !found && i < value->count; i++)
        found = has_counter(how, value->operands[i]);
    return found;
}

static bool counts(const clt_checker *checker, const clt_node *loop, const clt_node *test) {
    test = clt_unconverted(test);
    if (test->kind != CLT_BINARY)
        return has_counter(&(counting){checker, loop, true}, test);
    const clt_node *left = test->operands[0];
    const clt_node *right = test->operands[1];
    if (test->op == CLT_AND)
        return counts(checker, loop, left) || counts(checker, loop, right);
    /* An unsigned "i >= 0" always holds, and so does "i <= n - 1" if n is 0. */
    if ((test->op == CLT_AT_MOST || test->op == CLT_AT_LEAST) &&
        clt_is_unsigned(left->type->kind) && !is_nonzero(left) && !is_nonzero(right))
        return false;
    const bool is_order = test->op >= CLT_LESS && test->op <= CLT_AT_LEAST;
    return has_counter(&(counting){checker, loop, !is_order}, test);
}

clt_node *clt_limit_test(clt_checker *checker, const clt_node *loop, clt_node *test) {
    const clt_node *old = loop->operands[loop->kind == CLT_DO];
    if (facts_of(checker, loop) != USES_MEMORY ||
        (old && (old->kind == CLT_INTEGER ? !old->integer : counts(checker, loop, old))))
        return test;
    checker->has_limited_loop = true;
    clt_node *may_go_on = CLT_SUPPORT(checker, "has_few_faults", clt_state(checker));
    return test ? clt_binary(checker->tree, CLT_AND, test, may_go_on) : may_go_on;
}
