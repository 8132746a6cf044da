#include "core/build.h"

#include "core/cache.h"
#include "core/checked_build.h"
#include "core/container.h"
#include "core/narrow.h"
#include "os/stack.h"

#include <stdlib.h>
#include <string.h>

static void dispose_module(clcuda_context *context, clc_resource *resource) {
    clc_module *module = (clc_module *)resource;
    context->backend->module_destroy(context->native, module->native);
    free(module);
}

clcuda_status clc_program_install(clcuda_program *program, void *native) {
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

const char *clc_first_error(const char *log) {
    const char *error = strstr(log, "error");
    while (error && error > log && error[-1] != '\n')
        error--;
    return error;
}

/* A message has limited room, so a long log is quoted from its first error. */
static clcuda_status quote_log(const clcuda_program *program) {
    const char *log = clc_text_string(&program->log);
    const char *error = program->log.length > CLC_MESSAGE_BYTES / 2 ? clc_first_error(log) : NULL;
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

clc_origin clc_origin_of(const clcuda_program *program) {
    const clcuda_context *context = program->context;
    return (clc_origin){context->backend->id, CLC_LAUNCH_VERSION, context->device->spec.target};
}

static clcuda_status check_origin(const clc_origin *origin, const clcuda_program *program) {
    const clc_origin here = clc_origin_of(program);
    if (origin->backend != here.backend || strcmp(origin->target, here.target) != 0)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "it was made for %s '%s', not for %s '%s'",
                        clcuda_backend_name(origin->backend), origin->target,
                        clcuda_backend_name(here.backend), here.target);
    if (origin->launch_version > here.launch_version)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "it was made by a later clcuda");
    return CLCUDA_OK;
}

static void hash_strings(clc_text *key, const clc_strings *strings) {
    clc_text_format(key, "%zu\n", strings->count);
    for (size_t i = 0; i < strings->count; i++)
        clc_text_append(key, strings->items[i], strlen(strings->items[i]) + 1);
}

/* The prepared text has every included file in it, or in its headers, and stands for this version
 * of the front end too. False if the key cannot be made. */
static bool make_key(const clcuda_program *program, const clc_unit *unit, clc_digest *digest) {
    const clcuda_context *context = program->context;
    clc_text key = {0};
    clc_text_format(&key, "%s %d %u %zu %d %zu %d\n%s\n%s\n", CLCUDA_VERSION, CLC_LAUNCH_VERSION,
                    unit->options.flags, unit->group_bound, unit->takes_only_textures,
                    unit->further_count, context->backend->id, context->device->spec.target,
                    clc_info(context)->driver_version);
    if (context->backend->identify_compiler)
        context->backend->identify_compiler(&key);
    hash_strings(&key, &program->sources.options);
    hash_strings(&key, &unit->instances);
    for (size_t i = 0; i <= unit->further_count; i++) {
        const char *text = clc_unit_at(unit, i).text;
        clc_text_append(&key, text, strlen(text) + 1);
    }
    for (size_t i = 0; i < unit->headers.count; i++)
        hash_strings(&key, &(clc_strings){(const char *[]){unit->headers.items[i].name,
                                                           unit->headers.items[i].text},
                                          2});
    for (size_t i = 0; i < unit->kernels.count; i++) { /* the translation drops const and access */
        const clc_kernel_info *kernel = &unit->kernels.items[i];
        const clcuda_signature *signature = &kernel->signature;
        clc_text_format(&key, "%s %s %d %d %d %zu ", signature->text, kernel->symbol,
                        kernel->is_cuda_c, kernel->takes_shared, kernel->takes_variables,
                        kernel->most_work_items);
        for (size_t p = 0; p < signature->parameter_count; p++)
            clc_text_format(&key, "%c%u", signature->parameters[p].is_const ? 'r' : 'w',
                            signature->parameters[p].alignment);
    }
    clc_text_format(&key, "\n%zu\n", unit->variables.bytes);
    if (unit->variables.start_bytes)
        clc_text_append(&key, unit->variables.start, unit->variables.start_bytes);
    for (size_t i = 0; i < unit->variables.symbols.count; i++) {
        const clc_named_variable *symbol = &unit->variables.symbols.items[i];
        clc_text_format(&key, "\n%s %zu %zu", symbol->name, symbol->offset, symbol->bytes);
    }
    const bool complete = !key.failed;
    *digest = clc_hash_wide(key.data, key.length);
    clc_text_free(&key);
    return complete;
}

