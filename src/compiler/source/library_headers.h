/* <clcuda/collectives.h> and the headers that belong to it, which both languages find. */
#ifndef CLC_LIBRARY_HEADERS_H
#define CLC_LIBRARY_HEADERS_H

#include "compiler/source/reader.h"
#include "compiler/source/sources.h"

#define CLC_COLLECTIVES_HEADER "clcuda/collectives.h"

/* The header that an #include of this name stands for, given the text that has been read so far. */
const char *clc_library_header_meant(const clc_sources *sources, const char *name);
/* Its text in that language, or NULL if it is none of these. Runs under clc_reader_run. */
const char *clc_library_header(clc_reader *reader, const char *name, bool is_cxx);

#endif
