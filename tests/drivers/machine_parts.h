/* What the files behind machine.h share. */
#ifndef MACHINE_PARTS_H
#define MACHINE_PARTS_H

#include "machine.h"

enum {
    INVALID_VALUE = 1,
    NO_MEMORY = 2,
    INVALID_IMAGE = 200,
    NOT_FOUND = 500,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
    ALREADY_ENABLED = 704,
    ALREADY_REGISTERED = 712,
    UNKNOWN = 999
};

/* A zeroed object on the current device. */
void *machine_make(const char *kind, size_t bytes);
/* Requires that the object is alive and its device current, and returns it. */
void *machine_use(void *handle, const char *kind);
bool machine_can_address(const void *start, size_t bytes);
bool machine_is_imported(const void *memory);
void machine_finish_all(void); /* as the real drivers do before they free memory or code */
const loaded_kernel *machine_kernel_of(void *handle); /* of a function */
void machine_enqueue_launch(void *on, const loaded_kernel *kernel, launch_shape shape,
                            void **parameters);

#endif
