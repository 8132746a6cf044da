/* A program's variables as buffers. */
#include "core/variables.h"
#include "object/object.h"

#include <stdlib.h>
#include <string.h>

/* ---- Names ---- */

/* What the user's source calls it; "" if that is not the host's to touch. NULL: out of memory. */
static const char *name_of(clc_arena *arena, const char *symbol) {
    if (clc_symbol_is_internal(symbol) || clc_starts_with(symbol, "__") || strchr(symbol, '$') ||
        clc_starts_with(symbol, "clcuda_signature_"))
        return "";
    const char *name = clc_source_name(arena, symbol);
    if (!name || !clc_starts_with(name, "clcuda::"))
        return name && !*name ? symbol : name;
    return clc_variable_of_translation(arena, name + strlen("clcuda::"));
}

static clcuda_status no_such_variable(const char *name, const clc_text *others) {
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                    "the program has no variable '%s' that the host can reach; those are: %s. One "
                    "that is static or a constant is not, nor in OpenCL C one that no kernel uses",
                    name, others->length ? clc_text_string(others) : "none");
}

static clcuda_status find_symbol(const clc_code *code, const char *name, clc_arena *arena,
                                 const char **symbol) {
    clc_strings symbols = {0};
    clc_text others = {0};
    clcuda_status status =
        clc_object_variables(code->listing.size ? code->listing : code->image, arena, &symbols);
    for (size_t i = 0; !status && !*symbol && i < symbols.count; i++) {
        const char *own = name_of(arena, symbols.items[i]);
        if (!own)
            status = CLC_NO_MEMORY();
        else if (*own && (strcmp(own, name) == 0 || strcmp(symbols.items[i], name) == 0))
            *symbol = symbols.items[i];
        else if (*own)
            clc_text_format(&others, "%s%s", others.length ? ", " : "", own);
    }
    if (!status && !*symbol)
        status = no_such_variable(name, &others);
    clc_text_free(&others);
    return status;
}

/* ---- In a module's own memory ---- */

typedef struct {
    clc_block block;
    clcuda_program *program;
} module_block;

/* There is nothing to wait for: the module outlasts the work of every queue. */
static void release_block(clcuda_context *context, clc_block *block) {
    (void)context;
    clcuda_program_release(((module_block *)block)->program);
    free(block);
}

static clcuda_status open_in_module(clcuda_program *program, const char *symbol,
                                    clcuda_buffer **result) {
    clcuda_context *context = program->context;
    clc_located located = {0};
    size_t bytes = 0;
    CLC_TRY(clc_watch(context,
                      context->backend->module_variable(context->native, program->module->native,
                                                        symbol, &located, &bytes)));
    module_block *made = malloc(sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    *made = (module_block){{.memory = located.memory, .release_foreign = release_block},
                           clcuda_program_retain(program)};
    return clc_buffer_adopt_part(context, &made->block, located.offset, bytes,
                                 CLCUDA_BUFFER_READ_WRITE, result);
}

/* ---- In the buffer that stands for them ---- */

static clcuda_status open_in_block(clcuda_program *program, const char *name,
                                   clcuda_buffer **result) {
    const clc_variable_block *block = &program->code.variables;
    for (size_t i = 0; i < block->symbols.count; i++) {
        const clc_named_variable *symbol = &block->symbols.items[i];
        if (strcmp(symbol->name, name) != 0)
            continue;
        clcuda_buffer *all = NULL;
        CLC_TRY(clc_open_variables(program, &all));
        CLC_TRY(clc_buffer_create_view(all, symbol->offset, symbol->bytes, result));
        (*result)->shown_root = *result;
        return CLCUDA_OK;
    }
    clc_text others = {0};
    for (size_t i = 0; i < block->symbols.count; i++)
        clc_text_format(&others, "%s%s", i ? ", " : "", block->symbols.items[i].name);
    const clcuda_status status = no_such_variable(name, &others);
    clc_text_free(&others);
    return status;
}

static clcuda_status open_symbol(clcuda_program *program, const char *name,
                                 clcuda_buffer **result) {
    CLC_TRY(clc_require_built(program));
    CLC_TRY(clc_require_pointer(name, "the variable's name"));
    const clcuda_context *context = program->context;
    CLC_TRY(clc_require_device(context));
    if (clc_has_variable_block(&program->code.kernels))
        return open_in_block(program, name, result);
    CLC_TRY(clc_require_feature(context, CLCUDA_FEATURE_SYMBOLS, "opening a program's variable"));
    clc_arena arena = {0};
    const char *symbol = NULL;
    clcuda_status status = find_symbol(&program->code, name, &arena, &symbol);
    if (!status)
        status = open_in_module(program, symbol, result);
    clc_arena_free(&arena);
    return status;
}

clcuda_buffer *clcuda_program_open_symbol(clcuda_program *program, const char *name) {
    clcuda_buffer *buffer = NULL;
    CLC_REPORT(open_symbol(program, name, &buffer));
    return buffer;
}
