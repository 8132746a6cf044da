#include "compiler/source/reader.h"

#include "base/hash.h"

#include <stdio.h>

enum { FIRST_BUCKETS = 1024, MAX_WARNING_BYTES = 1 << 16 };

clcuda_status clc_reader_run(clc_reader *reader, void (*stage)(void *), void *state) {
    reader->status = CLCUDA_OK;
    reader->nesting = 0;
    if (!setjmp(reader->escape))
        stage(state);
    return reader->status;
}

void clc_reader_free(clc_reader *reader) {
    clc_arena_free(&reader->arena);
    clc_text_free(&reader->scratch);
    clc_text_free(&reader->warnings);
}

static _Noreturn void leave(clc_reader *reader, clcuda_status status) {
    reader->status = status;
    longjmp(reader->escape, 1);
}

void clc_reader_check(clc_reader *reader, clcuda_status status) {
    if (status)
        leave(reader, status);
}

void clc_reader_fail(clc_reader *reader, const clc_token *at, clcuda_status status,
                     const char *format, ...) {
    char message[1024];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    leave(reader,
          CLC_FAIL(status, "%s:%u: error: %s", reader->files.items[at->file], at->line, message));
}

CLC_PRINTF(3, 0)
static void add_warning(clc_reader *reader, const clc_token *at, const char *format, va_list args) {
    if (reader->warnings.length > MAX_WARNING_BYTES)
        return;
    clc_text_format(&reader->warnings, "%s:%u: warning: ", reader->files.items[at->file], at->line);
    clc_text_vformat(&reader->warnings, format, args);
    clc_text_add(&reader->warnings, "\n");
}

void clc_reader_warn(clc_reader *reader, const clc_token *at, const char *format, ...) {
    reader->has_warned = true;
    va_list args;
    va_start(args, format);
    add_warning(reader, at, format, args);
    va_end(args);
}

void clc_reader_advise(clc_reader *reader, const clc_token *at, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_warning(reader, at, format, args);
    va_end(args);
}

void clc_reader_descend(clc_reader *reader, const clc_token *at) {
    if (++reader->nesting > CLC_MAX_NESTING)
        clc_reader_fail(reader, at, CLCUDA_ERROR_LIMIT, "nesting is deeper than the limit of %d",
                        CLC_MAX_NESTING);
}

void *clc_reader_need(clc_reader *reader, void *memory) {
    if (!memory)
        leave(reader, CLC_NO_MEMORY());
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

uint16_t clc_reader_file(clc_reader *reader, const clc_token *at, const char *name) {
    clc_spelling *entry = clc_intern(reader, CLC_TOKEN_OTHER, name, strlen(name));
    if (!entry->file) {
        if (at && reader->files.count >= CLC_MAX_FILE_NAMES)
            clc_reader_fail(reader, at, CLCUDA_ERROR_LIMIT,
                            "with #line, the source names more files than the limit of %d",
                            CLC_MAX_FILE_NAMES);
        CLC_PUSH(reader, reader->files, entry->text);
        entry->file = (uint16_t)reader->files.count;
    }
    return (uint16_t)(entry->file - 1);
}

void clc_reader_charge(clc_reader *reader, const clc_token *at, size_t tokens, size_t bytes) {
    /* Few tokens can still be much text: a macro may repeat, paste or quote a long one. */
    if (tokens > CLC_MAX_TOKENS - reader->tokens_made ||
        bytes > CLC_MAX_TRANSLATION_BYTES - reader->spelled_bytes)
        clc_reader_fail(
            reader, at, CLCUDA_ERROR_LIMIT,
            "the source and its macro expansions pass the limit of %d tokens or %d bytes",
            CLC_MAX_TOKENS, CLC_MAX_TRANSLATION_BYTES);
    reader->tokens_made += tokens;
    reader->spelled_bytes += bytes;
}

void clc_tokens_add(clc_reader *reader, clc_tokens *list, clc_token token) {
    clc_reader_charge(reader, &token, 1, token.spelling->length);
    CLC_PUSH(reader, *list, token);
}
