// What goes before <stdint.h> beside a toolkit's headers.
#if __has_include(<cuda/std/cstdint>) && !defined(__HIPCC_RTC__)
#include <cuda/std/cstdint> // first, because it defines the limits without asking
#define CLCUDA_HAS_LEAST_TYPES
#endif
