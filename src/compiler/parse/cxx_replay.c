/* Passing over tokens that cannot be read yet, and coming back to them. */
#include "compiler/parse/cxx.h"

enum {
    REPLAY_LEVELS = 8, /* of nesting, which take as much stack as one replay */
    MOST_NOTES = 8
};

typedef struct {
    clt_parser *parser;
    void (*read)(clt_parser *parser, void *state);
    void *state;
} replay;

static void run(void *state) {
    const replay *job = state;
    job->read(job->parser, job->state);
}

static void enter(clt_parser *parser, const clt_passage *passage) {
    clt_cxx *cxx = parser->cxx;
    clc_reader *reader = parser->tree->reader;
    cxx->nesting += reader->nesting + REPLAY_LEVELS;
    if (cxx->nesting > CLC_MAX_INSTANCE_NESTING)
        clc_reader_fail(reader, parser->tree->place, CLCUDA_ERROR_LIMIT,
                        "templates and constants need each other to a depth of %zu, which passes "
                        "the limit; a recursion may have no end",
                        cxx->replays);
    cxx->replays++;
    reader->nesting = 0;
    reader->is_probing = passage->is_probe || (reader->is_probing && passage->is_inline);
    parser->next = parser->last = passage->start;
    parser->resume = NULL;
    parser->scope = passage->scope;
    parser->around = (clt_surroundings){passage->routine, passage->horizon,
                                        .is_pattern = passage->scope->kind == CLT_PATTERN_SCOPE};
    cxx->calls_builtin = cxx->has_c_linkage = false;
    if (!passage->is_inline) {
        parser->tree->function = &cxx->outside;
        parser->body = &cxx->no_body;
        parser->targets = (clt_targets){0};
    }
}

bool clt_replay(clt_parser *parser, clt_passage passage,
                void (*read)(clt_parser *parser, void *state), void *state) {
    clt_tree *tree = parser->tree;
    clc_reader *reader = tree->reader;
    clt_cxx *cxx = parser->cxx;
    const struct {
        const clc_token *next, *last, *resume;
        clt_scope *scope;
        clt_surroundings around;
        clt_body *body;
        clt_targets targets;
        clt_function *function;
        clc_place place;
        size_t all_nesting;
        unsigned nesting, errors;
        bool is_probing, calls_builtin, has_c_linkage;
    } was = {parser->next,       parser->last,       parser->resume,    parser->scope,
             parser->around,     parser->body,       parser->targets,   tree->function,
             tree->place,        cxx->nesting,       reader->nesting,   reader->error_count,
             reader->is_probing, cxx->calls_builtin, cxx->has_c_linkage};
    enter(parser, &passage);
    const clcuda_status status = clc_reader_run(reader, run, &(replay){parser, read, state});
    const size_t length = parser->next > passage.start ? (size_t)(parser->next - passage.start) : 1;
    parser->next = was.next;
    parser->last = was.last;
    parser->resume = was.resume;
    parser->scope = was.scope;
    parser->around = was.around;
    parser->body = was.body;
    parser->targets = was.targets;
    tree->function = was.function;
    tree->place = was.place;
    cxx->nesting = was.all_nesting;
    cxx->replays--;
    cxx->calls_builtin = was.calls_builtin;
    cxx->has_c_linkage = was.has_c_linkage;
    reader->nesting = was.nesting;
    reader->is_probing = false;
    const bool has_logged = reader->error_count > was.errors;
    if (has_logged && passage.instance && cxx->replays < MOST_NOTES)
        clc_reader_remark(reader, was.place, CLC_NOTE, "in '%s', which is needed here",
                          passage.instance);
    reader->is_probing = was.is_probing;
    if (status && (has_logged || !passage.is_probe || status != CLCUDA_ERROR_BUILD))
        clc_reader_leave(reader, status);
    clc_reader_charge(reader, was.place, length, 0);
    return !status;
}

/* ---- Skipping ---- */

static void skip_one(clt_parser *parser) {
    if (clc_kind(parser->next) == CLC_TOKEN_END)
        clt_expected(parser, "the end of a declaration");
    const clc_token *token = clt_take(parser);
    if (clc_is(token, "(") || clc_is(token, "{"))
        clt_skip_bracketed(parser);
}

/* Without the types, only the name before a "<" can tell. */
static bool opens_angle(clt_parser *parser) {
    const clc_token *name = parser->last;
    if (!clt_at(parser, "<"))
        return false;
    if (!clt_is_name(name))
        return strstr(clc_spelled(name), "_cast") != NULL;
    if (clc_is(name - 1, "template"))
        return true;
    const bool is_member = clc_has_word(":: . ->", clc_spelled(name - 1));
    const clt_symbol *symbol = is_member ? NULL : clt_look_up(parser, NULL, name->spelling);
    return clt_meaning(parser, name->spelling)->names_template &&
           (!symbol || (symbol->kind != CLT_IS_VALUE && symbol->kind != CLT_IS_FIELD));
}

