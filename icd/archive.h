/* A compiled object or a library: units of source that wait to be linked. Each has passed the
 * compiler, and has its headers and macros in it. An archive is one block, and its own binary. */
#ifndef CLCUDA_ICD_ARCHIVE_H
#define CLCUDA_ICD_ARCHIVE_H

#include "icd.h"

typedef struct icd_archive {
    char magic[16];
    uint64_t bytes; /* of the whole block */
    uint64_t type;  /* a cl_program_binary_type */
    uint64_t unit_count;
    char strings[]; /* each unit's options and then its text, all ended by a NUL */
} icd_archive;

/* Appends a unit. `*archive` may be NULL at first, and is for free(). */
cl_int icd_archive_add(icd_archive **archive, cl_program_binary_type type, const char *options,
                       const char *text);
cl_int icd_archive_add_all(icd_archive **archive, cl_program_binary_type type,
                           const icd_archive *more);

static inline const char *icd_next_string(const char *string) {
    return string + strlen(string) + 1;
}

bool icd_is_archive(const void *binary, size_t bytes);
/* Copies a binary that is one. CL_INVALID_BINARY if it is cut short or does not add up. */
cl_int icd_archive_load(const void *binary, size_t bytes, icd_archive **archive);

#endif
