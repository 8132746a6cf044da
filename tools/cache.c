#include "command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int show(void) {
    clcuda_cache_info info;
    if (clcuda_cache_get_info(&info))
        return EXIT_FAILURE;
    printf("folder:  %s\nstate:   %s\nentries: %" PRIu64 "\nbytes:   %" PRIu64
           " of at most %" PRIu64 "\n",
           *info.folder ? info.folder : "none",
           !info.is_on      ? "off, by $CLCUDA_CACHE"
           : info.uses_disk ? "on"
                            : "in memory only; the folder must be yours, and writable by you alone",
           info.entries, info.bytes, info.limit_bytes);
    return EXIT_SUCCESS;
}

static int clear(void) {
    clcuda_cache_info info;
    if (clcuda_cache_get_info(&info) || clcuda_cache_clear())
        return EXIT_FAILURE;
    printf("Removed %" PRIu64 " entries, %" PRIu64 " bytes\n", info.entries, info.bytes);
    return EXIT_SUCCESS;
}

int run_cache(int argc, char **argv) {
    word_list operands = {0};
    const command_line line = {
        "clcuda cache",
        "info|clear",
        "The cache is in $CLCUDA_CACHE_DIR, else in clcuda/ under $XDG_CACHE_HOME or ~/.cache,\n"
        "or on Windows under %LOCALAPPDATA%.\n"
        "$CLCUDA_CACHE_MIB bounds its size, and CLCUDA_CACHE=off switches it off.\n"
        "clear removes only the cache's own files.",
        .operands = &operands,
    };
    read_command_line(&line, argc, argv);
    const char *action = operands.count == 1 ? operands.words[0] : "";
    free(operands.words);
    if (strcmp(action, "info") == 0)
        return show();
    return strcmp(action, "clear") == 0 ? clear() : usage_error(&line, "say info or clear", "");
}