/* `own_log` is how much of the program's log is the front end's, which has just run again. */
static void save_to_cache(clcuda_program *program, clc_digest key, size_t own_log) {
    if (!program->context->device->spec.keeps_own_cache && clc_program_fetch_image(program))
        return;
    clc_arena arena = {0};
    clc_bytes entry = {0};
    clc_code code = program->code;
    code.log = clc_text_string(&program->log) + (own_log <= program->log.length ? own_log : 0);
    const clc_origin origin = clc_origin_of(program);
    if (!clc_container_write(&arena, &origin, &code, NULL, &entry))
        clc_cache_keep(key, entry.data, entry.size,
                       program->context->has_passing_builds ? CLC_CACHE_PASSING : CLC_CACHE_NEW);
    clc_arena_free(&arena);
}

typedef struct {
    const clcuda_context *context;
    const clc_unit *unit;
    clc_code *code;
    clc_text *log;
    void **module;
} compilation;

static clcuda_status call_compiler(void *state) {
    const compilation *c = state;
    return c->context->backend->compile(c->context->native, &c->context->device->spec, c->unit,
                                        c->code, c->log, c->module);
}

static clcuda_status run_compiler(const clcuda_context *context, const clc_unit *unit,
                                  clc_code *code, clc_text *log, void **module) {
    compilation c = {context, unit, code, log, module};
    return clc_watch(context, clc_call_with_stack(unit->stack_bytes, call_compiler, &c));
}

/* Where the driver keeps the code, an entry has only the signatures and the log, and the source is
 * what finds the code. */
static clcuda_status install_entry(clcuda_program *program, const clc_unit *unit) {
    const clcuda_context *context = program->context;
    if (!context->device->spec.keeps_own_cache)
        return clc_program_install(program, NULL);
    program->code.image = (clc_bytes){0};
    clc_code known = {.arena = program->code.arena};
    clc_text log = {0};
    void *module = NULL;
    const clcuda_status status = run_compiler(context, unit, &known, &log, &module);
    program->code.arena = known.arena;
    program->code.input = known.input;
    clc_text_free(&log);
    return status ? status : clc_program_install(program, module);
}

static bool load_from_cache(clcuda_program *program, const clc_unit *unit, clc_digest key) {
    clc_text entry = {0};
    clc_origin origin = {0};
    clc_sources none = {0};
    const bool loaded =
        clc_cache_find(key, &entry) &&
        !clc_container_read(entry.data, entry.length, &origin, &program->code, &none) &&
        !check_origin(&origin, program) && !install_entry(program, unit);
    if (loaded) {
        clc_text_add(&program->log, program->code.log);
        program->code.log = NULL;
        clc_cache_keep(key, entry.data, entry.length, CLC_CACHE_HIT);
    } else {
        forget_code(program);
    }
    clc_arena_free(&none.arena);
    clc_text_free(&entry);
    return loaded;
}

static const char *join_texts(clc_arena *arena, const clc_unit *unit) {
    clc_text text = {0};
    for (size_t i = 0; i <= unit->further_count; i++)
        clc_text_add(&text, clc_unit_at(unit, i).text);
    return clc_text_finish(&text, arena);
}

static clcuda_status keep_variables(clc_code *code, const clc_variable_block *block) {
    if (!block->bytes)
        return CLCUDA_OK;
    code->variables = (clc_variable_block){block->bytes, .start_bytes = block->start_bytes};
    for (size_t i = 0; i < block->symbols.count; i++)
        CLC_TRY(clc_variable_block_name(&code->arena, &code->variables, block->symbols.items[i]));
    code->variables.start = clc_arena_copy(&code->arena, block->start, block->start_bytes);
    return code->variables.start ? CLCUDA_OK : CLC_NO_MEMORY();
}

static clcuda_status compile(clcuda_program *program, clc_unit *unit, bool *hit) {
    const clcuda_context *context = program->context;
    const clc_capabilities *device = &context->device->spec.capabilities;
    CLC_TRY(clc_unit_prepare(&program->sources, device, unit, &program->log));
    if (unit->is_checked && (program->checks = calloc(1, sizeof *program->checks)) == NULL)
        return CLC_NO_MEMORY();
    clc_narrow_down(program, unit);
    clc_digest key;
    const bool cached = !unit->reads_more && clc_cache_is_on() && make_key(program, unit, &key);
    *hit = cached && load_from_cache(program, unit, key);
    /* Losing this to a lack of memory is no reason to fail. */
    program->compiled_source = join_texts(&program->code.arena, unit);
    if (*hit)
        return CLCUDA_OK;
    const size_t own_log = program->log.length;
    void *module = NULL;
    CLC_TRY(keep_variables(&program->code, &unit->variables));
    CLC_TRY(run_compiler(context, unit, &program->code, &program->log, &module));
    CLC_TRY(clc_program_install(program, module));
    if (cached)
        save_to_cache(program, key, own_log);
    return CLCUDA_OK;
}

