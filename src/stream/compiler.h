/* A run-time compiler: NVRTC or hiprtc. */
#ifndef CLC_STREAM_COMPILER_H
#define CLC_STREAM_COMPILER_H

#include "stream/driver.h"

/* What one run of the compiler is asked for. */
typedef struct clc_rtc_request {
    const struct clc_compiler *compiler;
    clc_strings options;
    bool machine_code; /* fetch that too, and make it the image */
} clc_rtc_request;

typedef struct clc_compiler {
    clc_rtc_calls calls;
    /* NULL unless the code is PTX and the compiler can assemble it. */
    int (*machine_code_size)(void *program, size_t *bytes);
    int (*machine_code)(void *program, char *code);

    /* Turns the target and the portable options into this compiler's. Fails for a target that it
     * does not know. */
    clcuda_status (*configure)(clc_arena *arena, const clc_device_spec *device,
                               const clc_unit *unit, clc_rtc_request *request);
    /* Calls `work` where the compiler may be used. NULL: on any thread. */
    void (*run)(void (*work)(void *), void *state);
} clc_compiler;

/* Appends copies of the strings up to a NULL one. */
clcuda_status clc_add_options(clc_arena *arena, clc_strings *options, ...)
    __attribute__((sentinel));

/* One run of the compiler over `text`. Appends to `log`; the results go to `arena`. */
typedef struct clc_rtc_result {
    clc_bytes code, machine_code;
    clc_strings lowered; /* the symbol of each of the unit's instances */
} clc_rtc_result;

clcuda_status clc_rtc_run(const clc_rtc_request *request, const clc_unit *unit, const char *text,
                          clc_arena *arena, clc_text *log, clc_rtc_result *result);

#endif
