/* What a built program's source declares. Few ask, so neither the cache nor a binary has it, and
 * the source is read again. */
#include "core/build.h"

#include <string.h>

static clcuda_status read_source(clcuda_program *program) {
    if (!program->sources.main.text)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the program has no source: it is from native code or a stripped binary");
    clc_declarations found = {.arena = &program->sources.arena};
    CLC_TRY(clc_read_declarations(&program->sources, &program->context->device->spec.capabilities,
                                  &found));
    program->declarations = found;
    return CLCUDA_OK;
}

static clcuda_status require_declarations(clcuda_program *program) {
    CLC_TRY(clc_require_built(program));
    clc_lock(&program->lock);
    const clcuda_status status = program->declarations.arena ? CLCUDA_OK : read_source(program);
    clc_unlock(&program->lock);
    return status;
}

static clcuda_status find(clcuda_kernel *kernel, const clcuda_declaration **result) {
    CLC_TRY(clc_require(kernel, "kernel"));
    CLC_TRY(require_declarations(kernel->program));
    const clc_declarations *all = &kernel->program->declarations;
    const clcuda_signature *signature = &kernel->info->signature;
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->items[i].name, signature->name) == 0 &&
            all->items[i].parameter_count == signature->parameter_count) {
            *result = &all->items[i];
            return CLCUDA_OK;
        }
    }
    return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                    "clcuda's compiler does not read the kernel %s as the driver does",
                    signature->text);
}

const clcuda_declaration *clcuda_kernel_declaration(clcuda_kernel *kernel) {
    const clcuda_declaration *declaration = NULL;
    CLC_REPORT(find(kernel, &declaration));
    return declaration;
}

uint64_t clcuda_program_variable_bytes(clcuda_program *program) {
    return CLC_REPORT(require_declarations(program)) ? 0 : program->declarations.variable_bytes;
}