void clc_name_program(const clcuda_program *program, clc_text *name) {
    enum { MOST_NAMED = 8 };
    const clc_kernel_list *kernels = &program->code.kernels;
    clc_text_add(name, program->sources.main.text ? program->sources.main.name : "binary");
    for (size_t i = 0; i < kernels->count && i < MOST_NAMED; i++)
        clc_text_format(name, "%s%s", i ? ", " : ": ", kernels->items[i].signature.name);
    clc_text_add(name, kernels->count > MOST_NAMED ? ", ..." : "");
}

void clc_trace_build(const clcuda_program *program, const char *category, double start) {
    if (!program->context->is_traced)
        return;
    clc_text name = {0};
    clc_name_program(program, &name);
    clc_text_add(&name, program->state == CLC_BUILT ? "" : " (failed)");
    clc_trace_host(category, clc_text_string(&name), start, 0);
    clc_text_free(&name);
}

/* If checks are asked for and cannot be had, `why_unchecked` is told. `*is_refused` says that it
 * was the device's compiler that would not have them. */
static clcuda_status attempt(clcuda_program *program, clc_text *why_unchecked, bool *is_refused) {
    clc_unit unit = {0};
    forget_code(program);
    clc_text_free(&program->log);
    program->state = CLC_BUILD_FAILED;
    const double start = clc_seconds();
    bool hit = false;
    const clcuda_status status = compile(program, &unit, &hit);
    clc_trace_build(program, hit ? "cache hit" : "build", start);
    *is_refused = status == CLCUDA_ERROR_BUILD && program->checks;
    if (*is_refused)
        clc_explain_refusal(program, "the device's compiler refuses it with them", why_unchecked);
    else if (unit.why_unchecked)
        clc_text_add(why_unchecked, unit.why_unchecked);
    if (!status && program->checks) {
        *program->checks = (clc_checks){1, unit.arena, unit.faults, unit.kernels};
        return CLCUDA_OK;
    }
    free(program->checks);
    program->checks = NULL;
    clc_arena_free(&unit.arena);
    return status;
}

clcuda_status clc_program_compile(clcuda_program *program) {
    const clc_checking asked = program->sources.checking;
    clc_text why = {0};
    bool is_refused = false;
    clcuda_status status = attempt(program, &why, &is_refused);
    if (is_refused && !program->is_second_build) {
        program->sources.checking = CLC_CHECK_NEVER;
        status = attempt(program, &why, &is_refused);
        program->sources.checking = asked;
    }
    if (!status && (why.length || why.failed))
        clc_warn_of_no_checks(program, clc_text_string(&why));
    clc_text_free(&why);
    return status == CLCUDA_ERROR_BUILD ? quote_log(program) : status;
}

clcuda_status clc_program_isolate(clcuda_program *program, const char **text) {
    clc_unit unit;
    clc_text_free(&program->log);
    clcuda_status status = clc_unit_isolate(
        &program->sources, &program->context->device->spec.capabilities, &unit, &program->log);
    if (!status && (*text = clc_arena_string(&program->sources.arena, unit.text)) == NULL)
        status = CLC_NO_MEMORY();
    clc_arena_free(&unit.arena);
    return status == CLCUDA_ERROR_BUILD ? quote_log(program) : status;
}

clcuda_status clc_program_build_again(const clcuda_program *program, clc_second_purpose purpose,
                                      clcuda_program **result) {
    const bool with_checks = program->checks && purpose != CLC_AGAIN_UNCHECKED;
    clcuda_program *second = NULL;
    CLC_TRY(clc_program_create(program->context, true, &second));
    second->is_second_build = true;
    /* It borrows the text that the first build read, whatever is on the disk by now. */
    second->sources = program->sources;
    second->sources.arena = (clc_arena){0};
    second->sources.sealed = true;
    second->sources.shifts_buffers = purpose == CLC_AGAIN_SHIFTING;
    second->sources.spares_registers = purpose == CLC_AGAIN_SPARING;
    second->sources.checking = with_checks ? CLC_CHECK_ALWAYS : CLC_CHECK_NEVER;
    clcuda_status status = clc_program_compile(second);
    if (!status && with_checks && !second->checks) /* its launches would pass other parameters */
        status = CLC_FAIL(CLCUDA_ERROR_BUILD, "'%s' does not build with checks a second time",
                          program->sources.main.name);
    if (status)
        clcuda_program_release(second);
    else
        *result = second;
    return status;
}

