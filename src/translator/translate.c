#include "translator/translate.h"

#include "compiler/source/pasted.h"
#include "translator/translator.h"

typedef struct {
    clt_translator t;
    const clc_translation *job;
    clc_text functions, output;
} state;

static clc_spelling *name(clt_translator *t, const char *text) {
    return clc_intern(t->reader, CLC_TOKEN_NAME, text, strlen(text));
}

/* In a scope outside the program's, so that it may declare these names anew. */
static void predeclare(clt_translator *t) {
    static const struct {
        const char *name;
        clt_kind kind;
    } types[] = {{"size_t", CLT_ULONG},
                 {"uintptr_t", CLT_ULONG},
                 {"ptrdiff_t", CLT_LONG},
                 {"intptr_t", CLT_LONG},
                 {"cl_mem_fence_flags", CLT_UINT}};
    for (size_t i = 0; i < CLC_COUNT(types); i++)
        clt_bind(t, &name(t, types[i].name)->symbol, CLT_IS_TYPE)->value.type =
            clt_basic(types[i].kind);
    clt_bind_value(t, name(t, "true"), clt_integer(t, CLT_BOOL, 1));
    clt_bind_value(t, name(t, "false"), clt_integer(t, CLT_BOOL, 0));
    clt_open_scope(t);
}

static void write_functions(clt_translator *t, clc_text *out) {
    for (size_t i = 0; i < t->functions.count; i++)
        if (t->functions.items[i]->is_reached)
            clc_text_format(out, "%s;\n", t->functions.items[i]->head);
    for (size_t i = 0; i < t->functions.count; i++) {
        const clt_function *function = t->functions.items[i];
        if (!function->is_reached)
            continue;
        clc_text_add(out, "\n");
        clc_text_line_directive(out, function->declared.line,
                                t->reader->files.items[function->declared.file]);
        /* C lets a function end without a value if none is used; in C++ that is undefined. */
        clc_text_format(out, "%s {\n%s%s}\n", function->head, function->body,
                        function->type->of->kind == CLT_VOID ? "" : "    return {};\n");
        if (function->is_kernel)
            clt_write_entry(t, out, function);
    }
}

static void assemble(state *s) {
    clt_translator *t = &s->t;
    clt_check_globals(t);
    clt_mark_reached(t);
    clt_write_records(t);
    write_functions(t, &s->functions);
    const clc_text *parts[] = {&t->library, &t->types, &t->helpers, &t->constants, &s->functions};
    clc_text_add(&s->output, "namespace clcuda {\n");
    for (size_t i = 0; i < CLC_COUNT(parts); i++) {
        clc_text_append(&s->output, parts[i]->data, parts[i]->length);
        s->output.failed |= parts[i]->failed || t->scratch.failed;
    }
    clc_text_add(&s->output, "} // namespace clcuda\n");
    *s->job->text = clc_reader_need(t->reader, clc_text_finish(&s->output, s->job->arena));
}

static void translate(void *argument) {
    state *s = argument;
    clt_translator *t = &s->t;
    clt_mark_keywords(t);
    clt_use(t, "launch");
    predeclare(t);
    while (clc_kind(t->next) != CLC_TOKEN_END)
        if (!clt_accept(t, ";"))
            clt_read_declaration(t);
    for (size_t i = 0; i < t->functions.count; i++)
        if (t->functions.items[i]->is_kernel && t->functions.items[i]->head)
            clt_describe_kernel(t, t->functions.items[i], s->job->arena, s->job->kernels);
    if (!t->signatures_only)
        assemble(s);
    else if (t->has_long_long)
        CLT_FAIL(t, "only the driver knows the size of long long");
}

/* What is declared with such a character fails only where it is used, so all so far is searched. */
static void note_pasted(const clt_translator *t) {
    const clc_tokens *all = &t->input->tokens;
    size_t count = (size_t)((t->resume ? t->resume : t->next) - all->items);
    const clc_token *last = &all->items[count];
    while (count < all->count && all->items[count].line == last->line &&
           all->items[count].file == last->file)
        count++;
    clc_note_pasted(t->reader, all->items, count);
}

clcuda_status clc_translate(clc_reader *reader, const clc_translation *job) {
    const clc_token *first = job->input->tokens.items;
    state s = {.t = {reader, job->input, first, first, job->flags, .signatures_only = !job->text},
               .job = job};
    const clcuda_status status = clc_reader_run(reader, translate, &s);
    if (status == CLCUDA_ERROR_BUILD)
        note_pasted(&s.t);
    clc_text *texts[] = {&s.t.temporaries, &s.t.body,    &s.t.library, &s.t.types, &s.t.helpers,
                         &s.t.constants,   &s.t.scratch, &s.functions, &s.output};
    for (size_t i = 0; i < CLC_COUNT(texts); i++)
        clc_text_free(texts[i]);
    return status;
}
