/* NVRTC has no statement expressions, so they are printed as lambdas. Nothing can jump out of a
 * lambda: where something does, the statements move ahead of the one that holds them. A node is
 * marked while it is an expression with such a jump inside. */
#include "compiler/pass/passes.h"

/* Each is a level of nesting in the C++. */
enum { MAX_SPLITS = 16 };

static bool jumps_out(const clt_node *node, bool in_loop, bool in_switch) {
    if (!node || node->type)
        return false;
    switch (node->kind) {
    case CLT_RETURN:
    case CLT_GOTO:
    case CLT_LABEL: return true;
    case CLT_BREAK: return !in_loop && !in_switch;
    case CLT_CONTINUE: return !in_loop;
    default: break;
    }
    in_loop |= node->kind == CLT_LOOP || node->kind == CLT_DO;
    for (size_t i = 0; i < node->count; i++)
        if (jumps_out(node->operands[i], in_loop, in_switch || node->kind == CLT_SWITCH))
            return true;
    return false;
}

static clt_node *hoist(clt_tree *tree, clt_node *node, clt_nodes *before);

/* A block that evaluates `value`, into `result` if there is one. */
static clt_node *evaluate(clt_tree *tree, clt_nodes statements, clt_node *value, clt_node *result) {
    if (value) {
        value = hoist(tree, value, &statements);
        value = result ? clt_assign(tree, result, value) : value;
        CLC_PUSH(tree->reader, statements, value);
    }
    return clt_new_node(tree, CLT_BLOCK, NULL, statements.items, statements.count);
}

/* For what decides whether, or in which order, its operands are evaluated. */
static clt_node *as_statement(clt_tree *tree, clt_node *node, clt_node *result, clt_nodes *before) {
    const clt_nodes none = {0};
    if (node->kind == CLT_STATEMENTS || node->kind == CLT_COMMA) {
        clt_nodes statements = {0};
        for (size_t i = 0; i + 1 < node->count; i++) {
            clt_node *statement = hoist(tree, node->operands[i], &statements);
            CLC_PUSH(tree->reader, statements, statement);
        }
        return evaluate(tree, statements, node->operands[node->count - 1], result);
    }
    clt_node *test = hoist(tree, node->operands[0], before);
    if (node->kind == CLT_CHOOSE)
        return CLT_NODE(tree, CLT_IF, NULL, test, evaluate(tree, none, node->operands[1], result),
                        evaluate(tree, none, node->operands[2], result));
    clt_nodes second = {0};
    clt_node *truth =
        clt_convert(tree, hoist(tree, node->operands[1], &second), clt_basic(CLT_BOOL));
    clt_node *asked = evaluate(tree, second, truth, result);
    clt_node *known = evaluate(tree, none, clt_integer(tree, CLT_INT, node->op == CLT_OR), result);
    return node->op == CLT_AND ? CLT_NODE(tree, CLT_IF, NULL, test, asked, known)
                               : CLT_NODE(tree, CLT_IF, NULL, test, known, asked);
}

static bool orders_operands(const clt_node *node) {
    if (node->kind == CLT_STATEMENTS || node->kind == CLT_COMMA)
        return true;
    return (node->kind == CLT_CHOOSE ||
            (node->kind == CLT_BINARY && (node->op == CLT_AND || node->op == CLT_OR))) &&
           node->operands[0]->type->kind != CLT_VECTOR;
}

/* Returns what is left of the expression once `before` has run. */
static clt_node *hoist(clt_tree *tree, clt_node *node, clt_nodes *before) {
    if (!node || !node->is_marked)
        return node;
    node->is_marked = false;
    if (!orders_operands(node)) {
        for (size_t i = 0; i < node->count; i++)
            node->operands[i] = hoist(tree, node->operands[i], before);
        return node;
    }
    clt_node *result =
        node->type->kind == CLT_VOID ? NULL : clt_new_temporary(tree, node->type)->node;
    clt_node *statement = as_statement(tree, node, result, before);
    CLC_PUSH(tree->reader, *before, statement);
    return result ? clt_load(tree, result)
                  : clt_convert(tree, clt_integer(tree, CLT_INT, 0), node->type);
}

/* The operands before `count` are evaluated first of all in `statement`, which may be one of them.
 */
static clt_node *hoist_before(clt_tree *tree, clt_node *statement, size_t count) {
    clt_nodes steps = {0};
    if (statement->type)
        statement = hoist(tree, statement, &steps);
    for (size_t i = 0; i < count; i++)
        statement->operands[i] = hoist(tree, statement->operands[i], &steps);
    if (!steps.count)
        return statement;
    CLC_PUSH(tree->reader, steps, statement);
    return clt_sequence(tree, steps);
}

/* A later test with a jump starts an "if" of its own, in the "else" of those before. */
static clt_node *lower_if(clt_tree *tree, clt_node *node) {
    unsigned splits = 0;
    for (size_t i = (node->count - 2) & ~(size_t)1; i; i -= 2) {
        if (!node->operands[i]->is_marked)
            continue;
        if (++splits > MAX_SPLITS)
            CLT_FAIL(tree, "jumps out of more than %d tests of one 'if' are not supported",
                     MAX_SPLITS);
        clt_node *rest = clt_new_node(tree, CLT_IF, NULL, node->operands + i, node->count - i);
        node->operands[i] = CLT_NODE(tree, CLT_BLOCK, NULL, hoist_before(tree, rest, 1));
        node->count = (uint32_t)i + 1;
    }
    return hoist_before(tree, node, 1);
}

static void lower_statements(clt_tree *tree, clt_node *node, size_t count) {
    for (size_t i = 0; i < count; i++) {
        clt_node *statement = node->operands[i];
        statement->is_marked |= statement->kind == CLT_STATEMENTS; /* which needs no lambda */
        if (statement->is_marked)
            node->operands[i] = hoist_before(tree, statement, 0);
    }
}

static bool has_marked_operand(const clt_node *node) {
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i] && node->operands[i]->is_marked)
            return true;
    return false;
}

clt_node *clt_lower_jumps_out(clt_tree *tree, clt_node *node) {
    switch (node->kind) {
    case CLT_BLOCK:
    case CLT_SEQUENCE: lower_statements(tree, node, node->count); return node;
    case CLT_STATEMENTS:
        lower_statements(tree, node, node->count - 1);
        node->is_marked = has_marked_operand(node);
        for (size_t i = 0; i < node->count; i++)
            node->is_marked |= jumps_out(node->operands[i], false, false);
        return node;
    case CLT_IF: return lower_if(tree, node);
    case CLT_SWITCH: return hoist_before(tree, node, 1);
    case CLT_RETURN:
    case CLT_ASSEMBLY: return hoist_before(tree, node, node->count);
    default: break;
    }
    if (!has_marked_operand(node))
        return node;
    if (!node->type)
        CLT_FAIL(tree, "a jump or a label in the test or the step of a loop is not supported");
    node->is_marked = true;
    return node;
}
