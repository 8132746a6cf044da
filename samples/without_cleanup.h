/* For MSVC, which cannot release a handle at the end of its scope. The build puts this in front of
 * each sample, whose handles then last until it exits. A longer-lived program releases its own. */
#include <clcuda.h>

#ifndef CLCUDA_AUTO
#define CLCUDA_AUTO(type) clcuda_##type *
#endif
