/* Launches. */
#include "kernel.h"
#include "memory_object.h"

enum { USUAL_ARGUMENTS = 64 }; /* so many go on the stack */

/* The library has one status for a range that it refuses, and OpenCL has four codes. */
static cl_int explain_range(cl_kernel kernel, cl_uint slot, const clcuda_range *range) {
    const clcuda_device_info *info = kernel->object.context->devices[slot]->info;
    for (uint32_t d = 0; d < range->dimensions; d++) {
        if (range->offset[d] > SIZE_MAX - range->global[d])
            return CL_INVALID_GLOBAL_OFFSET;
        if (range->local[d] > info->max_local_size[d])
            return CL_INVALID_WORK_ITEM_SIZE;
    }
    return icd_local_memory(kernel, slot) > info->local_memory ? CL_OUT_OF_RESOURCES
                                                               : CL_INVALID_WORK_GROUP_SIZE;
}

static cl_int gather(icd_command *command, cl_kernel kernel, clcuda_arg *args) {
    cl_command_queue queue = command->queue;
    for (size_t i = 0; i < kernel->signature->parameter_count; i++) {
        cl_mem memory = kernel->arguments[i].memory;
        ICD_TRY(icd_use(command, memory));
        args[i] = !memory                 ? kernel->arguments[i].value
                  : icd_is_buffer(memory) ? CLCUDA_ARG(memory->buffers[queue->slot])
                                          : CLCUDA_ARG(memory->images[queue->slot]);
    }
    return CL_SUCCESS;
}

static cl_int submit(icd_command *command, cl_kernel kernel, const clcuda_range *range,
                     clcuda_arg *args) {
    cl_command_queue queue = command->queue;
    ICD_TRY(icd_begin(command));
    cl_int code = gather(command, kernel, args);
    if (!code)
        code = ICD_CALL_AS(queue->object.context, CL_INVALID_KERNEL_ARGS,
                           clcuda_kernel_launch(kernel->inner[queue->slot], queue->inner, range,
                                                args, kernel->signature->parameter_count,
                                                icd_step(command)));
    return icd_end(command, code == CL_INVALID_WORK_GROUP_SIZE
                                ? explain_range(kernel, queue->slot, range)
                                : code);
}

static cl_int launch(icd_command command, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local) {
    ICD_TRY(icd_require(command.queue, ICD_QUEUE));
    cl_context context = icd_context_of(&command);
    ICD_TRY(icd_require_in(context, kernel, ICD_KERNEL));
    if (!kernel->inner[command.queue->slot])
        return ICD_REFUSE(context, CL_INVALID_PROGRAM_EXECUTABLE,
                          "kernel '%s' is not built for the queue's device",
                          kernel->signature->name);
    if (dimensions < 1 || dimensions > 3)
        return ICD_REFUSE(context, CL_INVALID_WORK_DIMENSION,
                          "a range has 1 to 3 dimensions, not %u", dimensions);
    clcuda_range range = {.dimensions = dimensions};
    for (cl_uint d = 0; d < dimensions; d++) {
        range.global[d] = global ? global[d] : 0;
        range.local[d] = local ? local[d] : 0;
        range.offset[d] = offset ? offset[d] : 0;
        if (local && !local[d] && range.global[d])
            return ICD_REFUSE(context, CL_INVALID_WORK_GROUP_SIZE,
                              "the local size is 0 in dimension %u", d);
    }
    const size_t count = kernel->signature->parameter_count;
    for (size_t i = 0; i < count; i++)
        if (!kernel->arguments[i].memory && !kernel->arguments[i].value.kind)
            return ICD_REFUSE(context, CL_INVALID_KERNEL_ARGS,
                              "kernel '%s' has no argument for parameter %zu '%s'",
                              kernel->signature->name, i, kernel->signature->parameters[i].name);
    clcuda_arg usual[USUAL_ARGUMENTS];
    clcuda_arg *args = count <= USUAL_ARGUMENTS ? usual : malloc(count * sizeof *args);
    const cl_int code = args ? submit(&command, kernel, &range, args) : CL_OUT_OF_HOST_MEMORY;
    if (args != usual)
        free(args);
    return code;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return launch(
        icd_command_of(queue, CL_COMMAND_NDRANGE_KERNEL, wait_count, waits, event, CL_FALSE),
        kernel, dimensions, offset, global, local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                     const cl_event *waits, cl_event *event) {
    const size_t one = 1;
    return launch(icd_command_of(queue, CL_COMMAND_TASK, wait_count, waits, event, CL_FALSE),
                  kernel, 1, NULL, &one, &one);
}
