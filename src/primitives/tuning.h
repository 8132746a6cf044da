/* How a device wants its work cut up. */
#ifndef CLC_TUNING_H
#define CLC_TUNING_H

#include "primitives/algorithm.h"

/* How kernels reach the shuffles of an OpenCL device. See device/driver_lanes.cl. */
typedef enum clc_driver_lanes {
    CLC_NO_DRIVER_LANES,
    CLC_PTX_LANES,
    CLC_INTEL_LANES
} clc_driver_lanes;

typedef struct clc_tuning {
    clc_family family;
    clc_driver_lanes driver_lanes;
    bool single_pass, tickets, vectors;
    bool never_looks_back;              /* every single pass of device/chain.cl uses its tree */
    bool is_wide;                       /* 64-bit indices, whatever the count */
    bool shuns_padding;                 /* UNPADDED of device/tile.cl */
    bool ranks;                         /* few keys, by device/rank.cl */
    bool prefers_radix;                 /* sorts, even where merging takes fewer launches */
    bool prefers_serial;                /* kernels, where an algorithm has them */
    size_t shortest_span, longest_span; /* in elements */
    size_t largest_group;
    size_t shuffle_lanes; /* 0 without the hardware's shuffles */
    uint64_t local_memory;
    clc_shape shapes[CLC_ALGORITHM_COUNT]; /* both as in clc_algorithm_row */
    clc_shape by_size[CLC_ALGORITHM_COUNT][CLC_SIZE_CLASS_COUNT];
} clc_tuning;

bool clc_is_llvmpipe(const clcuda_device_info *device);
bool clc_is_oclgrind(const clcuda_device_info *device);

/* The device's family, as the `remembered` words and then $CLCUDA_TUNING amend it. The former have
 * passed clc_check_shape_words, or are NULL. */
clcuda_status clc_choose_tuning(const clc_device_spec *spec, const char *remembered,
                                clc_tuning *tuning);

/* ---- The words of $CLCUDA_TUNING ---- */

/* Moves `*word` past the one of `*length` bytes, which is 0 at first. A NULL list is empty. */
bool clc_next_word(const char **word, size_t *length);
/* NAME or NAME:BYTES. The former gives CLC_SIZE_CLASS_COUNT. */
bool clc_read_shape_name(const char *word, size_t length, clc_algorithm *algorithm,
                         clc_size_class *size);
/* Fails unless each is a shape. */
clcuda_status clc_check_shape_words(const clc_device_spec *spec, const char *words);
/* Whether a word may give it. */
bool clc_shape_is_allowed(clc_shape shape);

enum { CLC_SHAPE_WORD_BYTES = 64 };
void clc_write_shape_word(char word[CLC_SHAPE_WORD_BYTES], clc_algorithm algorithm,
                          clc_size_class size, clc_shape shape);

/* ---- From a tuned shape to a kernel's ---- */

/* The algorithm's shape for that size, or else its shape for 4 bytes, scaled. */
clc_shape clc_shape_for(const clc_tuning *tuning, clc_algorithm algorithm, clc_size_class size);

/* What a kernel needs of a shape, in bytes. */
typedef struct clc_needs {
    size_t loaded; /* an element that moves in vectors; 0 if none does */
    size_t held;   /* in registers for each element */
    size_t staged; /* in local memory for each element */
    size_t lane;   /* in local memory for each work-item */
    size_t fixed;  /* in local memory for the group */
    size_t run;    /* the longest run, in elements; 0 for any */
    bool one_row;
    bool is_odd; /* a GPU's run, so that neighbours' runs start in different banks */
} clc_needs;

/* Adapts a tuned shape to the size of the elements and to the device's limits. */
clc_shape clc_fit_shape(const clc_tuning *tuning, clc_algorithm algorithm, clc_size_class size,
                        const clc_needs *needs, size_t largest_group);
/* The other way: about the shape for that size which is cut to `fitted`. */
clc_shape clc_unfit_shape(clc_shape fitted, clc_size_class size, const clc_needs *needs);

#endif
