/* The compiler's door: it makes a program's sources ready for one device's own compiler. Nothing
 * outside this folder includes another of its headers. */
#ifndef CLC_COMPILER_H
#define CLC_COMPILER_H

#include "base/text.h"
#include "compiler/capabilities.h"
#include "compiler/device/standard.h"
#include "compiler/outline.h"
#include "compiler/parameters.h"
#include "compiler/pass/fault_table.h"
#include "compiler/signature.h"
#include "compiler/source/options.h"
#include "compiler/source/sources.h"

/* What a unit beside the main one has of its own. The fields are as in clc_unit. */
typedef struct clc_further_unit {
    const char *name, *text;
    clc_strings likely;
} clc_further_unit;

typedef struct clc_declarations {
    clc_arena *arena; /* has all that this points to */
    clcuda_declaration *items;
    size_t count;
    uint64_t variable_bytes;
} clc_declarations;

typedef struct clc_unit {
    clc_arena arena;
    /* The text has the -D options in it, and #line directives that name the user's files. */
    const char *text;
    const char *name; /* of its file */
    /* Each is to be compiled by itself and linked with this one. A translation has none: it is
     * linked already. */
    clc_further_unit *further;
    size_t further_count;
    clc_files headers; /* what the text includes, by the names it uses */
    clc_strings instances;
    clc_options options;
    size_t group_bound;       /* the most work-items of a kernel that requires no size; 0: any */
    bool takes_only_textures; /* as images, and those that it reads have the channels R, RG or RGBA
                               */
    bool spares_registers;    /* so that its kernels take the device's largest group */
    /* OpenCL C kernels as our front end read them, if it could. A driver that is given the source
     * may see other lines; then they are not certain. */
    clc_kernel_list kernels;
    bool kernels_are_certain, is_translated;
    bool is_cuda_c;  /* the source is C++, and goes through our own compiler */
    bool is_printed; /* the text is ours, with the units linked; if it is C++, `is_translated` */
    clc_variable_block variables;
    clc_declarations *declarations; /* to be filled in, if it is only parsed; or NULL */
    bool is_only_parsed;            /* it is to be linked later, so no pass runs */
    bool is_parsed;                 /* so a later error is ours to report, even for a driver */
    bool has_variables; /* that kernels can change, so a second build would not share them */
    bool reads_more;    /* the compiler may read files of the user's that are not in here */
    size_t
        stack_bytes; /* for the compiler; 0 if the source is so shallow that any thread's will do */
    bool shifts_buffers;          /* as in pass/shift.c; then the text is ours */
    bool has_twins, merges_twins; /* as in preprocess.h */
    /* C++ kernels as the source spells them, found without preprocessing: only good for the
     * names of parameters and types. `likely` are those that the result will surely hold. */
    clc_kernel_list declared;
    clc_strings likely;
    clc_outline outline; /* of C++ */
    /* A checked unit's kernels are as fault_table.h says. Its text is ours, with the units linked.
     */
    bool is_checked;
    clc_fault_table faults;
    const char *why_unchecked; /* though checks were asked for; else NULL */
} clc_unit;

/* Diagnostics go to `log`. The unit points into `sources`, and its arena needs freeing even after a
 * failure. */
clcuda_status clc_unit_prepare(clc_sources *sources, const clc_capabilities *device, clc_unit *unit,
                               clc_text *log);

/* Finds the errors that the main source has by itself, as OpenCL C, and leaves it in the unit's
 * `text` with its includes and -D options spliced in. Otherwise like clc_unit_prepare. */
clcuda_status clc_unit_isolate(clc_sources *sources, const clc_capabilities *device, clc_unit *unit,
                               clc_text *log);

/* Parses the sources of a program that has been built, as they were then. The caller sets the
 * arena. */
clcuda_status clc_read_declarations(const clc_sources *sources, const clc_capabilities *device,
                                    clc_declarations *declarations);

/* One unit as its compiler sees it, from 0 for the main one to `further_count`. It borrows all. */
clc_unit clc_unit_at(const clc_unit *unit, size_t number);

/* Appends one line that starts with FILE:LINE, for a record that has a site. */
void clc_explain_kernel_fault(const clc_fault_table *table, const clc_fault_record *record,
                              const char *kernel, clc_text *out);

#endif
