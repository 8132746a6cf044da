/* Builds a kernel_file and launches its cases. Failures are the library's last error. */
#ifndef CASE_LAUNCH_H
#define CASE_LAUNCH_H

#include "cases.h"

/* A case's buffers, by operand. The others are NULL. */
typedef struct case_buffers {
    clcuda_buffer *of[MOST_OPERANDS];
} case_buffers;

/* With the template instances that the cases name. */
clcuda_program *build_kernel_file(clcuda_context *context, const kernel_file *file);

/* Filled as the operands say, alike on every device. */
case_buffers create_case_buffers(const kernel_case *launch, clcuda_queue *queue);
/* Copies the buffers of results, and shares those of inputs. */
case_buffers copy_case_buffers(const kernel_case *launch, const case_buffers *from,
                               clcuda_queue *queue);
void release_case_buffers(const case_buffers *buffers);

clcuda_status launch_case(const kernel_case *launch, clcuda_kernel *kernel,
                          const case_buffers *buffers, clcuda_queue *queue, clcuda_event **event);

bool is_result(const operand *of);
size_t element_bytes(element_type type);
uint64_t mixed_bits(uint64_t number); /* a random word for each number */

#endif
