/* Buffers and images. The library's are never in the program's memory: with CL_MEM_USE_HOST_PTR
 * that is where they are mapped. */
#ifndef CLCUDA_ICD_MEMORY_OBJECT_H
#define CLCUDA_ICD_MEMORY_OBJECT_H

#include "queue.h"

#define ICD_KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
#define ICD_HOST_ACCESS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)
#define ICD_HOST_MEMORY (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

struct _cl_mem {
    icd_object object; /* its lock guards the mappings, and a root's the residence of its family */
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t bytes;
    char *host;    /* with CL_MEM_USE_HOST_PTR */
    cl_mem parent; /* of a sub-buffer, or of an image on a buffer; held */
    size_t offset;

    /* Of an image. The box is all of it, with the pitches that its first contents had, in the
     * library's terms: the layers of a 1D array are rows. */
    cl_image_format format;
    size_t pixel_bytes;
    clcuda_box whole;
    size_t row_pitch; /* OpenCL's, which in a 1D array need not be the box's */

    struct icd_mapping *mappings;
    struct icd_mapping *spare; /* the latest that has ended, for its page-locked memory */

    /* By slot. Each is there once it has been needed. The first is from the start in an image, in
     * memory that starts with contents, and in a context of one device. */
    clcuda_buffer *buffers[ICD_MAX_DEVICES];
    clcuda_image *images[ICD_MAX_DEVICES];
    bool starts_with_contents;    /* in the first slot */
    struct icd_segment *segments; /* of a root: where its contents are, among several devices */
};

static inline bool icd_is_buffer(cl_mem memory) {
    return memory->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool icd_is_image_type(cl_mem_object_type type) {
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

/* Whether OpenCL gives the image a slice pitch. */
static inline bool icd_has_slices(cl_mem image) {
    return image->type != CL_MEM_OBJECT_IMAGE1D && image->type != CL_MEM_OBJECT_IMAGE2D &&
           !image->parent;
}

/* OpenCL's slice pitch of a box. */
static inline size_t icd_slice_pitch(cl_mem image, const clcuda_box *box) {
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return box->row_pitch;
    return icd_has_slices(image) ? box->slice_pitch : 0;
}

/* The reverse. A pitch of 0 stays so. */
static inline void icd_set_pitches(cl_mem image, clcuda_box *box, size_t row, size_t slice) {
    const bool layers_are_rows = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    box->row_pitch = layers_are_rows && slice ? slice : row;
    box->slice_pitch = icd_has_slices(image) && !layers_are_rows ? slice : 0;
}

static inline cl_mem icd_root_of(cl_mem memory) {
    return memory->parent ? icd_root_of(memory->parent) : memory;
}

/* ---- memory_object.c ---- */

cl_int icd_check_memory_flags(cl_context context, cl_mem_flags flags);
/* Checks the flags against the pointer. The result has nothing on a device yet. */
cl_int icd_memory_create(cl_context context, const cl_mem_properties *properties,
                         cl_mem_object_type type, cl_mem_flags flags, void *host, cl_mem *result);
/* Puts new memory on the parent's, from that offset. Its `flags` may narrow the parent's access. */
cl_int icd_adopt(cl_mem parent, cl_mem child, cl_mem_flags flags, size_t offset);
/* These check the queue too. */
cl_int icd_require_memory(cl_command_queue queue, cl_mem memory);
cl_int icd_require_buffer(cl_command_queue queue, cl_mem memory);
cl_int icd_require_image(cl_command_queue queue, cl_mem memory);
cl_int icd_require_host_access(cl_mem memory, bool reads, bool writes);
cl_int icd_require_bytes(cl_mem buffer, size_t offset, size_t bytes);
/* A destructor is due only after the object's commands. One may be set later, and free the memory
 * that a transfer needs. Other objects can end early, since the library keeps what it works on. */
cl_int icd_outlast(icd_command *command, cl_mem memory);

/* ---- buffer.c and image.c ---- */

/* Whether the library has it in memory that the host addresses too. */
bool icd_is_shared(cl_mem buffer);
cl_int icd_allocate_buffer(cl_mem buffer, cl_uint slot);
cl_int icd_allocate_image(cl_mem image, cl_uint slot);
/* Tries the format on a small image. */
bool icd_has_format(cl_context context, cl_mem_object_type type, cl_image_format format);

/* ---- residence.c ---- */

/* Has the library make it on that device, with what it lies on, unless it is there. */
cl_int icd_ensure_allocated(cl_mem memory, cl_uint slot);
/* icd_begin for a command that uses memory, which this brings to the queue's device. `second` may
 * be NULL. */
cl_int icd_begin_with(icd_command *command, cl_mem first, cl_mem second);
/* The same for a command that has begun. */
cl_int icd_use(icd_command *command, cl_mem memory);
void icd_discard_segments(cl_mem memory);

/* ---- image_format.c ---- */

size_t icd_pixel_bytes(cl_image_format format);
cl_int icd_require_format(cl_context context, const cl_image_format *format);
enum { ICD_MAX_PIXEL_BYTES = 16 };
/* `colour` has four floats, ints or unsigned ints, as the format's type asks. */
void icd_encode_pixel(cl_image_format format, const void *colour, unsigned char *pixel);

/* ---- image_transfer.c ---- */

/* Checks that the image has the region. The box has pitches of 0. */
cl_int icd_box_of(cl_mem image, const size_t *origin, const size_t *region, clcuda_box *box);

/* ---- map.c ---- */

cl_uint icd_count_mappings(cl_mem memory);
void icd_discard_mappings(cl_mem memory);

#endif
