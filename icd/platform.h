/* The one platform and its devices. All last as long as the process. */
#ifndef CLCUDA_ICD_PLATFORM_H
#define CLCUDA_ICD_PLATFORM_H

#include "icd.h"

#define ICD_VERSION "OpenCL 3.0 clcuda " CLCUDA_VERSION

struct _cl_platform_id {
    icd_object object;
};

struct _cl_device_id {
    icd_object object;
    clcuda_device *device;
    const clcuda_device_info *info;
};

/* The library takes images of millions of pixels a side, and samples them in software. Programs
 * size theirs by the limits, so those are at most what NVIDIA's texture units take in every shape.
 */
enum { ICD_MAX_IMAGE_SIDE = 32768, ICD_MAX_IMAGE_3D_SIDE = 16384, ICD_MAX_IMAGE_LAYERS = 2048 };

extern struct _cl_platform_id icd_platform;

/* NULL stands for ours. */
cl_int icd_require_platform(cl_platform_id platform);

static inline size_t icd_group_multiple(cl_device_id device) {
    return device->info->sub_group_size ? device->info->sub_group_size : 1;
}

/* device.c */
cl_device_type icd_device_type(cl_device_id device);

/* vendor.c */
typedef struct icd_pci_address {
    cl_uint domain, bus, device, function;
} icd_pci_address;

icd_pci_address icd_pci_address_of(cl_device_id device);
/* Whether it is a GPU of that make, whose architecture is known. */
bool icd_is_of_nvidia(cl_device_id device);
bool icd_is_of_amd(cl_device_id device);
cl_int icd_reply_as_vendor(icd_reply reply, cl_device_id device, cl_device_info name);

/* language.c: what a device has of OpenCL C. */
bool icd_has_c_feature(cl_device_id device, const char *feature);
bool icd_has_sub_groups(cl_device_id device);
/* Options that make a program's macros say what the queries do, with spaces between them. The text
 * is for free(), and NULL if memory runs out. */
char *icd_macro_options(cl_device_id device);
cl_int icd_reply_about_language(icd_reply reply, cl_device_id device, cl_device_info name);

#endif
