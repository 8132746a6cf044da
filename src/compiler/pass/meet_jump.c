/* Spots, and the jumps of a plain step that lead to them. */
#include "compiler/pass/meet.h"

clt_spot *clt_new_spot(clt_tree *tree) {
    clt_spot *spot = CLC_NEW(tree->reader, clt_spot);
    spot->number = ++tree->numbers_given;
    spot->label.name = CLT_FORMAT(tree, "%u", spot->number);
    return spot;
}

clt_node *clt_jump_to(clt_tree *tree, clt_spot *spot) {
    clt_node *jump = clt_new_node(tree, CLT_GOTO, NULL, NULL, 0);
    jump->label = &spot->label;
    return jump;
}

void clt_refuse_jump_in(clt_tree *tree, const clt_node *jump) {
    CLC_SYNTAX_ERROR(tree->reader, jump,
                     "a %s that leads into a statement, in a function with barriers, warp "
                     "functions or volatile memory, is " CLT_OUTSIDE_SUBSET,
                     jump->kind == CLT_GOTO ? "'goto'" : "'case'");
}

static bool is_label(const clt_node *node, const void *label) {
    return node->kind == CLT_LABEL && node->label == label;
}

typedef struct {
    clt_tree *tree;
    const clt_exits *exits;
    const clt_node *whole;
} redirection;

static clt_node *redirect_goto(const redirection *job, clt_node *jump) {
    for (const clt_named_spot *named = job->exits->labels; named; named = named->next)
        if (named->label == jump->label)
            return clt_jump_to(job->tree, named->spot);
    if (!clt_spot_of(jump) && !clt_holds(job->whole, is_label, jump->label))
        clt_refuse_jump_in(job->tree, jump);
    return jump;
}

static clt_node *redirect_return(const redirection *job, clt_node *value) {
    clt_tree *tree = job->tree;
    clt_node *jump = clt_jump_to(tree, job->exits->on_return);
    if (value && job->exits->result)
        value = clt_assign(tree, job->exits->result->node, value);
    return value ? CLT_NODE(tree, CLT_SEQUENCE, NULL, value, jump) : jump;
}

static clt_node *redirect(const redirection *job, clt_node *node, bool in_loop, bool in_switch) {
    clt_tree *tree = job->tree;
    in_loop |= node->kind == CLT_LOOP || node->kind == CLT_DO;
    in_switch |= node->kind == CLT_SWITCH;
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            node->operands[i] = redirect(job, node->operands[i], in_loop, in_switch);
    if (node->kind == CLT_CASE && !in_switch)
        clt_refuse_jump_in(tree, node);
    tree->place = node->place;
    switch (node->kind) {
    case CLT_BREAK: return in_loop || in_switch ? node : clt_jump_to(tree, job->exits->on_break);
    case CLT_CONTINUE: return in_loop ? node : clt_jump_to(tree, job->exits->on_continue);
    case CLT_GOTO: return redirect_goto(job, node);
    case CLT_RETURN: return redirect_return(job, node->operands[0]);
    default: return node;
    }
}

clt_node *clt_redirect_jumps(clt_tree *tree, const clt_exits *exits, clt_node *statement) {
    return redirect(&(redirection){tree, exits, statement}, statement, false, false);
}
