#include "archive.h"

static const icd_archive empty = {"\x89"
                                  "clcuda units 1",
                                  sizeof empty, 0, 0};

cl_int icd_archive_add(icd_archive **archive, cl_program_binary_type type, const char *options,
                       const char *text) {
    const icd_archive head = *archive ? **archive : empty;
    const size_t bytes = head.bytes + strlen(options) + 1 + strlen(text) + 1;
    icd_archive *grown = realloc(*archive, bytes);
    if (!grown)
        return CL_OUT_OF_HOST_MEMORY;
    *grown = head;
    stpcpy(stpcpy((char *)grown + head.bytes, options) + 1, text);
    grown->bytes = bytes;
    grown->type = type;
    grown->unit_count++;
    *archive = grown;
    return CL_SUCCESS;
}

cl_int icd_archive_add_all(icd_archive **archive, cl_program_binary_type type,
                           const icd_archive *more) {
    const char *options = more->strings;
    for (uint64_t i = 0; i < more->unit_count; i++) {
        const char *text = icd_next_string(options);
        ICD_TRY(icd_archive_add(archive, type, options, text));
        options = icd_next_string(text);
    }
    return CL_SUCCESS;
}

bool icd_is_archive(const void *binary, size_t bytes) {
    return bytes >= sizeof empty && memcmp(binary, empty.magic, sizeof empty.magic) == 0;
}

cl_int icd_archive_load(const void *binary, size_t bytes, icd_archive **archive) {
    icd_archive head;
    memcpy(&head, binary, sizeof head);
    const char *contents = binary;
    uint64_t strings = 0;
    for (size_t i = sizeof head; i < bytes; i++)
        strings += !contents[i];
    if (head.bytes != bytes || !strings || strings % 2 || strings / 2 != head.unit_count ||
        contents[bytes - 1] ||
        (head.type != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT &&
         head.type != CL_PROGRAM_BINARY_TYPE_LIBRARY))
        return CL_INVALID_BINARY;
    *archive = malloc(bytes);
    if (!*archive)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(*archive, binary, bytes);
    return CL_SUCCESS;
}
