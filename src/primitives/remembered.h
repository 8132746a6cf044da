/* The shapes that the compile cache keeps for a device, as words of $CLCUDA_TUNING. */
#ifndef CLC_REMEMBERED_H
#define CLC_REMEMBERED_H

#include "primitives/tuning.h"

/* clc_choose_tuning, with what is remembered for the device. */
clcuda_status clc_tuning_for_device(const clcuda_device *device, clc_tuning *tuning);

/* Each of these words replaces the one of its name and size, and the other words stay. It is
 * CLCUDA_ERROR_INVALID_STATE if they have not reached the disk. */
clcuda_status clc_remember_more_shapes(const clcuda_device *device, const char *words);

#endif