const clc_token *clt_skip_item(clt_parser *parser) {
    const clc_token *start = parser->next;
    for (size_t angles = 0, squares = 0;; skip_one(parser)) {
        const size_t closed = squares ? 0 : clt_at(parser, ">") + 2U * clt_at(parser, ">>");
        if (closed > angles && parser->around.is_in_angles) {
            parser->around.half_taken = angles ? parser->next : NULL;
            return start;
        }
        if (clc_has_word(") } ;", clc_spelled(parser->next)) ||
            (!squares && (clt_at(parser, "]") || (!angles && clt_at(parser, ",")))))
            return start;
        angles -= closed <= angles ? closed : 0;
        angles += !squares && parser->next > start && opens_angle(parser);
        squares += clt_at(parser, "[");
        squares -= clt_at(parser, "]");
    }
}

const clc_token *clt_skip_default_argument(clt_parser *parser) {
    if (!clt_accept(parser, "="))
        return NULL;
    const bool was_in_angles = parser->around.is_in_angles;
    parser->around.is_in_angles = false;
    const clc_token *start = clt_skip_item(parser);
    parser->around.is_in_angles = was_in_angles;
    return start;
}

void clt_skip_declaration(clt_parser *parser) {
    /* What follows other braces goes on with the declaration: "= {1};", ": x{1}, y{2} {}". */
    do
        skip_one(parser);
    while (!clc_is(parser->last, ";") &&
           (!clc_is(parser->last, "}") || clc_has_word(", { ;", clc_spelled(parser->next))));
}

void clt_skip_statement(clt_parser *parser) {
    clt_descend(parser);
    while (clt_at_label(parser) || clt_at(parser, "case") || clt_at(parser, "default"))
        while (!clc_is(clt_take(parser), ":") && clc_kind(parser->next) != CLC_TOKEN_END) {
        }
    clt_read_attributes(parser, &(clt_attributes){0});
    const bool is_if = clt_at(parser, "if");
    if (clc_has_word("if for while switch", clc_spelled(parser->next))) {
        clt_take(parser);
        clt_accept(parser, "constexpr");
        skip_one(parser);
        clt_skip_statement(parser);
        if (is_if && clt_accept(parser, "else"))
            clt_skip_statement(parser);
    } else if (clt_at(parser, "{")) {
        skip_one(parser);
    } else {
        if (clt_accept(parser, "do"))
            clt_skip_statement(parser);
        while (!clt_accept(parser, ";"))
            skip_one(parser);
    }
    clt_ascend(parser);
}

/* ---- What depends on a template's parameters ---- */

static const clt_symbol *symbol_in(clt_parser *parser, const clc_token *token,
                                   clt_scope_kind kind) {
    if (!clt_is_name(token) || clc_has_word(":: . ->", clc_spelled(token - 1)))
        return NULL;
    const clt_symbol *symbol = clt_look_up(parser, NULL, token->spelling);
    return symbol && symbol->scope->kind == kind ? symbol : NULL;
}

bool clt_mentions(clt_parser *parser, const clc_token *start, clt_scope_kind kind) {
    for (const clc_token *token = start; token < parser->next; token++)
        if (symbol_in(parser, token, kind))
            return true;
    return false;
}

static clt_argument argument_of(const clt_symbol *symbol) {
    return symbol->kind == CLT_IS_TYPE
               ? (clt_argument){.type = symbol->type}
               : (clt_argument){symbol->value->type, true, symbol->value->integer};
}

/* Two declarations may name a parameter differently, so its key stands for its name. */
const clt_type *clt_unknown_since(clt_parser *parser, const clc_token *start) {
    clc_text key = {0};
    clt_arguments mentioned = {0};
    for (const clc_token *token = start; token < parser->next; token++) {
        const clt_symbol *symbol = symbol_in(parser, token, CLT_PATTERN_SCOPE);
        if (symbol)
            CLC_PUSH(parser->tree->reader, mentioned, argument_of(symbol));
    }
    const char *arguments = clt_arguments_key(parser, mentioned);
    for (const clc_token *token = start; token < parser->next; token++)
        clc_text_add(&key, symbol_in(parser, token, CLT_PATTERN_SCOPE) ? "$" : clc_spelled(token));
    clc_text_add(&key, arguments);
    clc_reader *reader = parser->tree->reader;
    return clt_new_placeholder(parser, CLT_UNKNOWN_CLASS, "...",
                               clc_reader_need(reader, clc_text_finish(&key, &reader->arena)))
        ->type;
}

const clt_type *clt_skip_dependent(clt_parser *parser) {
    if (!parser->around.is_pattern)
        return NULL;
    const clc_token *last = parser->last;
    const clc_token *start = clt_skip_item(parser);
    const clt_symbol *alone =
        parser->next == start + 1 ? symbol_in(parser, start, CLT_PATTERN_SCOPE) : NULL;
    if (alone && clt_depends(argument_of(alone).type))
        return argument_of(alone).type;
    if (!alone && clt_mentions(parser, start, CLT_PATTERN_SCOPE))
        return clt_unknown_since(parser, start);
    parser->next = start;
    parser->last = last;
    parser->around.half_taken = NULL;
    return NULL;
}
