#include "command.h"

#include <inttypes.h>
#include <stdlib.h>

static int run(int count, char **args) {
    if (count != 1 || (strcmp(args[0], "info") != 0 && strcmp(args[0], "clear") != 0))
        return usage_error(&cache_command, "say info or clear", "");
    clcuda_cache_info info;
    if (clcuda_cache_get_info(&info))
        return EXIT_FAILURE;
    if (strcmp(args[0], "clear") == 0) {
        if (clcuda_cache_clear())
            return EXIT_FAILURE;
        printf("Removed %" PRIu64 " entries, %" PRIu64 " bytes\n", info.entries, info.bytes);
        return EXIT_SUCCESS;
    }
    printf("folder:  %s\nstate:   %s\nentries: %" PRIu64 "\nbytes:   %" PRIu64
           " of at most %" PRIu64 "\n",
           *info.folder ? info.folder : "none",
           !info.is_on      ? "off, by $CLCUDA_CACHE"
           : info.uses_disk ? "on"
                            : "in memory only; the folder must be yours, and writable by you alone",
           info.entries, info.bytes, info.limit_bytes);
    return EXIT_SUCCESS;
}

const command cache_command = {
    "cache",
    "show or empty the compile cache",
    "usage: clcuda cache info|clear\n\n"
    "The cache is in $CLCUDA_CACHE_DIR, else in clcuda/ under $XDG_CACHE_HOME or ~/.cache,\n"
    "or on Windows under %LOCALAPPDATA%.\n"
    "$CLCUDA_CACHE_MIB bounds its size, and CLCUDA_CACHE=off switches it off.\n"
    "clear removes only the cache's own files.\n",
    run,
};
