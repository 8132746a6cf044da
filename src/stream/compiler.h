/* A run-time compiler: NVRTC or hiprtc. */
#ifndef CLC_STREAM_COMPILER_H
#define CLC_STREAM_COMPILER_H

#include "stream/driver.h"
#include "stream/supplement.h"

/* What one run of the compiler is asked for. */
typedef struct clc_rtc_request {
    const struct clc_compiler *compiler;
    const clc_device_spec *device;
    const clc_stream_context *context; /* NULL for a compile-only target */
    clc_strings options;
    const clc_dialect *dialect;
    bool is_relocatable; /* the code will be linked with that of other units */
    size_t unit_number;  /* as for clc_unit_at */
    bool machine_code;   /* fetch that too, and make it the image */
} clc_rtc_request;

/* A unit as relocatable code: PTX, with a cubin if NVRTC knows the GPU, or ELF with its bitcode. */
typedef struct clc_link_object {
    const char *name;
    clc_bytes code, machine_code;
} clc_link_object;

typedef struct clc_link_job {
    const clc_rtc_request *request;
    const clc_link_object *objects;
    size_t count;
    clc_arena *arena;
    clc_text *log;
    clc_bytes image; /* the result, in the arena */
} clc_link_job;

typedef struct clc_compiler {
    clc_rtc_calls calls;
    /* A cubin, or relocatable bitcode. NULL where the compiler gives neither. */
    int (*machine_code_size)(void *program, size_t *bytes);
    int (*machine_code)(void *program, char *code);

    /* Turns the target and the portable options into this compiler's, and sets the dialect. Fails
     * for a target that it does not know, and for relocatable code if it makes none. */
    clcuda_status (*configure)(clc_arena *arena, const clc_unit *unit, clc_rtc_request *request);
    clcuda_status (*link)(clc_link_job *job);
    /* Makes what object.h can read of one object's machine code. NULL where the compiler gives that
     * as its code. */
    clcuda_status (*make_readable)(clc_link_job *job);
    /* Calls `work` where the compiler may be used. NULL: on any thread. */
    void (*run)(void (*work)(void *), void *state);
} clc_compiler;

/* Appends copies of the strings up to a NULL one. */
clcuda_status clc_add_options(clc_arena *arena, clc_strings *options, ...) CLC_ENDS_WITH_NULL;

/* The two-step query for a compiler's or linker's output. Returns its code. */
int clc_fetch_output(clc_arena *arena, void *handle, int (*get_size)(void *, size_t *),
                     int (*get)(void *, char *), clc_bytes *bytes);

/* One run of the compiler over `text`. Appends to `log`; the results go to `arena`. */
typedef struct clc_rtc_result {
    clc_bytes code, machine_code;
    clc_strings lowered; /* the symbol of each of the unit's instances */
} clc_rtc_result;

clcuda_status clc_rtc_run(const clc_rtc_request *request, const clc_unit *unit, const char *text,
                          clc_arena *arena, clc_text *log, clc_rtc_result *result);

#endif
