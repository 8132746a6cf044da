/* The preprocessor's conditionals, and whether an OpenCL driver may decide them otherwise. */
#include "compiler/source/condition.h"
#include "compiler/source/preprocessor.h"

static bool is_defined(clc_preprocessor *p, const clc_token *name) {
    clc_spelling *spelling = name->spelling;
    const char *text = spelling->text;
    const bool reserved = (text[0] == '_' && !clc_starts_with(text, "__CLCUDA")) ||
                          clc_starts_with(text, "CL_") || clc_starts_with(text, "FP_FAST");
    if (!spelling->macro && reserved && !spelling->assumed_undefined &&
        !clc_has_word("__cplusplus __CUDACC__ __CUDA_ARCH__ __HIPCC__", text)) {
        spelling->assumed_undefined = true;
        p->assumptions++;
        CLC_PUSH(p->reader, p->result->taken_for_undefined, text);
    }
    return spelling->macro != NULL;
}

static bool evaluate(clc_preprocessor *p, const clc_token *directive, const clc_tokens *line) {
    if (clc_is(directive, "ifdef") || clc_is(directive, "ifndef")) {
        if (!line->count || clc_kind(line->items) != CLC_TOKEN_NAME)
            CLC_SYNTAX_ERROR(p->reader, directive, "#%s needs a name", clc_spelled(directive));
        return is_defined(p, line->items) == clc_is(directive, "ifdef");
    }
    clc_tokens terms = clc_expand_all(&p->expander, line, true);
    size_t kept = 0;
    for (size_t i = 0; i < terms.count; i++) {
        clc_token term = terms.items[i];
        if (clc_is(&term, "defined")) {
            const size_t bracketed = i + 1 < terms.count && clc_is(&terms.items[i + 1], "(");
            const size_t name = i + 1 + bracketed;
            i = name + bracketed;
            if (i >= terms.count || clc_kind(&terms.items[name]) != CLC_TOKEN_NAME ||
                (bracketed && !clc_is(&terms.items[i], ")")))
                CLC_SYNTAX_ERROR(p->reader, directive, "'defined' needs a name");
            const char *value = is_defined(p, &terms.items[name]) ? "1" : "0";
            term.spelling = clc_intern(p->reader, CLC_TOKEN_NUMBER, value, 1);
        } else if (clc_is(&term, "__has_include") && i + 1 < terms.count &&
                   clc_is(&terms.items[i + 1], "(")) {
            const size_t keyword = i;
            i = clc_test_expanded_include(p, &terms, keyword);
            term = terms.items[keyword];
        } else if (clc_kind(&term) == CLC_TOKEN_NAME) {
            is_defined(p, &term);
            const unsigned value = p->job->value_of ? p->job->value_of(clc_spelled(&term)) : 0;
            if (value) {
                const char *digits = CLC_FORMAT(p->reader, "%u", value);
                term.spelling = clc_intern(p->reader, CLC_TOKEN_NUMBER, digits, strlen(digits));
            }
        }
        terms.items[kept++] = term;
    }
    terms.count = kept;
    return clc_evaluate_condition(p->reader, directive, &terms);
}

/* `is_live` if the condition will be evaluated, by us or by a driver. */
static clc_tokens read_condition(clc_preprocessor *p, bool is_live) {
    clc_lexer *lexer = &clc_current_file(p)->lexer;
    clc_tokens line = {0};
    for (clc_token token = clc_lex(lexer); clc_kind(&token) > CLC_TOKEN_NEWLINE;
         token = clc_lex(lexer))
        clc_tokens_add(p->reader, &line,
                       is_live && clc_is(&token, "__has_include") ? clc_test_include(p, token)
                                                                  : token);
    return p->directive_line = line;
}

