#include "core/build.h"

#include <stdlib.h>
#include <string.h>

typedef enum { FROM_STRING, FROM_FILE, FROM_BINARY, FROM_NATIVE } input_kind;

static clcuda_status take_input(clcuda_program *program, input_kind kind, const void *input,
                                size_t bytes) {
    static const char *const names[] = {"the source", "the path", "the binary", "the code"};
    /* A NULL binary is what a failed clcuda_program_binary gives. */
    if (!input && kind >= FROM_BINARY)
        return CLC_FAIL_FOLLOW_ON(CLCUDA_ERROR_INVALID_VALUE, "%s is NULL", names[kind]);
    CLC_TRY(clc_require_pointer(input, names[kind]));
    if (kind == FROM_BINARY)
        return clc_program_restore(program, input, bytes);
    if (kind == FROM_NATIVE)
        return clc_program_open_native(program, input, bytes);
    return kind == FROM_FILE ? clc_sources_read_main(&program->sources, input)
                             : clc_sources_set_main(&program->sources, "source", input);
}

clcuda_status clc_program_create(clcuda_context *context, bool borrows_context,
                                 clcuda_program **result) {
    CLC_TRY(clc_require(context, "context"));
    clcuda_program *program = calloc(1, sizeof *program);
    if (!program)
        return CLC_NO_MEMORY();
    atomic_init(&program->references, 1);
    program->context = borrows_context ? context : clc_context_hold(context);
    program->borrows_context = borrows_context;
    program->sources.checking = context->is_checked ? CLC_CHECK_ALWAYS : CLC_CHECK_BY_OPTION;
    clc_mutex_init(&program->lock);
    *result = program;
    return CLCUDA_OK;
}

static clcuda_program *create(const char *call, clcuda_context *context, input_kind kind,
                              const void *input, size_t bytes) {
    clcuda_program *program = NULL;
    if (clc_report(call, clc_program_create(context, false, &program)))
        return NULL;
    if (!clc_report(call, take_input(program, kind, input, bytes)))
        return program;
    clcuda_program_release(program);
    return NULL;
}

clcuda_program *clcuda_program_create(clcuda_context *context, const char *source) {
    return create(__func__, context, FROM_STRING, source, 0);
}

clcuda_program *clcuda_program_create_from_file(clcuda_context *context, const char *path) {
    return create(__func__, context, FROM_FILE, path, 0);
}

clcuda_program *clcuda_program_create_from_binary(clcuda_context *context, const void *binary,
                                                  size_t bytes) {
    return create(__func__, context, FROM_BINARY, binary, bytes);
}

clcuda_program *clcuda_program_create_from_native(clcuda_context *context, const void *code,
                                                  size_t bytes) {
    return create(__func__, context, FROM_NATIVE, code, bytes);
}

clcuda_program *clcuda_program_retain(clcuda_program *program) {
    if (program)
        clc_retain(&program->references);
    return program;
}

void clcuda_program_release(clcuda_program *program) {
    if (!program || !clc_drop(&program->references))
        return;
    clcuda_program_release(program->general);
    clcuda_program_release(program->sparing);
    clcuda_program_release(program->shifting);
    clcuda_buffer_release(atomic_load(&program->variables));
    if (program->module) {
        clc_retire(program->context, &program->module->resource);
        clc_collect(program->context);
    }
    if (!program->borrows_context)
        clc_context_drop(program->context);
    clc_arena_free(&program->sources.arena);
    clc_arena_free(&program->code.arena);
    clc_checks_release(program->checks);
    clc_text_free(&program->log);
    clc_mutex_destroy(&program->lock);
    free(program);
}

clcuda_context *clcuda_program_context(clcuda_program *program) {
    return CLC_PRESENT(program) ? program->context : NULL;
}

/* ---- Before the build ---- */

/* On success the program is locked, for `unlock` to undo. */
static clcuda_status lock_unbuilt(clcuda_program *program) {
    CLC_TRY(clc_require(program, "program"));
    clc_lock(&program->lock);
    if (program->state != CLC_BUILT)
        return CLCUDA_OK;
    clc_unlock(&program->lock);
    return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                    "the program is built already, and this must come before the build");
}

static clcuda_status unlock(clcuda_program *program, clcuda_status status) {
    clc_unlock(&program->lock);
    return status;
}

