/* Inline assembly in CUDA C. One instruction that device/cuda_ptx.cu has becomes a call. */
#include "compiler/parse/cxx.h"

#include <stdlib.h>

static const char *next_word(clt_tree *tree, const char **at) {
    const char *start = *at + strspn(*at, " \t\n,{");
    *at = start + strcspn(start, " \t\n,;");
    return CLT_FORMAT(tree, "%.*s", (int)(*at - start), start);
}

/* A literal, or an input, which is then gone from the assembly. NULL for anything else. */
static clt_node *take_operand(clt_tree *tree, clt_node *assembly, const char *word) {
    const bool is_input = *word == '%';
    char *end = NULL;
    const uint64_t number = strtoull(word + is_input, &end, 0);
    if (*end || (is_input && (!number || number >= assembly->count)))
        return NULL;
    if (!is_input)
        return clt_integer(tree, CLT_UINT, number);
    clt_node *input = assembly->operands[number];
    assembly->operands[number] = NULL;
    return input;
}

static bool has_only_words(const clt_node *assembly) {
    for (size_t i = 0; i < assembly->count; i++) {
        const clt_kind kind = assembly->operands[i]->type->kind;
        if (kind != CLT_INT && kind != CLT_UINT)
            return false;
    }
    return true;
}

static clt_routines functions_for(clt_parser *parser, const char *instruction) {
    char *name = (char *)CLT_FORMAT(parser->tree, "__clcuda_ptx_%s", instruction);
    for (char *dot; (dot = strchr(name, '.')) != NULL;)
        *dot = '_';
    return clt_overloads_of(parser, parser->language_scope, clt_spell(parser, name));
}

/* NULL if there is no such function. */
static clt_node *as_call(clt_parser *parser, clt_node *assembly) {
    clt_tree *tree = parser->tree;
    const char *at = assembly->assembly->text;
    const char *instruction = next_word(tree, &at);
    if (assembly->assembly->output_count != 1 || !has_only_words(assembly) ||
        strcmp(next_word(tree, &at), "%0") != 0)
        return NULL;
    clt_nodes arguments = {0};
    for (const char *word; *(word = next_word(tree, &at));) {
        const char *name = word + strspn(word, "%");
        if (name > word && !clc_is_digit(*name)) {
            instruction = CLT_FORMAT(tree, "%s.%s", instruction, name);
            continue;
        }
        clt_node *argument = take_operand(tree, assembly, word);
        if (!argument)
            return NULL;
        CLC_PUSH(tree->reader, arguments, argument);
    }
    const clt_routines found = functions_for(parser, instruction);
    bool fits = found.count && found.items[0]->type->parameters.count == arguments.count &&
                !at[strspn(at, " \t\n;}")];
    for (size_t i = 1; i < assembly->count; i++)
        fits &= !assembly->operands[i];
    return fits ? clt_call_routine(parser, found.items[0], NULL, arguments) : NULL;
}

clt_node *clt_read_cxx_assembly(clt_parser *parser) {
    const clc_token *keyword = parser->next;
    clt_node *node = clt_read_assembly(parser);
    /* With no instructions it only holds a compiler back. */
    if (clt_in_library(parser, keyword) || (!*node->assembly->text && !node->count))
        return node;
    clt_blame(parser, keyword);
    clt_node *call = as_call(parser, node);
    if (!call)
        clt_refuse_cxx(parser, "this inline assembly");
    return clt_discard(parser, clt_cxx_assignment(parser, node->operands[0], call));
}
