/* What is installed, as far as that shows without loading anything. */
#ifndef CLC_INSTALLED_H
#define CLC_INSTALLED_H

#include "os/library.h"

/* Appends each path that the search could lead to, in its order. Few of them exist. */
clcuda_status clc_list_candidates(clc_arena *arena, const clc_library_search *search,
                                  clc_strings *paths);

/* A process holds one libstdc++, the first that is asked for, and a newer one serves the users of
 * an older. So if a driver brings a newer one than the system has, as conda's do, this loads it
 * before another driver can load the system's. */
void clc_load_newest_cxx_library(void);

#endif
