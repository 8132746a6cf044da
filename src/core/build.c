#include "core/build.h"

#include "core/container.h"

#include <stdlib.h>
#include <string.h>

static void dispose_module(clcuda_context *context, clc_resource *resource) {
    clc_module *module = (clc_module *)resource;
    context->backend->module_destroy(context->native, module->native);
    free(module);
}

/* Makes program->code runnable. `native` is its module if the compiler has loaded it already. */
static clcuda_status install(clcuda_program *program, void *native) {
    const clcuda_context *context = program->context;
    if (context->native) {
        if (!native)
            CLC_TRY(clc_watch(
                context, context->backend->module_load(context->native, &program->code, &native)));
        program->module = calloc(1, sizeof *program->module);
        if (!program->module) {
            context->backend->module_destroy(context->native, native);
            return CLC_NO_MEMORY();
        }
        atomic_init(&program->module->resource.users, CLC_EVERY_TIMELINE);
        program->module->resource.dispose = dispose_module;
        program->module->native = native;
    }
    clc_kernel_list_sort(&program->code.kernels);
    program->state = CLC_BUILT;
    return CLCUDA_OK;
}

static void forget_code(clcuda_program *program) {
    clc_arena_free(&program->code.arena);
    program->code = (clc_code){0};
    program->compiled_source = NULL;
}

/* A message has limited room, so a long log is quoted from its first error. */
static clcuda_status quote_log(const clcuda_program *program) {
    const char *log = clc_text_string(&program->log);
    const char *error = program->log.length > CLC_MESSAGE_BYTES / 2 ? strstr(log, "error") : NULL;
    while (error && error > log && error[-1] != '\n')
        error--;
    const char *quoted = error ? error : log;
    size_t length = strnlen(quoted, CLC_MESSAGE_BYTES);
    while (length && quoted[length - 1] == '\n')
        length--;
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(
        CLCUDA_ERROR_BUILD, fault->native_code, "'%s' does not build for '%s':\n%.*s",
        program->sources.main.name, clc_info(program->context)->name,
        length ? (int)length : CLC_MESSAGE_BYTES, length ? quoted : fault->message);
}

static clcuda_status compile(clcuda_program *program, clc_unit *unit) {
    const clcuda_context *context = program->context;
    const clc_backend *backend = context->backend;
    CLC_TRY(clc_unit_prepare(&program->sources, clc_info(context), backend->language, unit,
                             &program->log));
    program->compiled_source = clc_arena_string(&program->code.arena, unit->text);
    if (!program->compiled_source)
        return CLC_NO_MEMORY();
    void *module = NULL;
    CLC_TRY(clc_watch(context, backend->compile(context->native, &context->device->spec, unit,
                                                &program->code, &program->log, &module)));
    return install(program, module);
}

clcuda_status clc_program_compile(clcuda_program *program) {
    clc_unit unit = {0};
    forget_code(program);
    clc_text_free(&program->log);
    program->state = CLC_BUILD_FAILED;
    const clcuda_status status = compile(program, &unit);
    clc_arena_free(&unit.arena);
    return status == CLCUDA_ERROR_BUILD ? quote_log(program) : status;
}

static clc_origin origin_here(const clcuda_context *context) {
    return (clc_origin){context->backend->id, CLC_LAUNCH_VERSION, context->device->spec.target};
}

static clcuda_status check_origin(const clc_origin *origin, const clcuda_context *context) {
    const clc_origin here = origin_here(context);
    if (origin->backend != here.backend || strcmp(origin->target, here.target) != 0)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "it was made for %s '%s', not for %s '%s'",
                        clcuda_backend_name(origin->backend), origin->target,
                        clcuda_backend_name(here.backend), here.target);
    if (origin->launch_version != here.launch_version)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "it was made by a later clcuda");
    return CLCUDA_OK;
}

clcuda_status clc_program_restore(clcuda_program *program, const void *binary, size_t bytes) {
    clc_origin origin = {0};
    CLC_TRY(clc_container_read(binary, bytes, &origin, &program->code, &program->sources));
    clcuda_status status = check_origin(&origin, program->context);
    if (!status)
        status = install(program, NULL);
    if (!status || status == CLCUDA_ERROR_DEVICE_LOST || status == CLCUDA_ERROR_OUT_OF_HOST_MEMORY)
        return status;
    if (program->sources.main.text)
        return clc_program_compile(program);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(CLCUDA_ERROR_INVALID_BINARY, fault->native_code,
                           "the binary does not run here, and has no source to rebuild from: %s",
                           fault->message);
}

clcuda_status clc_program_fetch_image(clcuda_program *program) {
    clc_code *code = &program->code;
    if (code->image.data)
        return CLCUDA_OK;
    const clcuda_context *context = program->context;
    return clc_watch(context, context->backend->module_image(program->module->native, &code->arena,
                                                             &code->image));
}

clcuda_status clc_program_save(clcuda_program *program, bool with_sources, clc_bytes *binary) {
    CLC_TRY(clc_program_fetch_image(program));
    const clc_origin origin = origin_here(program->context);
    const clc_sources *sources =
        with_sources && program->sources.main.text ? &program->sources : NULL;
    return clc_container_write(&program->code.arena, &origin, &program->code, sources, binary);
}
