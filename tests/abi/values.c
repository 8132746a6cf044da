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
PIN(sizeof(clcuda_extremum), 16);
PIN(offsetof(clcuda_extremum, value), 8);

/* Where appendable.txt lets a struct grow, abidiff overlooks other changes to it too. */
/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): types and members */
#define FIELD(owner, name, type, offset, bytes)                                                    \
    PIN(offsetof(clcuda_##owner, name), offset);                                                   \
    PIN(sizeof(((clcuda_##owner *)0)->name), bytes);                                               \
    PIN(_Generic(((clcuda_##owner *)0)->name, type : 1, default : 0), 1)

FIELD(device_info, name, const char *, 0, 8);
FIELD(device_info, selector, const char *, 8, 8);
FIELD(device_info, vendor_name, const char *, 16, 8);
FIELD(device_info, version, const char *, 24, 8);
FIELD(device_info, driver_version, const char *, 32, 8);
FIELD(device_info, architecture, const char *, 40, 8);
FIELD(device_info, board_name, const char *, 48, 8);
FIELD(device_info, extensions, const char *, 56, 8);
FIELD(device_info, pci_address, const char *, 64, 8);
FIELD(device_info, uuid, const char *, 72, 8);
FIELD(device_info, backend, clcuda_backend, 80, 4);
FIELD(device_info, vendor, clcuda_vendor, 84, 4);
FIELD(device_info, type, clcuda_device_type, 88, 4);
FIELD(device_info, version_major, uint32_t, 92, 4);
FIELD(device_info, version_minor, uint32_t, 96, 4);
FIELD(device_info, has_fp64, uint32_t, 100, 4);
FIELD(device_info, has_fp16, uint32_t, 104, 4);
FIELD(device_info, core_clock_mhz, uint32_t, 108, 4);
FIELD(device_info, memory_clock_mhz, uint32_t, 112, 4);
FIELD(device_info, memory_bus_bits, uint32_t, 116, 4);
FIELD(device_info, compute_units, uint32_t, 120, 4);
FIELD(device_info, execution_units, uint32_t, 124, 4);
FIELD(device_info, sub_group_size, uint32_t, 128, 4);
FIELD(device_info, buffer_alignment, uint32_t, 132, 4);
FIELD(device_info, max_group_size, size_t, 136, 8);
FIELD(device_info, max_local_size, size_t *, 144, 24);
FIELD(device_info, local_memory, uint64_t, 168, 8);
FIELD(device_info, global_memory, uint64_t, 176, 8);
FIELD(device_info, max_allocation, uint64_t, 184, 8);
FIELD(device_info, max_image_2d, size_t *, 192, 16);
FIELD(device_info, max_image_3d, size_t *, 208, 24);
FIELD(image_info, order, clcuda_channel_order, 0, 4);
FIELD(image_info, type, clcuda_channel_type, 4, 4);
FIELD(image_info, dimensions, uint32_t, 8, 4);
FIELD(image_info, flags, uint32_t, 12, 4);
FIELD(image_info, size, size_t *, 16, 24);
FIELD(image_info, pixel_bytes, size_t, 40, 8);
FIELD(signature, name, const char *, 0, 8);
FIELD(signature, text, const char *, 8, 8);
FIELD(signature, parameters, const clcuda_parameter *, 16, 8);
FIELD(signature, parameter_count, size_t, 24, 8);
FIELD(signature, required_local, size_t *, 32, 24);
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */
