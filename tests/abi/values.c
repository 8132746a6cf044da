/* The part of the ABI that libabigail does not watch. Compiling this is the test. */
#include <clcuda/primitives.h>

#define PIN(expression, value) _Static_assert((expression) == (value), #expression)

PIN(CLCUDA_ARG_UNSET, 0);
PIN(CLCUDA_ARG_SIGNED, 1);
PIN(CLCUDA_ARG_UNSIGNED, 2);
PIN(CLCUDA_ARG_FLOATING, 3);
PIN(CLCUDA_ARG_BUFFER, 4);
PIN(CLCUDA_ARG_LOCAL, 5);
PIN(CLCUDA_ARG_BYTES, 6);
PIN(CLCUDA_ARG_NULL, 7);
PIN(CLCUDA_ARG_IMAGE, 8);
PIN(CLCUDA_ARG_SAMPLER, 9);
PIN(offsetof(clcuda_parameter, reserved), offsetof(clcuda_parameter, is_const) + 4);
PIN(offsetof(clcuda_parameter, alignment), offsetof(clcuda_parameter, reserved));
PIN(sizeof(clcuda_extremum), 16);
PIN(offsetof(clcuda_extremum, value), 8);
