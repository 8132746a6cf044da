#include "compiler/device/library.h"

#include "base/hash.h"
#include "embedded.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char *const code[] = {
    clc_embedded_base_cuh,       clc_embedded_access_cuh,        clc_embedded_elementary_cuh,
    clc_embedded_relational_cuh, clc_embedded_native_cuh,        clc_embedded_math_cuh,
    clc_embedded_common_cuh,     clc_embedded_convert_cuh,       clc_embedded_vload_cuh,
    clc_embedded_integer_cuh,    clc_embedded_bits_cuh,          clc_embedded_geometric_cuh,
    clc_embedded_half_cuh,       clc_embedded_pixel_cuh,         clc_embedded_texture_cuh,
    clc_embedded_image_cuh,      clc_embedded_atomic_cuh,        clc_embedded_space_cuh,
    clc_embedded_ordered_cuh,    clc_embedded_atomic_object_cuh, clc_embedded_work_cuh,
    clc_embedded_lanes_cuh,      clc_embedded_sub_group_cuh,     clc_embedded_work_group_cuh,
    clc_embedded_clang_cuh,
};

static const char *const prototypes[] = {
    clc_embedded_half_clh,       clc_embedded_elementary_clh, clc_embedded_relational_clh,
    clc_embedded_math_clh,       clc_embedded_native_clh,     clc_embedded_common_clh,
    clc_embedded_integer_clh,    clc_embedded_bits_clh,       clc_embedded_geometric_clh,
    clc_embedded_image_clh,      clc_embedded_atomic_clh,     clc_embedded_atomic_object_clh,
    clc_embedded_work_clh,       clc_embedded_lanes_clh,      clc_embedded_sub_group_clh,
    clc_embedded_work_group_clh, clc_embedded_clang_clh,      clc_embedded_check_clh,
};

enum { BUCKETS = 2048 };

typedef struct entry {
    const char *name;
    size_t length;
    const char *prototype; /* or NULL for a name of the C++ */
    size_t item;
    struct entry *next;
} entry;

typedef struct {
    const char *start, *end;
} item;

typedef struct {
    size_t user, used;
} need;

typedef struct {
    clc_arena arena;
    bool has_failed;
    entry *buckets[BUCKETS];
    item *items;
    need *needs; /* in the order of their users */
    size_t item_count, need_count;
} library_index;

static _Atomic(library_index *) shared_index;

static entry *find_from(entry *candidate, const char *name, size_t length) {
    while (candidate && (candidate->length != length || memcmp(candidate->name, name, length) != 0))
        candidate = candidate->next;
    return candidate;
}

static entry **bucket(library_index *index, const char *name, size_t length) {
    return &index->buckets[clc_hash(name, length) % BUCKETS];
}

static void add_entry(library_index *index, entry added) {
    entry **head = bucket(index, added.name, added.length);
    entry *kept = clc_arena_alloc(&index->arena, sizeof *kept);
    index->has_failed |= !kept;
    if (kept) {
        added.next = *head;
        *kept = added;
        *head = kept;
    }
}

/* ---- Reading C++ ---- */

