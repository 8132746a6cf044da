#include "compiler/parse/cxx.h"

static void declare_truth(clt_parser *parser, const char *name, bool value) {
    clt_tree *tree = parser->tree;
    clt_bind_value(parser, clc_intern(tree->reader, CLC_TOKEN_NAME, name, strlen(name)),
                   clt_integer(tree, CLT_BOOL, value));
}

static clt_node *read_outer_declaration(clt_parser *parser) {
    if (!parser->cxx)
        clt_refuse_stray_statement(parser);
    return clt_read_declaration(parser);
}

static void read_declarations(clt_parser *parser, const clc_token *end) {
    while (parser->next < end)
        if (!clt_accept(parser, ";"))
            clt_attempt(parser, read_outer_declaration);
}

void clt_parse(clt_tree *tree, const clt_parse_job *job) {
    const clc_tokens *tokens = &job->input->tokens;
    clt_parser parser = {.tree = tree, .job = job, .next = tokens->items, .last = tokens->items};
    const unsigned earlier_errors = tree->reader->error_count;
    tree->unit++;
    tree->is_cuda = job->is_cuda;
    clt_blame(&parser, parser.next);
    /* What the language declares is outside the program's scope, which may declare it anew. */
    parser.scope = parser.language_scope = clt_new_scope(&parser, CLT_NAMESPACE_SCOPE, NULL);
    parser.program_scope = clt_new_scope(&parser, CLT_NAMESPACE_SCOPE, parser.scope);
    if (job->is_cuda) {
        clt_start_cxx(&parser);
    } else {
        declare_truth(&parser, "true", true);
        declare_truth(&parser, "false", false);
    }
    clt_mark_keywords(&parser);

    parser.has_half = true;
    read_declarations(&parser, tokens->items + job->input->predefined_count);
    parser.has_half = job->is_cuda;
    parser.scope = parser.program_scope;
    read_declarations(&parser, tokens->items + tokens->count - 1);
    clt_obey_pragmas(&parser);
    if (job->is_cuda)
        clt_finish_cxx(&parser);
    if (job->is_for_driver && parser.has_long_long)
        CLT_FAIL(tree, "only the driver knows the size of long long");
    if (tree->reader->error_count > earlier_errors)
        clc_reader_leave(tree->reader, CLCUDA_ERROR_BUILD);
    for (size_t i = 0; i < parser.function_names.count; i++)
        parser.function_names.items[i]->function = NULL;
}
