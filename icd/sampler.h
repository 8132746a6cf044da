#ifndef CLCUDA_ICD_SAMPLER_H
#define CLCUDA_ICD_SAMPLER_H

#include "icd.h"

/* For a handle that is a sampler. */
clcuda_arg icd_sampler_argument(cl_sampler sampler);

#endif
