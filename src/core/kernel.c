#include "base/size.h"
#include "core/launch.h"
#include "core/narrow.h"
#include "core/variables.h"

#include <stdlib.h>
#include <string.h>

static clcuda_status no_such_kernel(const clcuda_program *program, const char *name) {
    const clc_kernel_list *kernels = &program->code.kernels;
    clc_text names = {0};
    for (size_t i = 0; i < kernels->count; i++)
        clc_text_format(&names, "%s%s", i ? ", " : "", kernels->items[i].signature.name);
    const char *hint = "";
    if (strchr(name, '<'))
        hint = " (a template needs clcuda_program_add_instance before the build)";
    else if (!kernels->count)
        hint = " (a kernel is marked 'kernel' or '__global__', and a template needs "
               "clcuda_program_add_instance before the build)";
    clc_describe_fault(0, "the program has no kernel '%s'%s; its kernels are: %s", name, hint,
                       kernels->count ? clc_text_string(&names) : "none");
    clc_text_free(&names);
    return CLCUDA_ERROR_NO_KERNEL;
}

static void limit_groups(clc_kernel_limits *limits, size_t most) {
    limits->max_group_size = clc_smaller(limits->max_group_size, most);
    limits->refuse_above = clc_smaller(limits->refuse_above, most);
}

/* C++ goes by its mangled names too. */
static const clc_kernel_info *find(const clc_kernel_list *kernels, const char *name) {
    const clc_kernel_info *found = clc_kernel_list_find(kernels, name);
    for (size_t i = 0; !found && clc_starts_with(name, "_Z") && i < kernels->count; i++)
        found = strcmp(kernels->items[i].symbol, name) == 0 ? &kernels->items[i] : NULL;
    return found;
}

clcuda_status clc_kernel_create(clcuda_program *program, const char *name, clcuda_kernel **result) {
    CLC_TRY(clc_require_built(program));
    CLC_TRY(clc_require_pointer(name, "the kernel's name"));
    const clcuda_context *context = program->context;
    const clc_kernel_info *info = find(&program->code.kernels, name);
    if (!info)
        return no_such_kernel(program, name);
    CLC_TRY(clc_require_device(context));
    clcuda_buffer *variables = NULL;
    if (info->takes_variables)
        CLC_TRY(clc_open_variables(program, &variables));
    clcuda_kernel *kernel =
        calloc(1, sizeof *kernel + info->signature.parameter_count * sizeof *kernel->stored);
    if (!kernel)
        return CLC_NO_MEMORY();
    const clcuda_status status = context->backend->kernel_create(
        context->native, program->module->native, info, &kernel->native, &kernel->limits);
    if (status) {
        free(kernel);
        return clc_watch(context, status);
    }
    atomic_init(&kernel->references, 1);
    kernel->program = clcuda_program_retain(program);
    kernel->info = info;
    kernel->variables = variables;
    kernel->takes_images = clc_takes_images(&info->signature);
    if (program->checks)
        kernel->checked_name =
            clc_kernel_list_find(&program->checks->kernels, info->signature.name)->signature.name;
    clc_admit_larger_groups(kernel);
    if (info->most_work_items)
        limit_groups(&kernel->limits, info->most_work_items);
    if (info->signature.required_local[0])
        limit_groups(&kernel->limits, clc_suggested_group_size(kernel));
    clc_plan_plain_launches(kernel);
    clc_mutex_init(&kernel->lock);
    *result = kernel;
    return CLCUDA_OK;
}

clcuda_kernel *clcuda_kernel_create(clcuda_program *program, const char *name) {
    clcuda_kernel *kernel = NULL;
    CLC_REPORT(clc_kernel_create(program, name, &kernel));
    return kernel;
}

clcuda_kernel *clcuda_kernel_retain(clcuda_kernel *kernel) {
    if (kernel)
        clc_retain(&kernel->references);
    return kernel;
}

void clcuda_kernel_release(clcuda_kernel *kernel) {
    if (!kernel || !clc_drop(&kernel->references))
        return;
    clcuda_kernel_release(atomic_load(&kernel->general));
    clcuda_kernel_release(atomic_load(&kernel->sparing));
    clcuda_kernel_release(atomic_load(&kernel->shifting));
    kernel->program->context->backend->kernel_destroy(kernel->native);
    for (size_t i = 0; i < kernel->info->signature.parameter_count; i++)
        clc_argument_drop(&kernel->stored[i]);
    clcuda_program_release(kernel->program);
    clc_mutex_destroy(&kernel->lock);
    free(kernel);
}

clcuda_program *clcuda_kernel_program(clcuda_kernel *kernel) {
    return CLC_PRESENT(kernel) ? kernel->program : NULL;
}

const char *clcuda_kernel_name(clcuda_kernel *kernel) {
    return CLC_PRESENT(kernel) ? kernel->info->signature.name : "";
}

const clcuda_signature *clcuda_kernel_signature(clcuda_kernel *kernel) {
    return CLC_PRESENT(kernel) ? &kernel->info->signature : NULL;
}

uint64_t clcuda_kernel_local_memory(clcuda_kernel *kernel) {
    return CLC_PRESENT(kernel) ? kernel->limits.local_memory : 0;
}

size_t clcuda_kernel_max_group_size(clcuda_kernel *kernel) {
    return CLC_PRESENT(kernel) ? kernel->limits.max_group_size : 0;
}

size_t clcuda_kernel_suggested_group_size(clcuda_kernel *kernel) {
    return CLC_PRESENT(kernel) ? clc_suggested_group_size(kernel) : 0;
}
