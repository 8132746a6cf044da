/* Labels, the cases of a switch, and jumps to them. */
#include "compiler/parse/parser.h"

#include <stdlib.h>

bool clt_at_label(const clt_parser *parser) {
    return clt_is_name(parser->next) && clc_is(parser->next + 1, ":");
}

static clt_node *read_label_name(clt_parser *parser, clt_node_kind kind) {
    clt_tree *tree = parser->tree;
    clc_spelling *spelling = clt_expect_name(parser);
    clt_symbol *name = clt_bind_in(parser, parser->body->scope, spelling, CLT_IS_LABEL);
    if (!name->label) {
        name->label = CLC_NEW(tree->reader, clt_label);
        *name->label = (clt_label){.name = spelling->text};
        CLC_PUSH(tree->reader, parser->body->labels, name);
    }
    clt_node *node = clt_new_node(tree, kind, NULL, NULL, 0);
    node->label = name->label;
    return node;
}

clt_node *clt_read_goto(clt_parser *parser) {
    clt_node *jump = read_label_name(parser, CLT_GOTO);
    jump->label->used_at = jump->place;
    return jump;
}

void clt_check_labels(clt_parser *parser) {
    for (size_t i = 0; i < parser->body->labels.count; i++) {
        const clt_symbol *symbol = parser->body->labels.items[i];
        if (!symbol->label->defined_at && !clt_meaning(parser, symbol->name)->is_suspect)
            clc_reader_fail(parser->tree->reader, symbol->label->used_at, CLCUDA_ERROR_BUILD,
                            "this function has no label '%s'", symbol->label->name);
    }
}

static clt_node *read_case_value(clt_parser *parser) {
    const clt_node *value = clt_read_integer_constant(parser, "a case");
    return clt_integer(parser->tree, parser->targets.cases->kind, value->integer);
}

/* In an order that unsigned comparison keeps. */
static uint64_t rank_of(const clt_node *value) {
    return clt_is_unsigned(value->type->kind) ? value->integer : value->integer ^ (uint64_t)1 << 63;
}

static clt_node *read_case(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_switch *cases = parser->targets.cases;
    if (!cases)
        CLT_FAIL(tree, "'%s' is outside a switch", clc_spelled(parser->last));
    if (clc_is(parser->last, "default")) {
        if (cases->has_default)
            CLT_FAIL(tree, "this switch has a default already");
        cases->has_default = true;
        return clt_new_node(tree, CLT_CASE, NULL, NULL, 0);
    }
    clt_node *ends[2] = {read_case_value(parser)};
    ends[1] = clt_accept(parser, "...") ? read_case_value(parser) : NULL;
    if (ends[1] && rank_of(ends[1]) < rank_of(ends[0])) {
        CLT_WARN(tree, "this range is empty");
        return clt_new_node(tree, CLT_SEQUENCE, NULL, NULL, 0);
    }
    clt_node *node = clt_new_node(tree, CLT_CASE, NULL, ends, ends[1] ? 2 : 1);
    CLC_PUSH(tree->reader, cases->cases, node);
    return node;
}

clt_node *clt_accept_label(clt_parser *parser) {
    clt_node *node = NULL;
    if (clt_at_label(parser)) {
        node = read_label_name(parser, CLT_LABEL);
        if (node->label->defined_at)
            CLT_FAIL(parser->tree, "the label '%s' is defined twice", node->label->name);
        node->label->defined_at = node->place;
    } else if (clt_accept(parser, "case") || clt_accept(parser, "default")) {
        node = read_case(parser);
    }
    if (node)
        clt_expect(parser, ":");
    return node;
}

static int compare_cases(const void *first, const void *second) {
    const clt_node *left = *(const clt_node *const *)first;
    const clt_node *right = *(const clt_node *const *)second;
    const uint64_t left_rank = rank_of(left->operands[0]);
    const uint64_t right_rank = rank_of(right->operands[0]);
    if (left_rank == right_rank)
        return (left->place > right->place) - (left->place < right->place);
    return left_rank < right_rank ? -1 : 1;
}

void clt_check_cases(clt_parser *parser, clt_switch *cases) {
    clt_node **items = cases->cases.items;
    if (cases->cases.count > 1)
        qsort(items, cases->cases.count, sizeof(clt_node *), compare_cases);
    for (size_t i = 1; i < cases->cases.count; i++) {
        const clt_node *before = items[i - 1];
        if (rank_of(items[i]->operands[0]) <= rank_of(before->operands[before->count - 1]))
            CLC_SYNTAX_ERROR(parser->tree->reader, items[i],
                             "this switch has another case with this value");
    }
}
