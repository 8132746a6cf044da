#include "os/os.h"

#include <stdlib.h>
#include <unistd.h>

size_t clc_usable_cores(void) {
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (size_t)cores : 1;
}

void clc_before_exit(clc_exit_hook *hook) {
    static clc_mutex lock = CLC_MUTEX_INIT; /* guards every hook */
    clc_lock(&lock);
    if (!hook->is_registered)
        hook->is_registered = atexit(hook->run) == 0;
    clc_unlock(&lock);
}
