#include "compiler/source/reader.h"

#include "base/hash.h"

enum { FIRST_BUCKETS = 1024 };

clcuda_status clc_reader_run(clc_reader *reader, void (*stage)(void *), void *state) {
    jmp_buf escape;
    jmp_buf *const outer = reader->escape;
    const unsigned nesting = reader->nesting;
    reader->escape = &escape;
    if (!setjmp(escape)) {
        stage(state);
        reader->status = CLCUDA_OK;
    }
    reader->escape = outer;
    reader->nesting = nesting;
    return reader->status;
}

bool clc_reader_attempt(clc_reader *reader, void (*part)(void *), void *state) {
    const clcuda_status status = clc_reader_run(reader, part, state);
    if (status != CLCUDA_ERROR_BUILD || reader->error_count >= CLC_MAX_ERRORS)
        clc_reader_check(reader, status);
    return !status;
}

void clc_reader_free(clc_reader *reader) {
    clc_arena_free(&reader->arena);
    clc_text_free(&reader->scratch);
    clc_text_free(&reader->log);
}

void clc_reader_leave(clc_reader *reader, clcuda_status status) {
    reader->status = status;
    longjmp(*reader->escape, 1);
}

void clc_reader_check(clc_reader *reader, clcuda_status status) {
    if (status)
        clc_reader_leave(reader, status);
}

void clc_reader_descend(clc_reader *reader, clc_place place) {
    if (++reader->nesting > CLC_MAX_NESTING)
        clc_reader_fail(reader, place, CLCUDA_ERROR_LIMIT, "nesting is deeper than the limit of %d",
                        CLC_MAX_NESTING);
}

void *clc_reader_need(clc_reader *reader, void *memory) {
    if (!memory)
        clc_reader_leave(reader, CLC_NO_MEMORY());
    return memory;
}

static clc_spelling **bucket(const clc_reader *reader, const char *text, size_t length) {
    return &reader->buckets[clc_hash(text, length) & (reader->bucket_count - 1)];
}

static void grow_table(clc_reader *reader) {
    clc_spelling **old = reader->buckets;
    const size_t old_count = reader->bucket_count;
    const size_t count = old_count ? old_count * 4 : FIRST_BUCKETS;
    reader->buckets =
        clc_reader_need(reader, clc_arena_alloc(&reader->arena, count * sizeof(clc_spelling *)));
    reader->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (clc_spelling *entry = old[i], *next; entry; entry = next) {
            clc_spelling **head = bucket(reader, entry->text, entry->length);
            next = entry->next;
            entry->next = *head;
            *head = entry;
        }
    }
}

clc_spelling *clc_intern(clc_reader *reader, clc_token_kind kind, const char *text, size_t length) {
    if (reader->spelling_count >= reader->bucket_count)
        grow_table(reader);
    clc_spelling **head = bucket(reader, text, length);
    for (clc_spelling *entry = *head; entry; entry = entry->next)
        if (entry->length == length && entry->kind == kind && !memcmp(entry->text, text, length))
            return entry;
    clc_spelling *entry = CLC_NEW(reader, clc_spelling);
    entry->text = clc_reader_need(reader, clc_arena_copy(&reader->arena, text, length));
    entry->length = (uint32_t)length;
    entry->kind = kind;
    entry->next = *head;
    *head = entry;
    reader->spelling_count++;
    return entry;
}

const char *clc_reader_file(clc_reader *reader, clc_place place, const char *name) {
    clc_spelling *entry = clc_intern(reader, CLC_TOKEN_OTHER, name, strlen(name));
    if (!entry->names_file && ++reader->file_name_count > CLC_MAX_FILE_NAMES && place)
        clc_reader_fail(reader, place, CLCUDA_ERROR_LIMIT,
                        "with #line, the source names more files than the limit of %d",
                        CLC_MAX_FILE_NAMES);
    entry->names_file = true;
    return entry->text;
}

void clc_reader_forget_macros(clc_reader *reader) {
    for (size_t i = 0; i < reader->bucket_count; i++) {
        for (clc_spelling *entry = reader->buckets[i]; entry; entry = entry->next) {
            entry->macro = NULL;
            entry->saved = NULL;
            entry->assumed_undefined = false;
        }
    }
}

void clc_reader_charge(clc_reader *reader, clc_place place, size_t tokens, size_t bytes) {
    /* Few tokens can still be much text: a macro may repeat, paste or quote a long one. */
    if (tokens > CLC_MAX_TOKENS - reader->tokens_made ||
        bytes > CLC_MAX_TRANSLATION_BYTES - reader->spelled_bytes)
        clc_reader_fail(
            reader, place, CLCUDA_ERROR_LIMIT,
            "the source and its macro expansions pass the limit of %d tokens or %d bytes",
            CLC_MAX_TOKENS, CLC_MAX_TRANSLATION_BYTES);
    reader->tokens_made += tokens;
    reader->spelled_bytes += bytes;
}

void clc_tokens_add(clc_reader *reader, clc_tokens *list, clc_token token) {
    clc_reader_charge(reader, token.place, 1, token.spelling->length);
    CLC_PUSH(reader, *list, token);
}
