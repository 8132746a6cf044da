/* GNU's inline assembly. Its text is for the target's assembler, and is not read here. */
#include "compiler/parse/parser.h"

typedef struct {
    clt_assembly *assembly;
    clt_nodes operands;
    clc_strings names; /* of each operand, or "" */
    bool owes_colon;   /* the second half of a "::" */
} reading;

static bool accept_colon(clt_parser *parser, reading *state) {
    const bool was_owed = state->owes_colon;
    state->owes_colon = !was_owed && clt_accept(parser, "::");
    return was_owed || state->owes_colon || clt_accept(parser, ":");
}

static void read_operands(clt_parser *parser, reading *state, bool are_outputs) {
    clt_tree *tree = parser->tree;
    if (state->owes_colon || clc_has_word(": :: )", clc_spelled(parser->next)))
        return;
    do {
        const char *name = clt_accept(parser, "[") ? clt_expect_name(parser)->text : "";
        if (*name)
            clt_expect(parser, "]");
        const char *constraint = clt_read_strings(parser)->bytes;
        if (are_outputs != (*constraint == '=' || *constraint == '+'))
            CLT_FAIL(tree, "the constraint of an output, and of no input, starts with '=' or '+'");
        clt_expect(parser, "(");
        clt_node *operand = clt_read_expression(parser);
        if (are_outputs)
            clt_require_writable(parser, operand);
        else
            operand = clt_value_of(parser, operand);
        if (operand->type->kind == CLT_VOID ||
            (are_outputs && (operand->kind == CLT_SWIZZLE || clt_is_loose(tree, operand->type))))
            CLT_FAIL(tree, "this operand of assembly is not supported; use a variable");
        clt_expect(parser, ")");
        CLC_PUSH(tree->reader, state->names, name);
        CLC_PUSH(tree->reader, state->assembly->constraints, constraint);
        CLC_PUSH(tree->reader, state->operands, operand);
    } while (clt_accept(parser, ","));
}

static size_t operand_called(clt_tree *tree, const reading *state, const char *name,
                             size_t length) {
    for (size_t i = 0; i < state->names.count; i++)
        if (strlen(state->names.items[i]) == length && !memcmp(state->names.items[i], name, length))
            return i;
    CLT_FAIL(tree, "the assembly has no operand called '%.*s'", (int)length, name);
}

/* Turns "%[name]" into the operand's number, since NVRTC knows no names. */
static const char *number_operands(clt_tree *tree, const reading *state) {
    const char *at = state->assembly->text;
    clc_text *text = &tree->reader->scratch;
    text->length = 0;
    for (const char *mark; (mark = strchr(at, '%')) != NULL && mark[1];) {
        const char *open = mark + 1 + (clc_is_name_char(mark[1]) && !clc_is_digit(mark[1]));
        const size_t length = *open == '[' ? strcspn(open + 1, "]") : 0;
        const bool is_named = length && open[length + 1];
        clc_text_append(text, at, (size_t)((is_named ? open : mark + 2) - at));
        if (is_named)
            clc_text_format(text, "%zu", operand_called(tree, state, open + 1, length));
        at = is_named ? open + length + 2 : mark + 2;
    }
    clc_text_add(text, at);
    return CLT_FORMAT(tree, "%s",
                      (char *)clc_reader_need(tree->reader, text->failed ? NULL : text->data));
}

clt_node *clt_read_assembly(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_assembly *assembly = CLC_NEW(tree->reader, clt_assembly);
    reading state = {.assembly = assembly};
    clt_take(parser);
    while (clt_qualifier_of(parser->next) == CLT_VOLATILE || clt_at(parser, "inline"))
        assembly->is_volatile |= !clc_is(clt_take(parser), "inline");
    if (clt_accept(parser, "goto"))
        CLT_FAIL(tree, "asm goto is not supported");
    clt_expect(parser, "(");
    assembly->text = clt_read_strings(parser)->bytes;
    assembly->is_basic = !accept_colon(parser, &state);
    if (!assembly->is_basic)
        read_operands(parser, &state, true);
    assembly->output_count = state.operands.count;
    if (accept_colon(parser, &state))
        read_operands(parser, &state, false);
    if (accept_colon(parser, &state) && !clt_at(parser, ")")) {
        do {
            const char *clobber = clt_read_strings(parser)->bytes;
            CLC_PUSH(tree->reader, assembly->clobbers, clobber);
        } while (clt_accept(parser, ","));
    }
    clt_expect(parser, ")");
    if (!assembly->is_basic)
        assembly->text = number_operands(tree, &state);
    clt_node *node =
        clt_new_node(tree, CLT_ASSEMBLY, NULL, state.operands.items, state.operands.count);
    node->assembly = assembly;
    return node;
}
