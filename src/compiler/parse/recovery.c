/* Going on after an error, so that one build reports several, and none that only follows from
 * another. */
#include "compiler/parse/call.h"
#include "compiler/source/pasted.h"
#include "compiler/source/position.h"

typedef struct {
    clt_parser *parser;
    clt_node *(*read)(clt_parser *parser);
    clt_node *result;
} attempt;

static void run(void *state) {
    attempt *job = state;
    job->result = job->read(job->parser);
}

/* What is declared with such a character fails only where it is used, so all so far is searched. */
static void note_pasted(const clt_parser *parser) {
    clc_reader *reader = parser->tree->reader;
    const clc_tokens *all = &parser->job->input->tokens;
    size_t count = (size_t)(parser->next - all->items);
    const char *line = clc_locate(reader, parser->next->place).line_start;
    while (count < all->count && clc_locate(reader, all->items[count].place).line_start == line)
        count++;
    clc_note_pasted(reader, all->items, count);
}

/* Whether these braces hold statements, and not members or initialisers that more must follow. */
static bool opens_body(const clc_token *start, const clc_token *brace) {
    return brace == start || clc_is(start, "namespace") ||
           clc_kind(brace - 1) == CLC_TOKEN_STRING ||
           clc_has_word(") : else const noexcept", clc_spelled(brace - 1));
}

/* Where the statement or declaration at `start` ends, by its brackets alone. */
static const clc_token *find_end(const clc_token *start) {
    size_t braces = 0;
    size_t parentheses = 0;
    bool is_body = false;
    bool is_loop = false;
    for (const clc_token *at = start;; at++) {
        if (clc_kind(at) == CLC_TOKEN_END || (!braces && at > start && clc_is(at, "}")))
            return at;
        if (clc_is(at, "{") && !braces++)
            is_body = opens_body(start, at);
        braces -= braces && clc_is(at, "}");
        if (braces)
            continue;
        is_loop |= clc_is(at, "for");
        parentheses += clc_is(at, "(");
        parentheses -= parentheses && clc_is(at, ")");
        const bool ends = clc_is(at, ";") ? !parentheses || !is_loop
                                          : clc_is(at, "}") && (is_body || at == start);
        if (ends && !clc_has_word("else ; ) ,", clc_spelled(at + 1)))
            return at + 1;
    }
}

static void skip(clt_parser *parser, const clc_token *start) {
    const clc_token *end = start;
    do
        end = find_end(end);
    while (end < parser->next);
    for (const clc_token *at = start; at < end; at++)
        if (clt_is_name(at))
            clt_meaning(parser, at->spelling)->is_suspect = true;
    parser->next = end;
}

clt_node *clt_attempt(clt_parser *parser, clt_node *(*read)(clt_parser *parser)) {
    if (parser->job->wants_only_signatures)
        return read(parser);
    clt_tree *tree = parser->tree;
    const clc_token *start = parser->next;
    clt_scope *scope = parser->scope;
    const clt_surroundings around = parser->around;
    const clt_targets targets = parser->targets;
    clt_function *function = tree->function;
    attempt job = {parser, read, NULL};
    if (clc_reader_attempt(tree->reader, run, &job))
        return job.result;
    if (parser->resume)
        parser->next = parser->resume;
    parser->resume = NULL;
    if (tree->reader->error_count == 1 && !parser->has_recovered)
        note_pasted(parser);
    parser->has_recovered = true;
    parser->scope = scope;
    parser->around = around;
    parser->targets = targets;
    tree->function = function;
    skip(parser, start);
    if (clc_kind(parser->next) == CLC_TOKEN_END)
        clc_reader_leave(tree->reader, CLCUDA_ERROR_BUILD);
    return NULL;
}

static bool at_statement(clt_parser *parser) {
    const clc_token *next = parser->next;
    if (!clt_is_name(next))
        return clc_has_word("} if else for while do switch case break continue return goto",
                            clc_spelled(next));
    const clt_symbol *symbol = clt_symbol_of(parser, next->spelling);
    const bool calls = symbol && symbol->kind == CLT_IS_FUNCTION && clc_is(next + 1, "(") &&
                       !clt_starts_type(parser, next + 2);
    return calls || clc_has_word("= [ . -> ++ -- += -=", clc_spelled(next + 1));
}

void clt_refuse_stray_statement(clt_parser *parser) {
    if (!at_statement(parser))
        return;
    const clc_token *start = parser->next;
    /* All up to the '}' that was to end the function is a part of the mistake. */
    size_t braces = 1;
    const clc_token *at = start;
    for (; braces && clc_kind(at) != CLC_TOKEN_END; at++) {
        braces += clc_is(at, "{");
        braces -= clc_is(at, "}");
    }
    if (!braces)
        parser->next = at;
    CLT_FAIL(clt_blame(parser, start), "'%s' is outside any function%s", clc_spelled(start),
             braces ? "" : "; there is a '}' too many");
}

void clt_refuse_unknown(clt_parser *parser, const clc_token *name, const char *complaint) {
    clt_tree *tree = clt_blame(parser, name);
    const char *text = clc_spelled(name);
    if (clt_meaning(parser, name->spelling)->is_suspect)
        clc_reader_leave(tree->reader, CLCUDA_ERROR_BUILD);
    const clt_symbol *tag = clt_find(parser, name->spelling, CLT_IS_TAG);
    if (tag && tag->type->record)
        CLT_FAIL(tree, "'%s' %s; write '%s'", text, complaint, tag->type->record->shown);
    if (strstr(text, "_pipe") || clc_has_word("pipe reserve_id_t", text))
        CLT_FAIL(tree, "'%s' %s, and pipes are not supported", text, complaint);
    if (clc_starts_with(text, "enqueue_") || clc_starts_with(text, "ndrange_") ||
        clc_has_word("queue_t clk_event_t get_default_queue create_user_event", text))
        CLT_FAIL(tree, "'%s' %s, and device-side enqueue is not supported", text, complaint);
    const bool is_later =
        clc_starts_with(text, "atomic_") || clc_starts_with(text, "memory_") ||
        clc_has_word("generic to_global to_local to_private get_fence", text) ||
        (parser->job->prototype_of(text, 0) && !clt_prototypes_of(parser, name->spelling));
    CLT_FAIL(tree, "'%s' %s%s", text, complaint,
             is_later && parser->tree->version < 200 ? "; it may need -cl-std=CL2.0" : "");
}