/* Past one comment, literal, name or other character. */
static const char *skip_token(const char *at) {
    if (clc_is_name_char(*at)) {
        while (clc_is_name_char(*at))
            at++;
        return at;
    }
    if (*at == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (*at != '"' && *at != '\'')
        return at + 1 + (*at == '\\' && at[1]);
    const char quote = *at++;
    while (*at && *at != quote)
        at += 1 + (*at == '\\' && at[1]);
    return at + (*at != '\0');
}

static bool is_library_name(const char *at) {
    return ((at[0] == 'c' && at[1] == 'l') || (at[0] == 'C' && at[1] == 'L')) && at[2] == '_';
}

static const char *end_of_item(const char *at) {
    int braces = 0;
    int conditionals = 0;
    bool is_directive = false;
    char last = '\0';
    for (const char *next; *at; at = next) {
        next = skip_token(at);
        if (*at == '\n') {
            if (!braces && !conditionals && (is_directive || last == ';' || last == '}'))
                return next;
            is_directive = false;
        } else if (*at == '#' && !is_directive) {
            is_directive = true;
            conditionals += clc_starts_with(at, "#if") - clc_starts_with(at, "#endif");
        } else if (*at != ' ' && !(*at == '/' && at[1] == '/')) {
            braces += (*at == '{') - (*at == '}');
            last = *at;
        }
    }
    return at;
}

/* Makes room for one more, unless the index has failed after it. */
static void *grow(library_index *index, void *items, size_t count, size_t item_bytes) {
    void *grown = clc_arena_grow(&index->arena, items, count, item_bytes);
    index->has_failed |= !grown;
    return grown ? grown : items;
}

static void add_item(library_index *index, item text, bool starts_file) {
    const size_t first_need = index->need_count;
    bool is_named = starts_file;
    for (const char *at = text.start, *next; at < text.end && !index->has_failed; at = next) {
        next = skip_token(at);
        if (!is_library_name(at))
            continue;
        const size_t length = (size_t)(next - at);
        const entry *known = find_from(*bucket(index, at, length), at, length);
        if (!known) {
            add_entry(index, (entry){at, length, .item = index->item_count});
            is_named = true;
            continue;
        }
        index->needs = grow(index, index->needs, index->need_count, sizeof(need));
        if (!index->has_failed)
            index->needs[index->need_count++] = (need){index->item_count, known->item};
    }
    if (!is_named) {
        for (size_t i = first_need; i < index->need_count; i++)
            index->needs[i].user--;
        index->items[index->item_count - 1].end = text.end;
        return;
    }
    index->items = grow(index, index->items, index->item_count, sizeof(item));
    if (!index->has_failed)
        index->items[index->item_count++] = text;
}

static void add_code(library_index *index, const char *text) {
    for (const char *at = text; *at && !index->has_failed;) {
        const item next = {at, end_of_item(at)};
        add_item(index, next, at == text);
        at = next.end;
    }
}

/* From the last line up, so that a name's chain is in the file's order. */
static void add_prototypes(library_index *index, const char *text) {
    for (const char *line = text + strlen(text); line > text;) {
        for (line--; line > text && line[-1] != '\n';)
            line--;
        if (!clc_is_name_char(*line))
            continue;
        const char *end = strchr(line, '(');
        const char *name = end;
        while (clc_is_name_char(name[-1]))
            name--;
        add_entry(index, (entry){name, (size_t)(end - name), .prototype = line});
    }
}

clcuda_status clt_library_open(void) {
    if (atomic_load(&shared_index))
        return CLCUDA_OK;
    library_index *index = calloc(1, sizeof *index);
    if (!index)
        return CLC_NO_MEMORY();
    for (size_t i = 0; i < CLC_COUNT(code); i++)
        add_code(index, code[i]);
    for (size_t i = CLC_COUNT(prototypes); i--;)
        add_prototypes(index, prototypes[i]);
    const bool has_failed = index->has_failed;
    if (has_failed ||
        !atomic_compare_exchange_strong(&shared_index, &(library_index *){NULL}, index)) {
        clc_arena_free(&index->arena);
        free(index);
    }
    return has_failed ? CLC_NO_MEMORY() : CLCUDA_OK;
}

const char *clt_library_prototype(const char *name, size_t index) {
    const size_t length = strlen(name);
    const entry *found = find_from(*bucket(atomic_load(&shared_index), name, length), name, length);
    for (; found && index; index--)
        found = find_from(found->next, name, length);
    return found ? found->prototype : NULL;
}

void clt_library_extract(const char *const *users, size_t count, clc_text *out) {
    library_index *index = atomic_load(&shared_index);
    bool *is_needed = calloc(index->item_count, sizeof *is_needed);
    out->failed |= !is_needed;
    if (!is_needed)
        return;
    is_needed[0] = true;
    for (size_t i = 0; i < count; i++) {
        for (const char *at = users[i], *next; *at; at = next) {
            next = skip_token(at);
            const size_t length = (size_t)(next - at);
            const entry *known =
                is_library_name(at) ? find_from(*bucket(index, at, length), at, length) : NULL;
            if (known)
                is_needed[known->item] = true;
        }
    }
    for (size_t i = index->need_count; i--;)
        is_needed[index->needs[i].used] |= is_needed[index->needs[i].user];
    for (size_t i = 0; i < index->item_count; i++)
        if (is_needed[i])
            clc_text_append(out, index->items[i].start,
                            (size_t)(index->items[i].end - index->items[i].start));
    free(is_needed);
}
