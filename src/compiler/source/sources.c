#include "compiler/source/sources.h"

#include "compiler/source/encoding.h"
#include "compiler/source/source_limits.h"
#include "os/os.h"

#include <string.h>

static clcuda_status decode(clc_sources *sources, const char *name, const void *data, size_t bytes,
                            clc_file *file) {
    file->name = clc_arena_string(&sources->arena, name);
    if (!file->name)
        return CLC_NO_MEMORY();
    return clc_decode_source(&sources->arena, name, data, bytes, &file->text);
}

static clcuda_status decode_string(clc_sources *sources, const char *name, const char *text,
                                   clc_file *file) {
    if (clc_starts_with(text, "\xff\xfe") || clc_starts_with(text, "\xfe\xff"))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "'%s' is UTF-16, which a C string cannot hold; load it with "
                        "clcuda_program_create_from_file or save it as UTF-8",
                        name);
    return decode(sources, name, text, strnlen(text, (size_t)CLC_MAX_SOURCE_BYTES + 1), file);
}

clcuda_status clc_sources_read(clc_sources *sources, const char *path, clc_file *file) {
    clc_text raw = {0};
    clcuda_status status = clc_file_read(path, CLC_MAX_SOURCE_BYTES, &raw);
    if (!status)
        status = decode(sources, path, clc_text_string(&raw), raw.length, file);
    clc_text_free(&raw);
    return status;
}

static clc_file *named(const clc_files *files, const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].name, name) == 0)
            return &files->items[i];
    return NULL;
}

clcuda_status clc_files_add(clc_arena *arena, clc_files *files, clc_file file) {
    if (files->count >= CLC_MAX_FILES)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "'%s' is past the limit of %d headers in one program",
                        file.name, CLC_MAX_FILES);
    clc_file *items = clc_arena_grow(arena, files->items, files->count, sizeof *items);
    if (!items)
        return CLC_NO_MEMORY();
    items[files->count++] = file;
    files->items = items;
    return CLCUDA_OK;
}

clcuda_status clc_sources_set_main(clc_sources *sources, const char *name, const char *text) {
    return decode_string(sources, name, text, &sources->main);
}

clcuda_status clc_sources_read_main(clc_sources *sources, const char *path) {
    return clc_sources_read(sources, path, &sources->main);
}

clcuda_status clc_sources_add_header(clc_sources *sources, const char *name, const char *text) {
    const char *path = clc_path_join(&sources->arena, "", name);
    if (!path)
        return CLC_NO_MEMORY();
    clc_file file = {0};
    CLC_TRY(decode_string(sources, path, text, &file));
    clc_file *earlier = named(&sources->headers, path);
    if (!earlier)
        return clc_files_add(&sources->arena, &sources->headers, file);
    *earlier = file;
    return CLCUDA_OK;
}

clcuda_status clc_sources_add_unit(clc_sources *sources, const char *name, const char *text) {
    if (named(&sources->units, name) || strcmp(sources->main.name, name) == 0)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the program has a unit named '%s' already",
                        name);
    if (sources->units.count >= CLC_MAX_FILES)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "'%s' is past the limit of %d further units", name,
                        CLC_MAX_FILES);
    clc_file file = {0};
    CLC_TRY(text ? decode_string(sources, name, text, &file)
                 : clc_sources_read(sources, name, &file));
    return clc_files_add(&sources->arena, &sources->units, file);
}

static clcuda_status copy_file(clc_arena *arena, clc_file from, clc_file *to) {
    *to = (clc_file){clc_arena_string(arena, from.name), clc_arena_string(arena, from.text)};
    return to->name && to->text ? CLCUDA_OK : CLC_NO_MEMORY();
}

static clcuda_status copy_files(clc_arena *arena, clc_files from, clc_files *to) {
    for (size_t i = 0; i < from.count; i++) {
        clc_file file;
        CLC_TRY(copy_file(arena, from.items[i], &file));
        CLC_TRY(clc_files_add(arena, to, file));
    }
    return CLCUDA_OK;
}

clcuda_status clc_sources_copy(clc_sources *to, const clc_sources *from) {
    clc_arena *arena = &to->arena;
    to->language = from->language;
    CLC_TRY(copy_file(arena, from->main, &to->main));
    CLC_TRY(copy_files(arena, from->units, &to->units));
    CLC_TRY(copy_files(arena, from->headers, &to->headers));
    for (size_t i = 0; i < from->instances.count; i++)
        CLC_TRY(clc_strings_add(arena, &to->instances,
                                clc_arena_string(arena, from->instances.items[i])));
    return CLCUDA_OK;
}
