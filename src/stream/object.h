/* Reads a compiler's output: PTX text, or AMD's ELF, linked or not. */
#ifndef CLC_STREAM_OBJECT_H
#define CLC_STREAM_OBJECT_H

#include "backend.h"

bool clc_object_is_text(clc_bytes object);
/* Appends the symbol of each kernel. */
clcuda_status clc_object_kernels(clc_bytes object, clc_arena *arena, clc_strings *symbols);
/* Copies up to `capacity` bytes of a variable's initial value. False if it is not there. */
bool clc_object_variable(clc_bytes object, const char *name, void *value, size_t capacity);

#endif