static bool is_final(clcuda_status status) {
    return !status || status == CLCUDA_ERROR_DEVICE_LOST ||
           status == CLCUDA_ERROR_OUT_OF_HOST_MEMORY;
}

/* For a program that holds a binary's code. Unless the status is final, it still does. */
static clcuda_status rebuild_with_checks(clcuda_program *program, clc_text *why_not) {
    if (!program->sources.main.text) {
        clc_text_add(why_not, "it was saved without its source");
        return CLCUDA_ERROR_INVALID_BINARY;
    }
    clc_code saved = program->code;
    program->code = (clc_code){0};
    const clcuda_status status = clc_program_compile(program);
    if (is_final(status)) {
        clc_arena_free(&saved.arena);
        return status;
    }
    clc_explain_refusal(program, "its source does not build here", why_not);
    clc_text_free(&program->log);
    forget_code(program);
    program->code = saved;
    return status;
}

static clcuda_status load(clcuda_program *program, const clc_origin *origin, double start) {
    CLC_TRY(check_origin(origin, program));
    CLC_TRY(clc_program_install(program, NULL));
    clc_note_saved_build(program, origin->launch_version == CLC_LAUNCH_VERSION);
    clc_trace_build(program, "load", start);
    return CLCUDA_OK;
}

static clcuda_status load_for_checks(clcuda_program *program, const clc_origin *origin) {
    clc_text why = {0};
    clcuda_status status = rebuild_with_checks(program, &why);
    if (!is_final(status)) {
        status = load(program, origin, clc_seconds());
        if (!status)
            clc_warn_of_no_checks(program, clc_text_string(&why));
    }
    clc_text_free(&why);
    return status;
}

clcuda_status clc_program_restore(clcuda_program *program, const void *binary, size_t bytes) {
    clc_origin origin = {0};
    const double start = clc_seconds();
    bool wants_checks = false;
    CLC_TRY(clc_container_read(binary, bytes, &origin, &program->code, &program->sources));
    CLC_TRY(clc_asks_for_checks(&program->sources, &wants_checks));
    const clcuda_status status =
        wants_checks ? load_for_checks(program, &origin) : load(program, &origin, start);
    if (is_final(status))
        return status;
    if (program->sources.main.text)
        return clc_program_compile(program);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(CLCUDA_ERROR_INVALID_BINARY, fault->native_code,
                           "the binary does not run here, and has no source to rebuild from: %s",
                           fault->message);
}

/* A driver may compile the source again for this. */
static clcuda_status ask_for_image(void *state) {
    clcuda_program *program = state;
    const clcuda_context *context = program->context;
    return context->backend->module_image(context->native, program->module->native, &program->code);
}

clcuda_status clc_program_fetch_image(clcuda_program *program) {
    if (program->code.image.data)
        return CLCUDA_OK;
    return clc_watch(program->context,
                     clc_call_with_stack(program->sources.stack_bytes, ask_for_image, program));
}

static clcuda_status save(clcuda_program *program, bool with_sources, clc_arena *arena,
                          clc_bytes *binary) {
    CLC_TRY(clc_general_program(program, &program));
    CLC_TRY(clc_program_fetch_image(program));
    const clc_origin origin = clc_origin_of(program);
    const clc_sources *sources =
        with_sources && program->sources.main.text ? &program->sources : NULL;
    return clc_container_write(arena, &origin, &program->code, sources, binary);
}

clcuda_status clc_program_save(clcuda_program *program, bool with_sources, clc_bytes *binary) {
    clcuda_program *unchecked = NULL;
    if (program->checks)
        CLC_TRY(clc_program_build_again(program, CLC_AGAIN_UNCHECKED, &unchecked));
    const clcuda_status status =
        save(unchecked ? unchecked : program, with_sources, &program->code.arena, binary);
    clcuda_program_release(unchecked);
    return status;
}
