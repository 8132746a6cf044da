#include "compiler/source/finder.h"

#include "base/hash.h"
#include "compiler/source/library_headers.h"
#include "os/os.h"

/* The reader's table of spellings maps keys to headers. A key starts with one of these. */
typedef enum {
    IN_MEMORY = 1,
    ON_DISK,
    BUILT_IN,
    SHORT_PATH,
    CONTENTS,
    IDENTITY,
    QUOTED,
    ANGLED
} key_kind;

static clc_spelling *key_of(clc_reader *reader, key_kind kind, const void *first, size_t bytes,
                            const char *second) {
    clc_text *key = &reader->scratch;
    key->length = 0;
    clc_text_append(key, &(char){(char)kind}, 1);
    clc_text_append(key, first, bytes);
    clc_text_append(key, "", 1);
    clc_text_add(key, second);
    clc_reader_need(reader, key->failed ? NULL : key->data);
    return clc_intern(reader, CLC_TOKEN_OTHER, key->data, key->length);
}

static clc_header **slot(clc_reader *reader, key_kind kind, const char *path) {
    return &key_of(reader, kind, "", 0, path)->header;
}

static clc_header *new_header(clc_reader *reader, clc_file file) {
    clc_header *header = CLC_NEW(reader, clc_header);
    *header = (clc_header){.file = file, .bytes = strlen(file.text), .same = header};
    const clc_digest digest = clc_hash_wide(file.text, header->bytes);
    header->contents = key_of(reader, CONTENTS, &digest, sizeof digest, "");
    return header;
}

/* "a/../b" becomes "b". Names in memory have no root to climb from, so there "../../b" does too. */
static const char *shorten(clc_reader *reader, const char *path, bool in_memory) {
    char *result = clc_reader_need(reader, clc_arena_string(&reader->arena, path));
    char *end = result;
    for (const char *part = path; *part;) {
        const size_t length = strcspn(part, "/") + (strchr(part, '/') != NULL);
        char *last = end - (end > result);
        while (last > result && last[-1] != '/')
            last--;
        const bool is_above = !in_memory && (clc_starts_with(last, "../") || *last == '/');
        if (end > result && !is_above && clc_starts_with(part, "../"))
            end = last;
        else
            end = (char *)memcpy(end, part, length) + length;
        part += length;
    }
    *end = '\0';
    return result;
}

clc_finder clc_finder_start(clc_reader *reader, clc_sources *sources, const clc_strings *folders) {
    for (size_t i = sources->headers.count; i--;) {
        const clc_file file = sources->headers.items[i];
        *slot(reader, IN_MEMORY, file.name) = new_header(reader, file);
    }
    if (!sources->sealed)
        sources->included = (clc_files){0};
    clc_header *header = NULL;
    for (size_t i = 0; i < sources->included.count; i++) {
        const clc_file file = sources->included.items[i];
        if (!*file.name) {
            const clc_header *target = *slot(reader, ON_DISK, file.text);
            if (header && target && target->contents == header->contents)
                header->same = target->same;
            continue;
        }
        header = new_header(reader, file);
        clc_header **first = slot(reader, SHORT_PATH, shorten(reader, file.name, false));
        *first = *first ? *first : header;
        *slot(reader, ON_DISK, file.name) =
            (*first)->contents == header->contents ? *first : header;
    }
    return (clc_finder){.reader = reader, .sources = sources, .folders = folders};
}

static const char *path_of(clc_reader *reader, const char *folder, const clc_include *include) {
    const char *path =
        clc_reader_need(reader, clc_path_join(&reader->arena, folder, include->name));
    clc_reader_charge(reader, include->where.place, 0, strlen(path));
    return path;
}

static clc_header *find_in_memory(clc_reader *reader, const char *folder,
                                  const clc_include *include) {
    const char *path = path_of(reader, folder, include);
    clc_header *header = *slot(reader, IN_MEMORY, path);
    return header ? header : *slot(reader, IN_MEMORY, shorten(reader, path, true));
}