/* The X of "#ifndef X", "#if !defined X" or "#if !defined(X)"; otherwise NULL. */
static clc_spelling *wanted_undefined(const clc_token *directive, const clc_tokens *line) {
    const clc_token *words = line->items;
    if (clc_is(directive, "ifndef"))
        return line->count ? words->spelling : NULL;
    if (!clc_is(directive, "if") || line->count < 3 || !clc_is(words, "!") ||
        !clc_is(words + 1, "defined"))
        return NULL;
    return line->count == 3                             ? words[2].spelling
           : line->count == 5 && clc_is(words + 2, "(") ? words[3].spelling
                                                        : NULL;
}

static bool driver_may_differ(const clc_preprocessor *p) {
    return p->job->spliced && p->assumptions;
}

void clc_open_conditional(clc_preprocessor *p, const clc_token *directive) {
    if (p->conditional_count == CLC_MAX_NESTING)
        clc_reader_fail(p->reader, directive->place, CLCUDA_ERROR_LIMIT,
                        "conditionals nest deeper than the limit of %d", CLC_MAX_NESTING);
    const bool outer = clc_is_active(p);
    const clc_tokens line = read_condition(p, outer || driver_may_differ(p));
    const bool value = outer && evaluate(p, directive, &line);
    clc_open_file *file = clc_current_file(p);
    const bool is_first =
        file->outer_pieces == 1 && p->conditional_count == file->outer_conditionals;
    if (is_first)
        file->guard = wanted_undefined(directive, &line);
    /* If a driver skips a guarded file, it has read it before. */
    const bool is_certain =
        clc_is_certain(p) && (!driver_may_differ(p) || (is_first && file->header && file->guard));
    p->conditionals[p->conditional_count++] =
        (clc_conditional){*directive, value, value || !outer, false, is_certain};
}

void clc_continue_conditional(clc_preprocessor *p, const clc_token *directive) {
    if (p->conditional_count == clc_current_file(p)->outer_conditionals)
        CLC_SYNTAX_ERROR(p->reader, directive, "#%s without #if", clc_spelled(directive));
    clc_conditional *top = &p->conditionals[p->conditional_count - 1];
    const clc_tokens line = read_condition(p, !top->taken || driver_may_differ(p));
    if (clc_is(directive, "endif")) {
        p->conditional_count--;
    } else {
        if (top->seen_else)
            CLC_SYNTAX_ERROR(p->reader, directive, "#%s after #else", clc_spelled(directive));
        top->seen_else = clc_is(directive, "else");
        top->active = !top->taken && (top->seen_else || evaluate(p, directive, &line));
        top->taken |= top->active;
        top->is_certain &= !driver_may_differ(p);
        clc_open_file *file = clc_current_file(p);
        file->outer_pieces += p->conditional_count == file->outer_conditionals + 1;
    }
    if (p->assumptions) { /* the driver may have skipped a spliced file with its #line */
        clc_splice_until(p, clc_current_file(p)->lexer.at, clc_current_file(p)->lexer.at);
        clc_splice_position(p);
    }
}

/* No driver's macro ends like the name of a file. */
static bool is_named_for_a_file(const char *name) {
    size_t end = strlen(name);
    while (end && name[end - 1] == '_')
        end--;
    size_t start = end;
    while (start && name[start - 1] != '_')
        start--;
    static const char *const endings[] = {"H", "HPP", "CL", "CLH", "INC", "INCLUDED", "GUARD"};
    for (size_t i = 0; i < CLC_COUNT(endings); i++)
        if (strlen(endings[i]) == end - start && clc_starts_with(name + start, endings[i]))
            return true;
    return false;
}

/* Many include guards have reserved names. Any other definition may be a fallback that a driver,
 * having the macro, never reads. */
void clc_note_definition(clc_preprocessor *p, const clc_tokens *line) {
    clc_spelling *name = line->items->spelling;
    clc_open_file *file = clc_current_file(p);
    if (!name->assumed_undefined)
        return;
    if (!is_named_for_a_file(name->text)) {
        if (name != file->guard || line->count > 1)
            return;
        file->trusts_guard = true;
    }
    name->assumed_undefined = false;
    p->assumptions--;
}
