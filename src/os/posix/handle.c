#include "os/handle.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

clcuda_status clc_handle_for_driver(intptr_t handle, intptr_t *given) {
    *given = fcntl(handle >= 0 && handle <= INT_MAX ? (int)handle : -1, F_DUPFD_CLOEXEC, 0);
    if (*given >= 0)
        return CLCUDA_OK;
    return CLC_FAIL(errno == EBADF ? CLCUDA_ERROR_INVALID_VALUE : CLCUDA_ERROR_LIMIT,
                    "the file descriptor %" PRIdPTR " cannot be used: %s", handle, strerror(errno));
}

void clc_handle_take_back(intptr_t given) {
    close((int)given);
}
