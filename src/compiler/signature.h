/* What is known about a program's kernels, whichever compiler found it out. */
#ifndef CLC_SIGNATURE_H
#define CLC_SIGNATURE_H

#include "base/text.h"

/* OpenCL promises 1024 bytes of parameters, so portable kernels stay below this. */
enum { CLC_MAX_PARAMETERS = 256 };
/* Of a kernel in CUDA C. OpenCL promises so many samplers. */
enum { CLC_MAX_TEXTURES = 16 };
/* With the hidden ones of CUDA C. */
enum { CLC_MAX_ARGUMENTS = CLC_MAX_PARAMETERS + CLC_MAX_TEXTURES + 2 };

/* Starts the type of an image parameter that the kernel both reads and writes. */
#define CLC_READ_WRITE_PREFIX "read_write "

static inline bool clc_is_image_parameter(clcuda_parameter_kind kind) {
    return kind == CLCUDA_PARAMETER_IMAGE_2D || kind == CLCUDA_PARAMETER_IMAGE_3D ||
           (kind >= CLCUDA_PARAMETER_IMAGE_1D && kind <= CLCUDA_PARAMETER_IMAGE_1D_BUFFER);
}

static inline bool clc_takes_images(const clcuda_signature *signature) {
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (clc_is_image_parameter(signature->parameters[i].kind))
            return true;
    return false;
}

typedef struct clc_kernel_info {
    clcuda_signature signature;
    const char *symbol;    /* the driver's name for it */
    bool is_translated;    /* our C++, so it takes the hidden parameter */
    size_t reserved_local; /* dynamic shared memory that its own variables take */
    /* Its local size need not divide the global size, on a device with `has_ragged_groups`. */
    bool takes_ragged_range;
    bool needs_cooperation; /* it can reach a barrier across the grid */
    bool takes_textures;    /* it is translated, and its images need not be in plain memory */
    /* Of CUDA C that went through our compiler. After those of its source, such a kernel may take
     * local memory of the range's `shared_bytes`, and then the buffer of the program's variables.
     */
    bool is_cuda_c, takes_shared, takes_variables;
    /* On OpenCL its textures are images, whose samplers come before those two. A list counts them.
     */
    size_t sampler_count;
    size_t most_work_items; /* in a group; 0 leaves that to the driver */
    bool takes_shifts;      /* as in pass/shift.c; the core sets this, and it is never saved */
} clc_kernel_info;

typedef struct clc_named_variable {
    const char *name;
    size_t offset, bytes;
} clc_named_variable;

/* The buffer that stands for a program's variables, where the device's language has none. */
typedef struct clc_variable_block {
    size_t bytes;
    const void *start; /* what it holds at first; zeros follow */
    size_t start_bytes;
    struct {
        clc_named_variable *items;
        size_t count;
    } symbols; /* the variables that the host can open */
} clc_variable_block;

/* Copies the name. */
clcuda_status clc_variable_block_name(clc_arena *arena, clc_variable_block *block,
                                      clc_named_variable symbol);

typedef struct clc_kernel_list {
    clc_kernel_info *items;
    size_t count;
} clc_kernel_list;

/* Whether these are of CUDA C on OpenCL. The block may still be empty. */
static inline bool clc_has_variable_block(const clc_kernel_list *kernels) {
    for (size_t i = 0; i < kernels->count; i++)
        if (kernels->items[i].is_cuda_c && !kernels->items[i].is_translated)
            return true;
    return false;
}

/* Appends a deep copy of `info`, and composes the signature's text. */
clcuda_status clc_kernel_list_add(clc_arena *arena, clc_kernel_list *list,
                                  const clc_kernel_info *info);

static inline clcuda_status clc_kernel_list_add_all(clc_arena *arena, clc_kernel_list *list,
                                                    const clc_kernel_list *others) {
    for (size_t i = 0; i < others->count; i++)
        CLC_TRY(clc_kernel_list_add(arena, list, &others->items[i]));
    return CLCUDA_OK;
}

/* The source's name for a variable of a translation's namespace; "" if it is none of the user's.
 * NULL: out of memory. */
const char *clc_variable_of_translation(clc_arena *arena, const char *printed);

void clc_kernel_list_sort(clc_kernel_list *list);
/* Static kernels and overloads in different units may have one name. Sorts, too. */
void clc_kernel_list_drop_namesakes(clc_kernel_list *kernels, clc_text *log);
/* White space in a name does not count, so "fill< int >" finds "fill<int>". */
const clc_kernel_info *clc_kernel_list_find(const clc_kernel_list *list, const char *name);

#endif
