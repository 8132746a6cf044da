/* The user's headers go to the compiler in memory, decoded, under made-up names. So they may be in
 * any encoding and any folder, and a saved binary holds all that a rebuild needs. */
#include "compiler/cxx.h"

#include "compiler/predefined.h"
#include "compiler/source/finder.h"
#include "compiler/source/lexer.h"
#include "os/os.h"

typedef struct {
    clc_reader *reader;
    clc_sources *sources;
    clc_unit *unit;
    clc_strings folders; /* the -I folders that are the user's own */
    clc_finder finder;
    clc_files found; /* header i is included as "clcuda_header_i" */
    clc_text text;
    clc_includes foreign;  /* those that are left to the compiler */
    bool computed_include; /* there is an #include MACRO */
    clc_cxx_macros macros;
    size_t macros_noted;   /* in so many of `found` */
    clc_includes computed; /* what such includes may name */
} gatherer;

typedef struct {
    clc_reader *reader;
    const clc_file *file;
    bool found;
} detection;

clc_lexer clc_start_cxx_lexer(clc_reader *reader, const clc_file *file) {
    clc_lexer lexer = clc_lexer_start(reader, file->name, file->text);
    lexer.cxx = true;
    return lexer;
}

static void find_global(void *state) {
    detection *d = state;
    clc_lexer lexer = clc_start_cxx_lexer(d->reader, d->file);
    for (clc_token token = clc_lex(&lexer); !d->found && clc_kind(&token) != CLC_TOKEN_END;
         token = clc_lex(&lexer))
        d->found = clc_is(&token, "__global__");
}

clcuda_status clc_detect_language(clc_reader *reader, const clc_sources *sources,
                                  clcuda_language *language) {
    detection d = {reader, NULL, false};
    for (size_t i = 0; !d.found && i <= sources->units.count; i++) {
        d.file = i ? &sources->units.items[i - 1] : &sources->main;
        const char *extension = strrchr(d.file->name, '.');
        d.found = extension && clc_has_word(".cu .hip", extension);
        if (!d.found && strstr(d.file->text, "__global__"))
            CLC_TRY(clc_reader_run(reader, find_global, &d));
    }
    *language = d.found ? CLCUDA_LANGUAGE_CUDA_CXX : CLCUDA_LANGUAGE_OPENCL_C;
    return CLCUDA_OK;
}

/* A toolkit's headers are many, and include each other through macros. */
static bool is_toolkit_folder(clc_reader *reader, const char *folder) {
    static const char *const signs[] = {"cuda_fp16.h", "cub/version.cuh", "cuda/std/version",
                                        "hip/hip_version.h"};
    for (size_t i = 0; i < CLC_COUNT(signs); i++)
        if (clc_file_exists(CLC_FORMAT(reader, "%s/%s", folder, signs[i])))
            return true;
    return false;
}

/* Moves past the next "#include" and its name, which is NULL if a macro gives it. `before` is the
 * lexer as it stood between the two. False at the end of the file. */
static bool next_include(clc_lexer *lexer, clc_include *include, clc_lexer *before) {
    bool at_line_start = !include->where.spelling;
    bool in_directive = false;
    for (clc_token token = clc_lex(lexer); clc_kind(&token) != CLC_TOKEN_END;
         token = clc_lex(lexer)) {
        if (in_directive && clc_is(&token, "include")) {
            *before = *lexer;
            include->where = token;
            include->name = clc_lex_header_name(lexer, &include->quoted);
            return true;
        }
        in_directive = at_line_start && clc_is(&token, "#");
        at_line_start = clc_kind(&token) == CLC_TOKEN_NEWLINE;
    }
    return false;
}

/* Whether the two have the same text, and so has all that they include. */
static bool is_copy(gatherer *g, clc_header *copy, clc_header *original, unsigned depth) {
    if (!copy || !original || copy->contents != original->contents)
        return copy == original;
    if (copy == original || copy->copies == original || depth == CLC_MAX_INCLUDE_DEPTH)
        return true;
    copy->copies = original; /* assumed for now, since includes may go round in a circle */
    clc_lexer lexer = clc_start_cxx_lexer(g->reader, &copy->file);
    clc_lexer before;
    for (clc_include own = {.includer = copy->file.name}; next_include(&lexer, &own, &before);) {
        clc_include other = own;
        other.includer = original->file.name;
        if (own.name && !is_copy(g, clc_find_header(&g->finder, &own),
                                 clc_find_header(&g->finder, &other), depth + 1)) {
            copy->copies = NULL;
            return false;
        }
    }
    return true;
}

