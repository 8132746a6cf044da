/* NVIDIA's and AMD's extensions that describe a device. Programs choose their kernels by these. */
#include "platform.h"

#include <ctype.h>

/* Khronos's headers lack these, which NVIDIA's driver answers and programs ask for. */
enum {
    ASYNC_ENGINE_COUNT_NV = 0x4007,
    PCI_BUS_ID_NV = 0x4008,
    PCI_SLOT_ID_NV = 0x4009,
    PCI_DOMAIN_ID_NV = 0x400a
};

/* Every GPU of AMD's that HIP runs on has so many. */
enum { LOCAL_MEMORY_BANKS = 32 };

icd_pci_address icd_pci_address_of(cl_device_id device) {
    cl_uint parts[4] = {0};
    const char *text = device->info->pci_address;
    for (size_t i = 0; i < ICD_COUNT(parts) && isxdigit((unsigned char)*text); i++) {
        char *end = NULL;
        parts[i] = (cl_uint)strtoul(text, &end, 16);
        text = *end ? end + 1 : end;
    }
    return (icd_pci_address){parts[0], parts[1], parts[2], parts[3]};
}

bool icd_is_of_nvidia(cl_device_id device) {
    return icd_starts_with(device->info->architecture, "sm_");
}

bool icd_is_of_amd(cl_device_id device) {
    return icd_starts_with(device->info->architecture, "gfx");
}

static cl_int reply_as_nvidia(icd_reply reply, cl_device_id device, cl_device_info name) {
    const clcuda_device_info *info = device->info;
    const cl_uint capability = (cl_uint)strtoul(info->architecture + strlen("sm_"), NULL, 10);
    const icd_pci_address pci = icd_pci_address_of(device);
    switch (name) {
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: return ICD_REPLY(reply, cl_uint, capability / 10);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: return ICD_REPLY(reply, cl_uint, capability % 10);
    case CL_DEVICE_REGISTERS_PER_BLOCK_NV:
        return ICD_REPLY(reply, cl_uint, info->registers_per_group);
    case CL_DEVICE_WARP_SIZE_NV: return ICD_REPLY(reply, cl_uint, info->sub_group_size);
    case CL_DEVICE_GPU_OVERLAP_NV: return ICD_REPLY(reply, cl_bool, info->copy_engines > 0);
    case CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV: return ICD_REPLY(reply, cl_bool, info->has_time_limit);
    case CL_DEVICE_INTEGRATED_MEMORY_NV: return ICD_REPLY(reply, cl_bool, info->has_unified_memory);
    case ASYNC_ENGINE_COUNT_NV: return ICD_REPLY(reply, cl_uint, info->copy_engines);
    case PCI_BUS_ID_NV: return ICD_REPLY(reply, cl_uint, pci.bus);
    case PCI_SLOT_ID_NV: return ICD_REPLY(reply, cl_uint, pci.device << 3 | pci.function);
    case PCI_DOMAIN_ID_NV: return ICD_REPLY(reply, cl_uint, pci.domain);
    default: return CL_INVALID_VALUE;
    }
}

/* In KiB: all of it, and the largest block. */
static cl_int reply_free_memory(icd_reply reply, cl_device_id device) {
    uint64_t bytes = 0;
    clcuda_context *context = NULL;
    const cl_int code = ICD_CALL(NULL, (context = clcuda_context_create(device->device),
                                        clcuda_context_memory(context, &bytes, NULL)));
    clcuda_context_release(context);
    const size_t sizes[] = {bytes >> 10, bytes >> 10};
    return code ? code : icd_reply_bytes(reply, sizes, sizeof sizes);
}

/* A kind of 32 bits, which is 1 for PCI Express, and the address in the last three of 24 bytes. */
static cl_int reply_topology(icd_reply reply, icd_pci_address pci) {
    const struct {
        cl_uint kind;
        cl_uchar unused[17], bus, device, function;
    } topology = {1, {0}, (cl_uchar)pci.bus, (cl_uchar)pci.device, (cl_uchar)pci.function};
    return icd_reply_bytes(reply, &topology, sizeof topology);
}

static cl_int reply_as_amd(icd_reply reply, cl_device_id device, cl_device_info name) {
    const clcuda_device_info *info = device->info;
    /* "gfx90a" is 9, 0 and 10, and "gfx1030" is 10, 3 and 0. */
    const cl_uint digits = (cl_uint)strtoul(info->architecture + strlen("gfx"), NULL, 16);
    const cl_uint major = (digits >> 12) * 10 + (digits >> 8 & 15);
    const bool is_rdna = major >= 10;
    switch (name) {
    case CL_DEVICE_BOARD_NAME_AMD: return icd_reply_text(reply, info->board_name);
    case CL_DEVICE_TOPOLOGY_AMD: return reply_topology(reply, icd_pci_address_of(device));
    case CL_DEVICE_GLOBAL_FREE_MEMORY_AMD: return reply_free_memory(reply, device);
    case CL_DEVICE_GFXIP_MAJOR_AMD: return ICD_REPLY(reply, cl_uint, major);
    case CL_DEVICE_GFXIP_MINOR_AMD: return ICD_REPLY(reply, cl_uint, digits >> 4 & 15);
    /* From RDNA on, HIP's compute unit is a pair of the hardware's, with two of these each. */
    case CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD: return ICD_REPLY(reply, cl_uint, 4);
    case CL_DEVICE_SIMD_WIDTH_AMD: return ICD_REPLY(reply, cl_uint, is_rdna ? 32 : 16);
    case CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD: return ICD_REPLY(reply, cl_uint, 1);
    case CL_DEVICE_WAVEFRONT_WIDTH_AMD: return ICD_REPLY(reply, cl_uint, info->sub_group_size);
    case CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD:
        return ICD_REPLY(reply, cl_uint, (cl_uint)info->local_memory_per_unit);
    case CL_DEVICE_LOCAL_MEM_BANKS_AMD: return ICD_REPLY(reply, cl_uint, LOCAL_MEMORY_BANKS);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD: return ICD_REPLY(reply, size_t, info->max_group_size);
    /* The library does not tell these. */
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD:
    case CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD: return ICD_REPLY(reply, size_t, 0);
    case CL_DEVICE_PROFILING_TIMER_OFFSET_AMD: return ICD_REPLY(reply, cl_ulong, 0);
    case CL_DEVICE_PCIE_ID_AMD:
    case CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD:
    case CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD:
    case CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD:
    case CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD:
    case CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD: return ICD_REPLY(reply, cl_uint, 0);
    default: return CL_INVALID_VALUE;
    }
}

cl_int icd_reply_as_vendor(icd_reply reply, cl_device_id device, cl_device_info name) {
    if (icd_is_of_nvidia(device))
        return reply_as_nvidia(reply, device, name);
    return icd_is_of_amd(device) ? reply_as_amd(reply, device, name) : CL_INVALID_VALUE;
}
