#include "launch.h"

#include <math.h>
#include <stdlib.h>

/* Random contents repeat after this many elements, so a GPU fills large buffers itself. */
enum { PERIOD = 1 << 20 };

bool is_result(const operand *of) {
    return of->role == OPERAND_RESULT || of->role == OPERAND_RESULT_IN_ANY_ORDER;
}

size_t element_bytes(element_type type) {
    return type == ELEMENT_BYTE ? 1 : type == ELEMENT_DOUBLE ? 8 : 4;
}

uint64_t mixed_bits(uint64_t number) {
    uint64_t bits = (number + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}

clcuda_program *build_kernel_file(clcuda_context *context, const kernel_file *file) {
    clcuda_program *program = clcuda_program_create(context, file->source);
    const case_list list = file->list(SIZE_FOR_TESTS);
    for (const kernel_case *launch = list.cases; launch->kernel; launch++)
        if (strchr(launch->kernel, '<'))
            clcuda_program_add_instance(program, launch->kernel);
    clcuda_program_build(program, NULL);
    return program;
}

static void set_element(void *elements, const operand *of, size_t index, uint64_t seed) {
    const double fraction = (double)(mixed_bits(seed << 32 | index) >> 32) * 0x1p-32;
    double value = (double)index * of->slope + of->low + fraction * (of->high - of->low);
    const size_t side = (size_t)of->dominant_side;
    if (side && index / side % side == index % side)
        value += (double)side;
    if (of->is_whole || of->type == ELEMENT_INT)
        value = floor(value);
    switch (of->type) {
    case ELEMENT_BYTE: ((uint8_t *)elements)[index] = (uint8_t)value; break;
    case ELEMENT_INT: ((int32_t *)elements)[index] = (int32_t)value; break;
    case ELEMENT_FLOAT: ((float *)elements)[index] = (float)value; break;
    case ELEMENT_DOUBLE: ((double *)elements)[index] = value; break;
    }
}

static clcuda_buffer *create_filled(const operand *of, uint64_t seed, clcuda_queue *queue) {
    const size_t count = (size_t)of->count;
    const size_t distinct = of->slope == 0 && count > PERIOD ? PERIOD : count;
    const size_t bytes = count * element_bytes(of->type);
    size_t filled = distinct * element_bytes(of->type);
    void *elements = malloc(filled);
    if (!elements)
        abort();
    for (size_t i = 0; i < distinct; i++)
        set_element(elements, of, i, seed);
    clcuda_buffer *buffer = clcuda_buffer_create(clcuda_queue_context(queue), bytes, 0);
    clcuda_buffer_write(buffer, queue, 0, filled, elements);
    free(elements);
    for (; filled < bytes; filled *= 2)
        clcuda_buffer_copy_async(buffer, queue, 0,
                                 filled < bytes - filled ? filled : bytes - filled, buffer, filled,
                                 NULL);
    return buffer;
}

case_buffers create_case_buffers(const kernel_case *launch, clcuda_queue *queue) {
    case_buffers buffers = {0};
    for (size_t i = 0; launch->operands[i].role; i++)
        if (launch->operands[i].role == OPERAND_INPUT || is_result(&launch->operands[i]))
            buffers.of[i] = create_filled(&launch->operands[i], i, queue);
    return buffers;
}

case_buffers copy_case_buffers(const kernel_case *launch, const case_buffers *from,
                               clcuda_queue *queue) {
    case_buffers copy = {0};
    for (size_t i = 0; launch->operands[i].role; i++) {
        if (!is_result(&launch->operands[i])) {
            copy.of[i] = clcuda_buffer_retain(from->of[i]);
            continue;
        }
        const size_t bytes = clcuda_buffer_size(from->of[i]);
        copy.of[i] = clcuda_buffer_create(clcuda_queue_context(queue), bytes, 0);
        clcuda_buffer_copy_async(from->of[i], queue, 0, bytes, copy.of[i], 0, NULL);
    }
    return copy;
}

void release_case_buffers(const case_buffers *buffers) {
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        clcuda_buffer_release(buffers->of[i]);
}

static size_t at_least_one(int size) {
    return size ? (size_t)size : 1;
}

clcuda_status launch_case(const kernel_case *launch, clcuda_kernel *kernel,
                          const case_buffers *buffers, clcuda_queue *queue, clcuda_event **event) {
    clcuda_range range = {.dimensions = 3, .shared_bytes = (size_t)launch->shared_bytes};
    for (int axis = 0; axis < 3; axis++) {
        range.local[axis] = at_least_one(launch->block[axis]);
        range.global[axis] = at_least_one(launch->grid[axis]) * range.local[axis];
    }
    clcuda_arg args[MOST_OPERANDS];
    size_t count = 0;
    for (const operand *of = launch->operands; of->role; of++, count++)
        args[count] = of->role == OPERAND_SCALAR   ? of->scalar
                      : of->role == OPERAND_STRUCT ? clcuda_arg_bytes(of->bytes, (size_t)of->count)
                                                   : CLCUDA_ARG(buffers->of[count]);
    return clcuda_kernel_launch(kernel, queue, &range, args, count, event);
}