clcuda_status clc_require_unbuilt(clcuda_program *program) {
    CLC_TRY(lock_unbuilt(program));
    return unlock(program, CLCUDA_OK);
}

clcuda_status clc_program_copy_unbuilt(clcuda_program *program, clcuda_program **result) {
    clcuda_program *copy = NULL;
    CLC_TRY(clc_program_create(program->context, false, &copy));
    clc_lock(&program->lock);
    const clcuda_status status =
        unlock(program, clc_sources_copy(&copy->sources, &program->sources));
    if (status)
        clcuda_program_release(copy);
    else
        *result = copy;
    return status;
}

static clcuda_status require_one_line(const char *text, const char *what) {
    CLC_TRY(clc_require_pointer(text, what));
    if (!*text || strpbrk(text, "\r\n"))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%s '%s' is not one line of text", what, text);
    return CLCUDA_OK;
}

static clcuda_status set_language(clc_sources *sources, clcuda_language language) {
    if ((unsigned)language > CLCUDA_LANGUAGE_CUDA_CXX)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%d is no clcuda_language", (int)language);
    sources->language = language;
    return CLCUDA_OK;
}

static clcuda_status add_header(clc_sources *sources, const char *name, const char *source) {
    CLC_TRY(require_one_line(name, "the header's name"));
    CLC_TRY(clc_require_pointer(source, "the header's source"));
    return clc_sources_add_header(sources, name, source);
}

static clcuda_status add_unit(clc_sources *sources, const char *name, const char *source) {
    CLC_TRY(require_one_line(name, "the unit's name"));
    CLC_TRY(clc_require_pointer(source, "the unit's source"));
    return clc_sources_add_unit(sources, name, source);
}

static clcuda_status add_unit_from_file(clc_sources *sources, const char *path) {
    CLC_TRY(clc_require_pointer(path, "the path"));
    return clc_sources_add_unit(sources, path, NULL);
}

static clcuda_status add_instance(clc_sources *sources, const char *expression) {
    CLC_TRY(require_one_line(expression, "the instance"));
    if (strpbrk(expression, ";#\"\\") || strstr(expression, "//") || strstr(expression, "/*"))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the instance '%s' is not a kernel's name such as fill<int>", expression);
    expression += strspn(expression, "& "); /* hiprtc adds the ampersand itself */
    return clc_strings_add(&sources->arena, &sources->instances,
                           clc_arena_string(&sources->arena, expression));
}

clcuda_status clcuda_program_set_language(clcuda_program *program, clcuda_language language) {
    CLC_TRY(CLC_REPORT(lock_unbuilt(program)));
    return CLC_REPORT(unlock(program, set_language(&program->sources, language)));
}

clcuda_status clcuda_program_add_header(clcuda_program *program, const char *name,
                                        const char *source) {
    CLC_TRY(CLC_REPORT(lock_unbuilt(program)));
    return CLC_REPORT(unlock(program, add_header(&program->sources, name, source)));
}

clcuda_status clcuda_program_add_unit(clcuda_program *program, const char *name,
                                      const char *source) {
    CLC_TRY(CLC_REPORT(lock_unbuilt(program)));
    return CLC_REPORT(unlock(program, add_unit(&program->sources, name, source)));
}

clcuda_status clcuda_program_add_unit_from_file(clcuda_program *program, const char *path) {
    CLC_TRY(CLC_REPORT(lock_unbuilt(program)));
    return CLC_REPORT(unlock(program, add_unit_from_file(&program->sources, path)));
}

clcuda_status clcuda_program_add_instance(clcuda_program *program, const char *expression) {
    CLC_TRY(CLC_REPORT(lock_unbuilt(program)));
    return CLC_REPORT(unlock(program, add_instance(&program->sources, expression)));
}

/* ---- The build and its results ---- */

static bool same_options(const clc_strings *used, const char *const *options) {
    for (size_t i = 0; i < used->count; i++)
        if (!options[i] || strcmp(options[i], used->items[i]) != 0)
            return false;
    return !options[used->count];
}

static clcuda_status set_options(clc_sources *sources, const char *const *options) {
    sources->options = (clc_strings){0};
    for (; options && *options; options++)
        CLC_TRY(clc_strings_add(&sources->arena, &sources->options,
                                clc_arena_string(&sources->arena, *options)));
    return CLCUDA_OK;
}

