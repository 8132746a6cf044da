/* The device library: the C++ behind OpenCL's builtins, in device/ here.
 *
 * A line "//@ NAMES : SIGNATURES" starts a section, which runs to the next such line and defines
 * cl_x for each x in NAMES, with "NAME" in its text standing for x, and "STEM" for what follows the
 * last underscore of x. A section with no signatures is
 * only for others to use. A program gets the sections that it calls, and those whose cl_ names
 * these mention. builtin.c explains signatures. */
#include "embedded.h"
#include "translator/translator.h"

static const char marker[] = "\n//@ ";

/* Each build searches the whole library, and strchr finds the rare '@' much faster than strstr. */
static const char *find_marker(const char *text) {
    const ptrdiff_t before = strchr(marker, '@') - marker;
    for (const char *at = text; (at = strchr(at, '@')) != NULL; at++)
        if (at - text >= before && clc_starts_with(at - before, marker))
            return at - before;
    return NULL;
}

static void index_library(clt_translator *t) {
    static const char *const files[] = {
        clc_embedded_base_cuh,    clc_embedded_work_cuh,       clc_embedded_math_cuh,
        clc_embedded_integer_cuh, clc_embedded_relational_cuh, clc_embedded_geometric_cuh,
        clc_embedded_convert_cuh, clc_embedded_atomic_cuh,     clc_embedded_image_cuh,
        clc_embedded_lanes_cuh,
    };
    if (t->library_indexed)
        return;
    t->library_indexed = true;
    for (size_t i = 0; i < CLC_COUNT(files); i++) {
        for (const char *at = files[i]; (at = find_marker(at)) != NULL;) {
            const char *section = at += strlen(marker);
            while (clc_is_name_char(*at)) {
                const size_t length = strcspn(at, " \n");
                clc_intern(t->reader, CLC_TOKEN_NAME, at, length)->section = section;
                at += length + (at[length] == ' ');
            }
        }
    }
}

const char *clt_library_signatures(clt_translator *t, const clc_spelling *name) {
    index_library(t);
    const char *colon = name->section ? name->section + strcspn(name->section, ":\n") : NULL;
    return colon && *colon == ':' ? colon + 1 : NULL;
}

static void use(clt_translator *t, clc_spelling *name) {
    if (!name->section || name->in_output)
        return;
    name->in_output = true;
    const char *start = strchr(name->section, '\n') + 1;
    const char *next = find_marker(start - 1);
    const char *end = next ? next + 1 : start + strlen(start);
    for (const char *at = start; (at = strstr(at, "cl_")) != NULL && at < end;) {
        size_t length = 0;
        for (at += 3; clc_is_name_char(at[length]);)
            length++;
        use(t, clc_intern(t->reader, CLC_TOKEN_NAME, at, length));
    }
    const char *stem = strrchr(name->text, '_') ? strrchr(name->text, '_') + 1 : name->text;
    for (const char *at = start; (at += strcspn(at, "NS")) < end; at++) {
        if (!clc_starts_with(at, "NAME") && !clc_starts_with(at, "STEM"))
            continue;
        clc_text_format(&t->library, "%.*s%s", (int)(at - start), start,
                        *at == 'N' ? name->text : stem);
        start = at + strlen("NAME");
    }
    clc_text_append(&t->library, start, (size_t)(end - start));
}

void clt_use(clt_translator *t, const char *name) {
    index_library(t);
    use(t, clc_intern(t->reader, CLC_TOKEN_NAME, name, strlen(name)));
}
