/* Holds the declarations in the units' PTX against each other. nvJitLink 13.0 links a symbol that
 * is defined twice, or declared with other types, and only prints its complaint. Where it does
 * fail, it names the wrong unit. */
#include "cuda/nvidia.h"

#include "object/object.h"

#include <stdlib.h>
#include <string.h>

typedef enum { DEFINED, WEAK, NEEDED } linkage;

typedef struct {
    const char *symbol;
    /* The sizes of a variable, or of a function's result and parameters. NULL if one is open. */
    const char *shape;
    linkage linkage;
    size_t unit;
} declaration;

typedef struct {
    declaration *items;
    size_t count;
} declarations;

static size_t word_length(const char *at) {
    size_t length = 0;
    while (clc_is_name_char(at[length]) || at[length] == '$')
        length++;
    return length;
}

/* 4 for ".b32", ".u32", ".s32" and ".f32"; 0 for what is no type. */
static size_t type_bytes(const char *directive) {
    return strspn(directive + 1, "busf") == 1 ? strtoul(directive + 2, NULL, 10) / 8 : 0;
}

/* Reads ".func (.param .b32 result) f(.param .b8 x[12])" or ".global .u32 v[2]", and returns where
 * that ends: at a body, a value or a semicolon. */
static const char *read_declaration(clc_arena *arena, const char *at, declaration *result) {
    clc_text shape = {0};
    bool is_open = false;
    size_t bytes = 0;
    for (int depth = 0; !strchr("{=;", *at);) {
        const size_t length = word_length(at + (*at == '.'));
        if (*at == '.') {
            bytes = type_bytes(at) ? type_bytes(at) : bytes;
            at += 1 + length;
        } else if (length && !clc_is_digit(*at)) {
            if (!depth && !result->symbol)
                result->symbol = clc_arena_copy(arena, at, length);
            at += length;
            bytes *= *at == '[' ? strtoul(at + 1, NULL, 10) : 1;
            is_open |= clc_starts_with(at, "[]");
            clc_text_format(&shape, depth ? "%zu," : "[%zu]", bytes);
            bytes = 0;
        } else {
            depth += (*at == '(') - (*at == ')');
            at += length ? length : 1;
        }
    }
    const char *text = clc_text_finish(&shape, arena);
    result->shape = is_open ? NULL : text;
    result->symbol = text ? result->symbol : NULL;
    return at;
}

static clcuda_status read_unit(clc_link_job *job, size_t unit, declarations *all) {
    const char *line = job->objects[unit].code.data;
    for (; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        declaration found = {.unit = unit};
        if (clc_starts_with(line, ".extern "))
            found.linkage = NEEDED;
        else if (clc_starts_with(line, ".weak ") || clc_starts_with(line, ".common "))
            found.linkage = WEAK;
        else if (!clc_starts_with(line, ".visible "))
            continue;
        const char *kind = strchr(line, ' ') + 1;
        const bool is_function = clc_starts_with(kind, ".func") || clc_starts_with(kind, ".entry");
        const char *end = read_declaration(job->arena, kind, &found);
        if (!found.symbol)
            return CLC_NO_MEMORY();
        /* Dynamic shared memory, and a prototype ahead of its definition. */
        if (found.linkage == NEEDED ? clc_starts_with(kind, ".shared") : is_function && *end != '{')
            continue;
        all->items = clc_arena_grow(job->arena, all->items, all->count, sizeof found);
        if (!all->items)
            return CLC_NO_MEMORY();
        all->items[all->count++] = found;
    }
    return CLCUDA_OK;
}

static int compare_declarations(const void *a, const void *b) {
    const declaration *left = a;
    const declaration *right = b;
    const int by_symbol = strcmp(left->symbol, right->symbol);
    if (by_symbol || left->linkage != right->linkage)
        return by_symbol ? by_symbol : (int)left->linkage - (int)right->linkage;
    return (left->unit > right->unit) - (left->unit < right->unit);
}

static const char *readable(clc_link_job *job, const declaration *declared) {
    const char *name = clc_source_name(job->arena, declared->symbol);
    return name && *name ? name : declared->symbol;
}

static void complain(clc_link_job *job, const declaration *about, const char *complaint,
                     const declaration *other) {
    clc_text_format(job->log, "%s: error: '%s' %s%s\n", job->objects[about->unit].name,
                    readable(job, about), complaint, other ? job->objects[other->unit].name : "");
}

/* In C++ a function with other parameters is another symbol. */
static void complain_of_absence(clc_link_job *job, const declarations *all,
                                const declaration *needed) {
    const char *name = readable(job, needed);
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].linkage != NEEDED && strcmp(readable(job, &all->items[i]), name) == 0) {
            complain(job, needed, "is declared with another type or linkage than it has in ",
                     &all->items[i]);
            return;
        }
    }
    complain(job, needed, "is used, and no unit defines it", NULL);
}

static bool comes_from_driver(const char *symbol) {
    return clc_starts_with(symbol, "__") || clc_has_word("vprintf malloc free", symbol);
}

clcuda_status clc_nvidia_check_linkage(clc_link_job *job) {
    declarations all = {0};
    for (size_t unit = 0; unit < job->count; unit++)
        CLC_TRY(read_unit(job, unit, &all));
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_declarations);
    const size_t earlier_log = job->log->length;
    const declaration *first = NULL; /* of this symbol: its definition, if it has one */
    for (size_t i = 0; i < all.count; i++) {
        const declaration *next = &all.items[i];
        if (!first || strcmp(first->symbol, next->symbol) != 0) {
            first = next;
            if (next->linkage == NEEDED && !comes_from_driver(next->symbol))
                complain_of_absence(job, &all, next);
        } else if (next->linkage == DEFINED) {
            complain(job, next, "is defined twice; the first is in ", first);
        } else if (first->shape && next->shape && strcmp(first->shape, next->shape) != 0) {
            complain(job, next, "is declared with another type than it has in ", first);
        }
    }
    if (job->log->failed)
        return CLC_NO_MEMORY();
    return job->log->length == earlier_log ? CLCUDA_OK
                                           : CLC_FAIL(CLCUDA_ERROR_BUILD, "the units do not link");
}
