/* What runs a stand-in GPU's kernels. Each stand-in driver is linked with one:
 *
 *   pretend.c   takes any vendor's code and runs none of it, for testing the protocol quickly
 *   host/       runs the C++ that the library gave to NVRTC, compiled for the CPU
 *   amd/        interprets the machine code that hiprtc made
 *
 * All calls come under the stand-in's one lock, from any thread. Device memory is the host's, and
 * stand_in_memory finds it under the kinds "memory" and "pinned memory". */
#ifndef PROCESSOR_H
#define PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct loaded_module loaded_module;
typedef struct loaded_kernel loaded_kernel; /* lives as long as its module */

typedef struct launch_shape {
    uint32_t groups[3], group_size[3];
    uint32_t dynamic_local_bytes;
    bool is_cooperative;
} launch_shape;

typedef struct kernel_needs {
    int max_group_size, static_local_bytes, private_bytes, registers;
    size_t argument_bytes; /* what processor_pack writes */
} kernel_needs;

/* The device's name, before its number. The tests know a processor by it. */
extern const char processor_name[];

/* NULL, with the reason on stderr, if this processor cannot run the image. */
loaded_module *processor_load(const void *image);
void processor_unload(loaded_module *module);
const loaded_kernel *processor_find(loaded_module *module, const char *name);     /* or NULL */
void *processor_variable(loaded_module *module, const char *name, size_t *bytes); /* or NULL */
kernel_needs processor_needs(const loaded_kernel *kernel);

/* Copies a launch's parameters into `arguments`, which is zeroed and aligned to 256 bytes. */
void processor_pack(const loaded_kernel *kernel, const launch_shape *shape, void **parameters,
                    void *arguments);
/* Runs the launch to its end. False, with the reason on stderr, if the kernel faulted. */
bool processor_run(const loaded_kernel *kernel, const launch_shape *shape, const void *arguments);

#endif
