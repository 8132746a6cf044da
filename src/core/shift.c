#include "core/shift.h"

#include "core/build.h"
#include "core/narrow.h"

static clcuda_status open_shifting_program(clcuda_program *program, clcuda_program **result) {
    if (!program->sources.main.text)
        return CLC_FAIL(CLCUDA_ERROR_BUILD, "it has no source");
    if (!program->shifting) {
        clcuda_program *second = NULL;
        CLC_TRY(clc_program_build_again(program, CLC_AGAIN_SHIFTING, &second));
        for (size_t i = 0; i < second->code.kernels.count; i++)
            second->code.kernels.items[i].takes_shifts = true;
        program->shifting = second;
    }
    *result = program->shifting;
    return CLCUDA_OK;
}

clcuda_status clc_shift_if_needed(clcuda_kernel *kernel, const clcuda_arg *args, size_t count,
                                  void **native) {
    const clcuda_context *context = kernel->program->context;
    size_t i = 0;
    while (i < count && !(args[i].kind == CLCUDA_ARG_BUFFER &&
                          !((const clcuda_buffer *)args[i].value.pointer)->aligned))
        i++;
    if (i == count || context->backend->has_addresses)
        return CLCUDA_OK;
    const clcuda_status status =
        clc_second_kernel(kernel, &kernel->shifting, open_shifting_program, native);
    if (status != CLCUDA_ERROR_BUILD)
        return status;
    const clcuda_signature *signature = &kernel->info->signature;
    return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                    "kernel '%s', parameter %zu '%s': the view starts off the device's buffer "
                    "alignment of %u bytes, and the program cannot be built again for that: %s",
                    signature->name, i, signature->parameters[i].name,
                    clc_info(context)->buffer_alignment, clc_pending_fault()->message);
}