/* Copies of a header that says "#pragma once" are one file, or they would define things twice. */
static size_t header_index(gatherer *g, clc_header *header) {
    clc_header *twin = header->contents->header;
    if (!header->number && twin && strstr(header->file.text, "pragma once")) {
        if (header->same->number)
            header->number = header->same->number;
        else if (is_copy(g, header, twin, 0))
            header->number = twin->number;
    }
    if (!header->number) {
        clc_reader_check(g->reader, clc_files_add(&g->reader->arena, &g->found, header->file));
        header->number = g->found.count;
        header->contents->header = twin ? twin : header;
    }
    return header->number - 1;
}

static bool is_standard(const char *name) {
    return clc_standard_header(name) || clc_has_word("cuda_fp16.h hip/hip_fp16.h", name);
}

static const char *use_standard_header(gatherer *g, const char *name) {
    clc_unit *unit = g->unit;
    clc_strings *names = &unit->outline.standard_headers;
    const char *made_up = CLC_FORMAT(g->reader, CLC_STANDARD_PREFIX "%s", name);
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return made_up;
    clc_reader_check(g->reader,
                     clc_strings_add(&unit->arena, names, clc_arena_string(&unit->arena, name)));
    return made_up;
}

/* What the compiler knows a header as. NULL if it is left to find it. */
static const char *made_up_name(gatherer *g, const clc_include *include) {
    clc_header *header = clc_find_header(&g->finder, include);
    if (header)
        return CLC_FORMAT(g->reader, "clcuda_header_%zu", header_index(g, header));
    if (is_standard(include->name))
        return use_standard_header(g, include->name);
    CLC_PUSH(g->reader, g->foreign, *include);
    return NULL;
}

static const char *rewrite(gatherer *g, clc_file file) {
    clc_text_line_directive(&g->text, 1, file.name);
    clc_lexer lexer = clc_start_cxx_lexer(g->reader, &file);
    clc_lexer before;
    const char *uncopied = file.text;
    for (clc_include include = {.includer = file.name}; next_include(&lexer, &include, &before);) {
        g->computed_include |= !include.name;
        const char *name = include.name ? made_up_name(g, &include) : NULL;
        if (!name)
            continue;
        clc_text_append(&g->text, uncopied, (size_t)(before.at - uncopied));
        for (uint32_t line = before.line; line < lexer.line; line++)
            clc_text_add(&g->text, "\\\n");
        clc_text_format(&g->text, " \"%s\"", name);
        uncopied = lexer.at;
    }
    clc_text_add(&g->text, uncopied);
    return clc_reader_need(g->reader, clc_text_finish(&g->text, &g->unit->arena));
}

static void add_header(gatherer *g, const char *name, const char *text) {
    const clc_file header = {clc_reader_need(g->reader, clc_arena_string(&g->unit->arena, name)),
                             text};
    clc_reader_check(g->reader, clc_files_add(&g->unit->arena, &g->unit->headers, header));
}

static void read_new_headers(gatherer *g, size_t first) {
    for (size_t i = first; i < g->found.count; i++) {
        const clc_file file = g->found.items[i];
        add_header(g, CLC_FORMAT(g->reader, "clcuda_header_%zu", i), rewrite(g, file));
        /* The names in our own must not count as the program's choice of a warp's size. */
        if (clc_is_own_header(&g->finder, &file))
            continue;
        clc_scan_cxx_kernels(g->reader, &file, false, g->unit);
        clc_outline_cxx(g->reader, &file, g->unit);
    }
}

/* ---- #include MACRO, which cannot be rewritten: the compiler asks for the user's own name ---- */

static void add_alias(gatherer *g, const char *name, clc_header *header) {
    const char *text = clc_arena_format(&g->unit->arena, "#include \"clcuda_header_%zu\"\n",
                                        header_index(g, header));
    add_header(g, name, text ? text : clc_reader_need(g->reader, NULL));
}

static void start_computed_includes(gatherer *g, const clc_file *options) {
    clc_unit *unit = g->unit;
    for (size_t i = 0; i < g->sources->headers.count; i++) {
        const char *name = g->sources->headers.items[i].name;
        add_alias(g, name, clc_header_in_memory(&g->finder, name));
    }
    clc_note_cxx_macros(g->reader, options, &g->macros);
    for (size_t i = 0; i <= g->sources->units.count; i++) {
        const clc_file *file = i ? &g->sources->units.items[i - 1] : &g->sources->main;
        clc_note_cxx_macros(g->reader, file, &g->macros);
        const char *beside = clc_reader_need(g->reader, clc_path_folder(&unit->arena, file->name));
        beside = *beside ? beside : ".";
        clc_reader_check(g->reader, clc_strings_add(&unit->arena, &unit->options.folders, beside));
        CLC_PUSH(g->reader, g->folders, beside);
    }
}