static clc_header *read_header(clc_finder *finder, const char *path, clc_file_identity identity) {
    clc_reader *reader = finder->reader;
    clc_sources *sources = finder->sources;
    clc_file file = {0};
    clc_reader_check(reader, clc_sources_read(sources, path, &file));
    clc_header *header = new_header(reader, file);
    finder->bytes_read += header->bytes;
    if (finder->bytes_read > CLC_MAX_SOURCE_BYTES)
        clc_reader_check(reader, CLC_FAIL(CLCUDA_ERROR_LIMIT,
                                          "with '%s', the headers pass the limit of %d bytes", path,
                                          CLC_MAX_SOURCE_BYTES));
    clc_reader_check(reader, clc_files_add(&sources->arena, &sources->included, file));
    const uint64_t key[] = {identity.volume, identity.number, (uintptr_t)header->contents};
    clc_header **first = &key_of(reader, IDENTITY, key, sizeof key, "")->header;
    header->same = *first = *first ? *first : header;
    header->identity = identity;
    if (header->same != header)
        clc_reader_check(reader, clc_files_add(&sources->arena, &sources->included,
                                               (clc_file){"", header->same->file.name}));
    return header;
}

static clc_header *find_on_disk(clc_finder *finder, const char *folder,
                                const clc_include *include) {
    clc_reader *reader = finder->reader;
    const char *path = path_of(reader, folder, include);
    clc_header **exact = slot(reader, ON_DISK, path);
    if (*exact)
        return *exact;
    clc_header **alike = slot(reader, SHORT_PATH, shorten(reader, path, false));
    if (finder->sources->sealed)
        return *alike;
    clc_file_identity identity;
    if (!clc_identify_path(path, &identity) || identity.is_folder)
        return NULL;
    /* After a link to a folder, ".." leads elsewhere. */
    const bool is_known = *alike && (*alike)->identity.volume == identity.volume &&
                          (*alike)->identity.number == identity.number;
    *exact = is_known ? *alike : read_header(finder, path, identity);
    *alike = *alike ? *alike : *exact;
    return *exact;
}

static clc_header *find_own(clc_finder *finder, const char *name) {
    clc_reader *reader = finder->reader;
    clc_header **known = slot(reader, BUILT_IN, name);
    if (*known)
        return *known;
    const char *text = clc_library_header(reader, name, finder->is_cxx);
    if (!text && finder->own)
        text = finder->own->text_of(reader, name);
    if (!text)
        return NULL;
    /* Several names may stand for one file. */
    clc_header *header = *known =
        new_header(reader, (clc_file){CLC_FORMAT(reader, "%s", name), text});
    clc_header **first = &key_of(reader, BUILT_IN, &header->contents, sizeof(void *), "")->header;
    header->same = *first = *first ? *first : header;
    return header;
}

static clc_header *search(clc_finder *finder, const clc_include *include) {
    clc_reader *reader = finder->reader;
    const char *beside =
        clc_reader_need(reader, clc_path_folder(&reader->arena, include->includer));
    clc_header *found = include->quoted ? find_in_memory(reader, beside, include) : NULL;
    if (!found)
        found = find_in_memory(reader, "", include);
    if (!found && include->quoted)
        found = find_on_disk(finder, beside, include);
    if (!found && finder->own && finder->own->comes_before_folders(include->name))
        found = find_own(finder, include->name);
    for (size_t i = 0; !found && i < finder->folders->count; i++)
        found = find_on_disk(finder, finder->folders->items[i], include);
    return found ? found
                 : find_own(finder, clc_library_header_meant(finder->sources, include->name));
}

clc_header *clc_find_header(clc_finder *finder, const clc_include *include) {
    /* The files of one folder get the same answers. */
    size_t folder = include->quoted ? strlen(include->includer) : 0;
    while (folder && !strchr("/\\", include->includer[folder - 1]))
        folder--;
    clc_spelling *question = key_of(finder->reader, include->quoted ? QUOTED : ANGLED,
                                    include->includer, folder, include->name);
    /* What that header brings depends on the files that have been read. */
    if (!question->header || strcmp(include->name, CLC_COLLECTIVES_HEADER) == 0)
        question->header = search(finder, include);
    return question->header;
}

clc_header *clc_header_in_memory(clc_finder *finder, const char *name) {
    return *slot(finder->reader, IN_MEMORY, name);
}

bool clc_is_own_header(clc_finder *finder, const clc_file *file) {
    const clc_header *own = *slot(finder->reader, BUILT_IN, file->name);
    return own && own->file.text == file->text;
}
