/* The state that an AMD GPU keeps for running code.
 *
 * A *wave* is 32 or 64 work-items, its *lanes*, which share one program counter. A scalar register
 * (s0, s1, ...) holds 32 bits for the whole wave, and a vector register (v0, v1, ...) 32 bits for
 * each lane. Wider values take neighbouring registers. A vector instruction changes only the lanes
 * whose bits are set in the mask EXEC, which is how lanes take different branches. */
#ifndef WAVE_H
#define WAVE_H

#include "code_object.h"

enum { MOST_LANES = 64, SCALAR_REGISTERS = 128 };

/* The scalar registers that have names. A mask of 64 lanes takes two. */
enum {
    VCC = 106, /* where vector comparisons and carries go by default */
    FLAT_SCRATCH = 108,
    M0 = 124, /* the index, where one picks a register */
    EXEC = 126
};

/* A flat address reaches any memory. These upper halves mean that it is not global. */
enum { LOCAL_APERTURE = 0x7fff0000, PRIVATE_APERTURE = 0x7ffe0000 };

typedef uint32_t vector_register[MOST_LANES];

typedef struct region {
    unsigned char *start;
    size_t bytes;
} region;

/* What the waves of one launch share. */
typedef struct dispatch {
    const loaded_kernel *kernel;
    const launch_shape *shape;
    region arguments, packet, grid_state;
    region recent[2];  /* the global memory that was last reached, which saves most searches */
    uint64_t arrivals; /* at the barrier across the grid */
} dispatch;

typedef enum wave_state { ENDED, RUNNING, SLEEPING, AT_BARRIER } wave_state;

typedef struct wave {
    dispatch *launch;
    unsigned lanes;
    wave_state state;
    uint64_t pc; /* already past the instruction that is executing */
    uint32_t scalars[SCALAR_REGISTERS];
    bool scc;                  /* the scalar condition code */
    bool flushes_denormals;    /* of 32 bits; the other widths always keep theirs */
    unsigned indexed_operands; /* M0 is added to these: a bit for each source, then the result */
    vector_register *vectors;
    region local_memory;       /* its group's */
    region private_memory;     /* of lane 0, which the others' follows */
    uint64_t awaited_arrivals; /* or 0 */
} wave;

static inline uint64_t all_lanes(const wave *w) {
    return UINT64_MAX >> (MOST_LANES - w->lanes);
}

static inline uint64_t mask_in(const wave *w, unsigned first_register) {
    return (w->scalars[first_register] | (uint64_t)w->scalars[first_register + 1] << 32) &
           all_lanes(w);
}

static inline uint64_t active_lanes(const wave *w) {
    return mask_in(w, EXEC);
}

static inline bool has_lane(uint64_t mask, unsigned lane) {
    return mask >> lane & 1;
}

/* Ends the launch as a fault, and prints the reason with the kernel and the instruction. */
_Noreturn void stop_kernel(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
