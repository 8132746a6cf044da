/* Takes a file through all that precedes a vendor's compiler, and prints the errors or the time. */
#include "compiler/compiler.h"
#include "core/handles.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int count, char **args) {
    if (count < 3) {
        fputs("usage: corpus_front_end TARGET FILE [OPTION...]\n", stderr);
        return 2;
    }
    CLCUDA_AUTO(device) device = clcuda_device_open_target(args[1]);
    if (!device)
        return 2;
    const clock_t start = clock();
    clc_sources sources = {0};
    clc_unit unit = {0};
    clc_text log = {0};
    clcuda_status status = clc_sources_read_main(&sources, args[2]);
    for (int i = 3; i < count && !status; i++)
        status = clc_strings_add(&sources.arena, &sources.options, args[i]);
    if (!status)
        status = clc_unit_prepare(&sources, &device->spec.capabilities, &unit, &log);
    fputs(clc_text_string(&log), stderr);
    if (!status)
        printf("%zu kernels in %.3f s\n", unit.kernels.count,
               (double)(clock() - start) / CLOCKS_PER_SEC);
    else if (status != CLCUDA_ERROR_BUILD)
        fprintf(stderr, "error: %s\n", clc_pending_fault()->message);
    clc_text_free(&log);
    clc_arena_free(&unit.arena);
    clc_arena_free(&sources.arena);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
