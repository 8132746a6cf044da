/* What a path leads to, whichever way it is spelled. */
#ifndef CLC_IDENTITY_H
#define CLC_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>

/* Some network file systems give many files one number. */
typedef struct clc_file_identity {
    uint64_t volume, number;
    bool is_folder;
} clc_file_identity;

bool clc_identify_path(const char *path, clc_file_identity *identity); /* false: nothing is there */

#endif
