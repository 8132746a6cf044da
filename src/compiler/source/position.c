#include "compiler/source/position.h"

typedef struct {
    uint32_t offset, line;
    const char *file;
} renumbering;

/* One reading of a file. */
typedef struct {
    const char *text;
    struct {
        renumbering *items; /* the first gives the file's own name */
        size_t count;
    } names;
    uint32_t *line_starts; /* NULL until somebody asks */
    size_t line_count;
} reading;

/* The places from `first` to the next span's. */
typedef struct clc_span {
    clc_place first;
    clc_place origin;    /* the #include, or the macro's name */
    clc_place outermost; /* the call in a file that led to this expansion; 0 for a file */
    union {
        reading *file;
        struct {
            const char *macro;
            const clc_token *body;
        };
    };
} span;

/* The last of `count` items that starts with a number no larger than `key`. */
static size_t last_up_to(const void *items, size_t count, size_t item_bytes, uint32_t key) {
    size_t low = 0;
    while (count > 1) {
        const size_t half = count / 2;
        const uint32_t *middle = (const void *)((const char *)items + (low + half) * item_bytes);
        low += *middle <= key ? half : 0;
        count -= half;
    }
    return low;
}

static const span *span_of(const clc_reader *reader, clc_place place) {
    const span *spans = reader->spans.items;
    return &spans[last_up_to(spans, reader->spans.count, sizeof *spans, place)];
}

static clc_place add_span(clc_reader *reader, span added, size_t length) {
    if (length >= UINT32_MAX - reader->last_place)
        clc_reader_check(reader, CLC_FAIL(CLCUDA_ERROR_LIMIT,
                                          "the text of all units passes the limit of 4 GiB"));
    added.first = reader->last_place + 1;
    reader->last_place += (uint32_t)length;
    CLC_PUSH(reader, reader->spans, added);
    return added.first;
}

clc_place clc_place_file(clc_reader *reader, const char *name, const char *text,
                         clc_place included_at) {
    reading *file = CLC_NEW(reader, reading);
    file->text = text;
    const renumbering own = {0, 1, clc_reader_file(reader, 0, name)};
    CLC_PUSH(reader, file->names, own);
    return add_span(reader, (span){.origin = included_at, .file = file}, strlen(text) + 1);
}

clc_place clc_place_expansion(clc_reader *reader, const clc_token *name, const clc_tokens *body) {
    if (!body->count)
        return name->place;
    const clc_place outer = span_of(reader, name->place)->outermost;
    const span expansion = {.origin = name->place,
                            .outermost = outer ? outer : name->place,
                            .macro = clc_spelled(name),
                            .body = body->items};
    return add_span(reader, expansion, body->count);
}

void clc_renumber(clc_reader *reader, clc_place place, const char *file, uint32_t line) {
    const span *own = span_of(reader, place);
    const renumbering added = {place - own->first, line, file};
    CLC_PUSH(reader, own->file->names, added);
}

static size_t line_index(clc_reader *reader, reading *file, uint32_t offset) {
    if (!file->line_starts) {
        size_t count = 1;
        for (const char *at = file->text; (at = strchr(at, '\n')) != NULL; at++)
            count++;
        file->line_starts = CLC_NEW_ARRAY(reader, uint32_t, count);
        file->line_count = 1;
        for (const char *at = file->text; (at = strchr(at, '\n')) != NULL;)
            file->line_starts[file->line_count++] = (uint32_t)(++at - file->text);
    }
    return last_up_to(file->line_starts, file->line_count, sizeof *file->line_starts, offset);
}

clc_position clc_locate(clc_reader *reader, clc_place place) {
    const span *own = span_of(reader, place);
    if (own->outermost)
        own = span_of(reader, place = own->outermost);
    reading *file = own->file;
    const uint32_t offset = place - own->first;
    const renumbering *name =
        &file->names.items[last_up_to(file->names.items, file->names.count, sizeof *name, offset)];
    const size_t index = line_index(reader, file, offset);
    return (clc_position){
        .file = name->file,
        .line = name->line + (uint32_t)(index - line_index(reader, file, name->offset)),
        .line_start = file->text + file->line_starts[index],
        .at = file->text + offset,
        .included_at = own->origin,
    };
}

bool clc_unexpand(const clc_reader *reader, clc_place place, clc_expansion_step *step) {
    const span *own = span_of(reader, place);
    if (own->outermost)
        *step = (clc_expansion_step){own->macro, own->body[place - own->first].place, own->origin};
    return own->outermost != 0;
}
