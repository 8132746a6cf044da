/* Supplies what CUDA C++ or HIP uses and the compiler at hand lacks: headers, and names.
 *
 * A source's own definitions come first, and only the compiler knows which of them are live. So
 * this makes a short list of attempts, and the first that compiles counts. Most sources need one.
 *
 * A supplement is C++ that goes before a source which mentions one of its *offers*: the lines that
 * start with "#define NAME", or start with "typedef" and end in "NAME;". All else in it has a name
 * that starts with "clcuda_". */
#ifndef CLC_STREAM_SUPPLEMENT_H
#define CLC_STREAM_SUPPLEMENT_H

#include "compiler/compiler.h"

/* A compiler's own version of some headers. */
typedef struct clc_stand_in {
    const char *names;
    const char *texts[2]; /* follow the standard one's; each may be NULL */
    /* If not NULL, an installed header that serves instead where the compiler finds it and
     * takes it: a toolkit may be too new for the compiler, or lack what the header includes. */
    const char *installed;
    /* It then goes before ours, and only to keep other installed ones from clashing: it is slow. */
    bool only_beside_foreign;
} clc_stand_in;

typedef struct clc_dialect {
    const char *names; /* a supplement */
    /* The supplement with the *_sync functions. It defines clcuda_shfl_sync,
     * clcuda_shfl_xor_sync and clcuda_ballot_sync, and may test CLCUDA_MASK_BITS: 32, 64, or 0 if
     * it is to offer nothing that would depend on that. */
    const char *warps;
    /* For a compiler whose warps may have 64 lanes, the supplement that makes them 32. */
    const char *narrow_warps;
    /* Overloads, offered by lines that start with "__CLCUDA_PROMOTES(NAME"; or NULL. They could
     * change what a call means, so only a source that does not compile without them gets them. */
    const char *promotions;
    const clc_stand_in *stand_ins;
    size_t stand_in_count;
} clc_dialect;

typedef struct clc_attempt {
    const char *prelude;
    clc_files headers; /* the unit's, and ours */
    bool is_narrow;    /* its warps have 32 lanes, whatever the device's have */
    bool is_bare;      /* nothing is supplied, so its errors are not worth showing */
} clc_attempt;

enum { CLC_MAX_ATTEMPTS = 8 };

typedef struct clc_attempts {
    clc_attempt items[CLC_MAX_ATTEMPTS];
    size_t count;
} clc_attempts;

/* `must_be_narrow` is for a unit that will be linked with a narrow one. */
clcuda_status clc_plan_attempts(clc_arena *arena, const clc_dialect *dialect, const clc_unit *unit,
                                bool must_be_narrow, clc_attempts *attempts);

#endif
