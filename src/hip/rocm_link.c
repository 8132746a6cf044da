/* Links units on ROCm, where relocatable code is LLVM bitcode. It goes through comgr, which hiprtc
 * itself stands on: hiprtc's own linker serves only the runtime's current GPU, and keeps no log. */
#include "hip/hip.h"

#include <stdio.h>

typedef struct {
    const clc_comgr_link_calls *calls;
    clc_arena *arena;
    clc_text *log;
    uint64_t action_info;
    uint64_t files; /* the input of the next step, and the output of the last */
} pipeline;

static int add_bitcode(const pipeline *line, clc_bytes bitcode, size_t number) {
    const clc_comgr_link_calls *calls = line->calls;
    char name[32]; /* it may become a file's */
    (void)snprintf(name, sizeof name, "unit%zu.bc", number);
    uint64_t data = 0;
    int code = calls->data_create(CLC_COMGR_BITCODE, &data);
    if (code)
        return code;
    code = calls->data_set(data, bitcode.size, bitcode.data);
    if (!code)
        code = calls->data_name(data, name);
    if (!code)
        code = calls->set_add(line->files, data);
    calls->data_release(data);
    return code;
}

static int read_output(const pipeline *line, int kind, clc_bytes *output) {
    uint64_t data = 0;
    int code = line->calls->set_get(line->files, kind, 0, &data);
    if (code)
        return code;
    code = line->calls->data_get(data, &output->size, NULL);
    char *bytes = code ? NULL : clc_arena_alloc(line->arena, output->size + 1);
    if (!code)
        code = bytes ? line->calls->data_get(data, &output->size, bytes) : CLC_COMGR_OUT_OF_MEMORY;
    output->data = bytes;
    line->calls->data_release(data);
    return code;
}

/* `option` may be NULL. */
static int run_step(pipeline *line, int action, const char *option) {
    const clc_comgr_link_calls *calls = line->calls;
    uint64_t results = 0;
    int code = calls->info_options(line->action_info, &option, option != NULL);
    if (!code)
        code = calls->set_create(&results);
    if (code)
        return code;
    code = calls->act(action, line->action_info, line->files, results);
    calls->set_destroy(line->files);
    line->files = results;
    clc_bytes log = {0};
    if (code && !read_output(line, CLC_COMGR_LOG, &log))
        clc_text_add(line->log, log.data);
    return code;
}

static int run_steps(pipeline *line, const clc_link_job *job, int output_kind, clc_bytes *output) {
    size_t major = 0;
    size_t minor = 0;
    line->calls->version(&major, &minor);
    const bool is_renumbered = major >= 3;
    const bool is_final = output_kind == CLC_COMGR_EXECUTABLE;
    char isa[CLC_HIP_ARCHITECTURE_BYTES];
    (void)snprintf(isa, sizeof isa, "amdgcn-amd-amdhsa--%s", job->request->device->target);
    int code = line->calls->info_isa(line->action_info, isa);
    if (!code)
        code = line->calls->info_logging(line->action_info, true);
    for (size_t i = 0; !code && i < job->count; i++)
        code = add_bitcode(line, job->objects[i].machine_code, i);
    if (!code)
        code = run_step(line, is_renumbered ? CLC_COMGR_3_JOIN : CLC_COMGR_2_JOIN, NULL);
    if (!code)
        code = run_step(line, is_renumbered ? CLC_COMGR_3_GENERATE : CLC_COMGR_2_GENERATE,
                        is_final ? "-O3" : "-O0");
    if (!code && is_final)
        code = run_step(line, is_renumbered ? CLC_COMGR_3_FINISH : CLC_COMGR_2_FINISH, NULL);
    return code ? code : read_output(line, output_kind, output);
}

clcuda_status clc_rocm_link(const clc_comgr_link_calls *calls, clc_link_job *job, int output_kind) {
    pipeline line = {calls, job->arena, job->log, 0, 0};
    int code = calls->info_create(&line.action_info);
    if (!code)
        code = calls->set_create(&line.files);
    if (!code)
        code = run_steps(&line, job, output_kind, &job->image);
    if (line.files)
        calls->set_destroy(line.files);
    if (line.action_info)
        calls->info_destroy(line.action_info);
    if (code == CLC_COMGR_OUT_OF_MEMORY)
        return CLC_NO_MEMORY();
    return code ? CLC_FAIL_NATIVE(CLCUDA_ERROR_BUILD, code, "comgr reports error %d", code)
                : CLCUDA_OK;
}
