/* NVIDIA's two linkers. nvJitLink needs no GPU, and takes all that the NVRTC of its toolkit makes,
 * but is not always installed with it. The driver's is always there, and needs a context. */
#include "cuda/nvidia.h"

#include "stream/stream.h"

#include <stdio.h>
#include <string.h>

enum { LOG_BYTES = 8192 };

static clc_bytes best_code(const clc_link_object *object, int *kind) {
    *kind = object->machine_code.size ? CLC_CUDA_LINK_CUBIN : CLC_CUDA_LINK_PTX;
    return object->machine_code.size ? object->machine_code : object->code;
}

/* ---- nvJitLink ---- */

bool clc_nvjitlink_load(void *nvrtc, const clc_nvrtc_facts *facts, clc_nvjitlink_calls *calls) {
#define SYMBOL(field, name) {#name, offsetof(clc_nvjitlink_calls, field)},
    static const clc_symbol symbols[] = {CLC_NVJITLINK_CALLS(SYMBOL)};
    char name[64];
    (void)snprintf(name, sizeof name, CLC_NVJITLINK_FORMAT, facts->major);
    void *library = clc_library_beside(nvrtc, "nvrtcVersion", (const char *const[]){name, NULL});
    if (!library || !clc_library_bind(library, name, symbols, CLC_COUNT(symbols), calls))
        return false;
    unsigned major = 0;
    unsigned minor = 0;
    if (!calls->version(&major, &minor) && (int)minor >= facts->minor)
        return true;
    clc_describe_fault(0, "nvJitLink %u.%u is older than NVRTC %d.%d", major, minor, facts->major,
                       facts->minor);
    return false;
}

static int run_nvjitlink(const clc_nvjitlink_calls *calls, void *linker, clc_link_job *job) {
    int code = 0;
    for (size_t i = 0; !code && i < job->count; i++) {
        int kind = 0;
        const clc_bytes input = best_code(&job->objects[i], &kind);
        code =
            calls->add(linker, kind == CLC_CUDA_LINK_PTX ? CLC_NVJITLINK_PTX : CLC_NVJITLINK_CUBIN,
                       input.data, input.size, job->objects[i].name);
    }
    if (!code)
        code = calls->complete(linker);
    clc_bytes log = {0};
    if (code && !clc_fetch_output(job->arena, linker, calls->log_size, calls->log, &log))
        clc_text_add(job->log, log.data);
    return code
               ? code
               : clc_fetch_output(job->arena, linker, calls->cubin_size, calls->cubin, &job->image);
}

clcuda_status clc_nvjitlink(const clc_nvjitlink_calls *calls, clc_link_job *job) {
    /* The user's options may have chosen the architecture, so the code is asked. */
    static const char directive[] = "\n.target ";
    const char *target = strstr(job->objects[0].code.data, directive);
    if (!target)
        return CLC_FAIL(CLCUDA_ERROR_BUILD, "with these options NVRTC gives no PTX to link");
    target += strlen(directive);
    char option[64];
    (void)snprintf(option, sizeof option, "-arch=%.*s", (int)strcspn(target, ", \r\n"), target);
    void *linker = NULL;
    int code = calls->create(&linker, 1, (const char *[]){option});
    if (!code)
        code = run_nvjitlink(calls, linker, job);
    if (linker)
        calls->destroy(&linker);
    return code ? CLC_FAIL_NATIVE(CLCUDA_ERROR_BUILD, code, "nvJitLink reports error %d", code)
                : CLCUDA_OK;
}

/* ---- The driver's ---- */

static int run_driver_linker(const clc_cuda_link_calls *calls, clc_link_job *job, char *log) {
    int options[] = {CLC_JIT_LOG, CLC_JIT_LOG_BYTES};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the number so */
    void *values[] = {log, (void *)(uintptr_t)LOG_BYTES};
    void *linker = NULL;
    int code = calls->create(CLC_COUNT(options), options, values, &linker);
    if (code)
        return code;
    for (size_t i = 0; !code && i < job->count; i++) {
        int kind = 0;
        const clc_bytes input = best_code(&job->objects[i], &kind);
        code = calls->add(linker, kind, (void *)input.data, input.size, job->objects[i].name, 0,
                          NULL, NULL);
    }
    void *image = NULL;
    if (!code)
        code = calls->complete(linker, &image, &job->image.size);
    if (!code)
        job->image.data = clc_arena_copy(job->arena, image, job->image.size);
    calls->destroy(linker);
    return code;
}

clcuda_status clc_nvidia_driver_link(const clc_cuda_link_calls *calls, clc_link_job *job) {
    char *log = clc_arena_alloc(job->arena, LOG_BYTES + 1);
    if (!log)
        return CLC_NO_MEMORY();
    int code = 0;
    CLC_IN_CONTEXT(job->request->context, code, run_driver_linker(calls, job, log));
    if (code && *log) {
        clc_text_format(job->log, "%s\n", log);
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_BUILD, code, "the units do not link");
    }
    CLC_TRY(clc_stream_check(job->request->context->driver, code, "linking"));
    return job->image.data ? CLCUDA_OK : CLC_NO_MEMORY();
}
