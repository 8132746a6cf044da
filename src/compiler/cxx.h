/* Prepares CUDA/HIP C++. The vendor's compiler preprocesses it; we only scan it. */
#ifndef CLC_CXX_H
#define CLC_CXX_H

#include "compiler/compiler.h"
#include "compiler/source/finder.h"
#include "compiler/source/lexer.h"

clcuda_status clc_detect_language(clc_reader *reader, const clc_sources *sources,
                                  clcuda_language *language);
clcuda_status clc_prepare_cxx(clc_reader *reader, clc_sources *sources, clc_unit *unit);

clc_lexer clc_start_cxx_lexer(clc_reader *reader, const clc_file *file);

/* Adds what `file` mentions to unit->outline, which can be asked once it is finished. */
void clc_outline_cxx(clc_reader *reader, const clc_file *file, clc_unit *unit);
void clc_finish_outline(clc_outline *outline);

typedef struct clc_computed_include {
    const char *includer;
    clc_tokens tokens; /* after "#include" */
} clc_computed_include;

/* The directives of all files that decide what "#include MACRO" names. It starts as all zeros. */
typedef struct clc_cxx_macros {
    struct {
        clc_spelling **items;
        size_t count;
    } names;
    struct {
        clc_computed_include *items;
        size_t count;
    } includes;
    size_t combinations_tried;
} clc_cxx_macros;

typedef struct clc_includes {
    clc_include *items;
    size_t count;
} clc_includes;

void clc_note_cxx_macros(clc_reader *reader, const clc_file *file, clc_cxx_macros *macros);
/* Adds all that those includes may name. False if there may be more: a name depends on a macro of
 * the compiler's, or on too many others. */
bool clc_list_computed_includes(clc_reader *reader, clc_cxx_macros *macros, clc_includes *found);

/* Adds the kernels that `file` declares to unit->declared, and to unit->likely if `is_main`. Adds
 * its namespaces, and the extern "C" kernels in them, to unit->outline. */
void clc_scan_cxx_kernels(clc_reader *reader, const clc_file *file, bool is_main, clc_unit *unit);

#endif
