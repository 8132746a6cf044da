#include "stream/compiler.h"

/* A fault belongs to its thread, and the compiler may run on another, so this carries results. */
typedef struct {
    const clc_rtc_request *request;
    const clc_unit *unit;
    const char *text;
    clc_strings header_names, header_texts;
    clc_arena *arena;
    clc_text *log;
    clc_rtc_result *result;
    int code;
    const char *reason;
} job;

clcuda_status clc_add_options(clc_arena *arena, clc_strings *options, ...) {
    clcuda_status status = CLCUDA_OK;
    va_list args;
    va_start(args, options);
    for (const char *option; !status && (option = va_arg(args, const char *)) != NULL;)
        status = clc_strings_add(arena, options, clc_arena_string(arena, option));
    va_end(args);
    return status;
}

int clc_fetch_output(clc_arena *arena, void *handle, int (*get_size)(void *, size_t *),
                     int (*get)(void *, char *), clc_bytes *bytes) {
    size_t size = 0;
    const int code = get_size(handle, &size);
    char *data = code ? NULL : clc_arena_alloc(arena, size + 1);
    if (!data)
        return code ? code : CLC_RTC_OUT_OF_MEMORY;
    *bytes = (clc_bytes){data, size};
    return size ? get(handle, data) : 0;
}

static int compile(job *j, void *program) {
    const clc_compiler *compiler = j->request->compiler;
    const clc_rtc_calls *calls = &compiler->calls;
    const clc_strings *instances = &j->unit->instances;
    int code = 0;
    for (size_t i = 0; !code && i < instances->count; i++)
        code = calls->add_name(program, instances->items[i]);
    if (code)
        return code;
    code = calls->compile(program, (int)j->request->options.count, j->request->options.items);
    clc_bytes log = {0};
    if (!clc_fetch_output(j->arena, program, calls->log_size, calls->log, &log) && log.data)
        clc_text_add(j->log, log.data);
    if (!code)
        code = clc_fetch_output(j->arena, program, calls->code_size, calls->code, &j->result->code);
    if (!code && j->request->machine_code)
        code = clc_fetch_output(j->arena, program, compiler->machine_code_size,
                                compiler->machine_code, &j->result->machine_code);
    for (size_t i = 0; !code && i < instances->count; i++) {
        const char *symbol = NULL;
        code = calls->lowered_name(program, instances->items[i], &symbol);
        if (code) /* hiprtc 5.2 looks an instance up by its demangled name */
            clc_text_format(j->log,
                            "error: the compiler cannot find the instance '%s'; spell its "
                            "arguments without typedefs\n",
                            instances->items[i]);
        if (!code && clc_add_options(j->arena, &j->result->lowered, symbol ? symbol : "", NULL))
            code = CLC_RTC_OUT_OF_MEMORY;
    }
    return code;
}

static void work(void *state) {
    job *j = state;
    const clc_rtc_calls *calls = &j->request->compiler->calls;
    void *program = NULL;
    j->code = calls->create(&program, j->text, "clcuda_program.cu", (int)j->header_names.count,
                            j->header_texts.items, j->header_names.items);
    if (!j->code) {
        j->code = compile(j, program);
        calls->destroy(&program);
    }
    j->reason = j->code ? calls->error_string(j->code) : NULL;
}

clcuda_status clc_rtc_run(const clc_rtc_request *request, const clc_unit *unit, const char *text,
                          clc_arena *arena, clc_text *log, clc_rtc_result *result) {
    *result = (clc_rtc_result){0};
    job j = {request, unit, text, .arena = arena, .log = log, .result = result};
    for (size_t i = 0; i < unit->headers.count; i++) {
        CLC_TRY(clc_strings_add(arena, &j.header_names, unit->headers.items[i].name));
        CLC_TRY(clc_strings_add(arena, &j.header_texts, unit->headers.items[i].text));
    }
    if (request->compiler->run)
        request->compiler->run(work, &j);
    else
        work(&j);
    if (j.code == CLC_RTC_OUT_OF_MEMORY)
        return CLC_NO_MEMORY();
    if (j.code)
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_BUILD, j.code, "the compiler reports %s",
                               j.reason ? j.reason : "an unknown error");
    if (!request->is_relocatable || !request->compiler->make_readable)
        return CLCUDA_OK;
    const clc_link_object object = {unit->name, .machine_code = result->machine_code};
    clc_link_job alone = {request, &object, 1, .arena = arena, .log = log};
    CLC_TRY(request->compiler->make_readable(&alone));
    result->code = alone.image;
    return CLCUDA_OK;
}