/* Adds to `found` whatever the macros of the files so far may name. */
static void find_computed_headers(gatherer *g) {
    for (; g->macros_noted < g->found.count; g->macros_noted++)
        clc_note_cxx_macros(g->reader, &g->found.items[g->macros_noted], &g->macros);
    g->computed = (clc_includes){0};
    if (!clc_list_computed_includes(g->reader, &g->macros, &g->computed)) {
        g->unit->reads_more = true;
        g->computed.count = 0;
    }
    for (size_t i = 0; i < g->computed.count; i++) {
        const clc_include *include = &g->computed.items[i];
        clc_header *header = clc_find_header(&g->finder, include);
        if (header)
            (void)header_index(g, header);
        else if (is_standard(include->name))
            (void)use_standard_header(g, include->name);
    }
}

/* The compiler reads a header from the disk if its name is no plain one, or stands for two. */
static void name_computed_header(gatherer *g, size_t index) {
    const clc_include *include = &g->computed.items[index];
    clc_header *header = clc_find_header(&g->finder, include);
    if (!header || clc_header_in_memory(&g->finder, include->name))
        return;
    for (size_t i = 0; i < g->computed.count; i++) {
        const clc_include *other = &g->computed.items[i];
        if (strcmp(other->name, include->name) != 0)
            continue;
        const bool differs = clc_find_header(&g->finder, other) != header;
        g->unit->reads_more |= differs;
        if (differs || i < index)
            return;
    }
    if (!strchr("/.", *include->name) && !strpbrk(include->name, ":\\") &&
        !strstr(include->name, ".."))
        add_alias(g, include->name, header);
}

static void follow_computed_includes(gatherer *g, const clc_file *options) {
    size_t read = g->found.count;
    start_computed_includes(g, options);
    do {
        read_new_headers(g, read);
        read = g->found.count;
        find_computed_headers(g);
    } while (read < g->found.count);
    for (size_t i = 0; i < g->computed.count; i++)
        name_computed_header(g, i);
    for (size_t i = 0; i < g->foreign.count; i++) /* there are more folders now */
        g->unit->reads_more |= clc_find_header(&g->finder, &g->foreign.items[i]) != NULL;
}

/* ---- Units ---- */

/* Sets the unit's `text` and `likely` to those of this file. */
static void read_unit(gatherer *g, const clc_file *file) {
    clc_text_line_directive(&g->text, 1, "<options>");
    clc_text_add(&g->text, CLC_UNCHECKED_ASSERT);
    clc_text_add(&g->text, g->unit->options.definitions);
    g->unit->text = rewrite(g, *file);
    g->unit->likely = (clc_strings){0};
    clc_scan_cxx_kernels(g->reader, file, true, g->unit);
    clc_outline_cxx(g->reader, file, g->unit);
}

static void gather(void *state) {
    gatherer *g = state;
    clc_unit *unit = g->unit;
    for (size_t i = 0; i < unit->options.folders.count; i++)
        if (!is_toolkit_folder(g->reader, unit->options.folders.items[i]))
            CLC_PUSH(g->reader, g->folders, unit->options.folders.items[i]);
    unit->reads_more |= g->folders.count < unit->options.folders.count;

    g->finder = clc_finder_start(g->reader, g->sources, &g->folders);
    g->finder.is_cxx = true;
    for (size_t i = 0; i < g->sources->units.count; i++) {
        const clc_file *file = &g->sources->units.items[i];
        read_unit(g, file);
        unit->further[unit->further_count++] =
            (clc_further_unit){file->name, unit->text, unit->likely};
    }
    read_unit(g, &g->sources->main);
    read_new_headers(g, 0);
    const clc_file options = {"<options>", unit->options.definitions};
    if (g->computed_include)
        follow_computed_includes(g, &options);
    clc_outline_cxx(g->reader, &options, unit);
    unit->outline.has_foreign_header = g->foreign.count != 0;
    unit->outline.has_computed_include = g->computed_include;
    clc_finish_outline(&unit->outline);
}

clcuda_status clc_prepare_cxx(clc_reader *reader, clc_sources *sources, clc_unit *unit) {
    gatherer g = {.reader = reader, .sources = sources, .unit = unit};
    const clcuda_status status = clc_reader_run(reader, gather, &g);
    clc_text_free(&g.text);
    return status;
}