static clcuda_status make_unit(clcuda_program *program, const char *const *options,
                               const char **text) {
    CLC_TRY(set_options(&program->sources, options));
    return clc_program_isolate(program, text);
}

const char *clcuda_program_make_unit(clcuda_program *program, const char *const *options) {
    const char *text = NULL;
    if (!CLC_REPORT(lock_unbuilt(program)))
        CLC_REPORT(unlock(program, make_unit(program, options, &text)));
    return text;
}

static clcuda_status build(clcuda_program *program, const char *const *options) {
    clc_sources *sources = &program->sources;
    if (program->state == CLC_BUILT) {
        if (!options || !*options || same_options(&sources->options, options))
            return CLCUDA_OK;
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the program is built already, with other options; create another");
    }
    CLC_TRY(set_options(sources, options));
    return clc_program_compile(program);
}

clcuda_status clc_program_build(clcuda_program *program, const char *const *options) {
    CLC_TRY(clc_require(program, "program"));
    clc_lock(&program->lock);
    return unlock(program, build(program, options));
}

clcuda_status clcuda_program_build(clcuda_program *program, const char *const *options) {
    return CLC_REPORT(clc_program_build(program, options));
}

const char *clcuda_program_build_log(clcuda_program *program) {
    if (!CLC_PRESENT(program))
        return "";
    clc_lock(&program->lock);
    const char *log = clc_text_string(&program->log);
    clc_unlock(&program->lock);
    return log;
}

const char *clcuda_program_compiled_source(clcuda_program *program) {
    if (!CLC_PRESENT(program))
        return "";
    clc_lock(&program->lock);
    const char *source = program->compiled_source;
    clc_unlock(&program->lock);
    return source ? source : "";
}

clcuda_status clc_require_built(clcuda_program *program) {
    CLC_TRY(clc_require(program, "program"));
    clc_lock(&program->lock);
    const clc_program_state state = program->state;
    clc_unlock(&program->lock);
    if (state == CLC_BUILD_FAILED)
        return CLC_FAIL_FOLLOW_ON(CLCUDA_ERROR_INVALID_STATE,
                                  "the program's build failed; see clcuda_program_build_log");
    if (state == CLC_UNBUILT)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the program is not built; call clcuda_program_build first");
    return CLCUDA_OK;
}

typedef enum { BINARY, STRIPPED_BINARY, NATIVE_CODE } output_kind;

static clcuda_status produce(clcuda_program *program, output_kind kind, clc_bytes *output) {
    clc_bytes *saved = kind == BINARY        ? &program->binary
                       : kind == NATIVE_CODE ? &program->native_code
                                             : &program->stripped_binary;
    if (!saved->data)
        CLC_TRY(kind == NATIVE_CODE ? clc_program_native_code(program, saved)
                                    : clc_program_save(program, kind == BINARY, saved));
    *output = *saved;
    return CLCUDA_OK;
}

static const void *lend(const char *call, clcuda_program *program, output_kind kind,
                        size_t *bytes) {
    clc_bytes output = {0};
    if (!clc_report(call, clc_require_built(program))) {
        clc_lock(&program->lock);
        clc_report(call, unlock(program, produce(program, kind, &output)));
    }
    if (bytes)
        *bytes = output.size;
    return output.data;
}

const void *clcuda_program_binary(clcuda_program *program, size_t *bytes) {
    return lend(__func__, program, BINARY, bytes);
}

const void *clcuda_program_stripped_binary(clcuda_program *program, size_t *bytes) {
    return lend(__func__, program, STRIPPED_BINARY, bytes);
}

const void *clcuda_program_native_code(clcuda_program *program, size_t *bytes) {
    return lend(__func__, program, NATIVE_CODE, bytes);
}

size_t clcuda_program_kernel_count(clcuda_program *program) {
    return CLC_REPORT(clc_require_built(program)) ? 0 : program->code.kernels.count;
}

clcuda_status clc_require_kernel_index(clcuda_program *program, size_t index) {
    CLC_TRY(clc_require_built(program));
    if (index < program->code.kernels.count)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_NO_KERNEL, "the program has no kernel %zu: the count is %zu",
                    index, program->code.kernels.count);
}

const clcuda_signature *clcuda_program_kernel_signature(clcuda_program *program, size_t index) {
    if (CLC_REPORT(clc_require_kernel_index(program, index)))
        return NULL;
    return &program->code.kernels.items[index].signature;
}
