#include "os/identity.h"

#include <sys/stat.h>

bool clc_identify_path(const char *path, clc_file_identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity =
        (clc_file_identity){(uint64_t)status.st_dev, status.st_ino, S_ISDIR(status.st_mode)};
    return true;
}
