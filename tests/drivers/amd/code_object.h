/* A code object is the ELF file that hiprtc makes. LLVM's "User Guide for AMDGPU Backend" has its
 * layout. */
#ifndef CODE_OBJECT_H
#define CODE_OBJECT_H

#include "processor.h"

#include <amd_comgr/amd_comgr.h>
#include <elf.h>

/* Stands before each kernel's code, and tells the hardware how to start a wave. */
typedef struct kernel_descriptor {
    uint32_t local_bytes, private_bytes, argument_bytes, reserved;
    int64_t entry; /* from the descriptor's own address */
    uint32_t unused[6];
    uint32_t resources1, resources2;
    uint16_t properties;
} kernel_descriptor;

typedef enum argument_kind {
    EXPLICIT, /* the others are hidden, and the runtime fills them in */
    GROUP_COUNT,
    GROUP_SIZE,
    DIMENSION_COUNT,
    DYNAMIC_LOCAL_BYTES,
    HOST_CALL_BUFFER,
    GRID_STATE,
    ALWAYS_ZERO
} argument_kind;

typedef struct argument {
    argument_kind kind;
    unsigned axis;
    size_t offset, bytes;
} argument;

struct loaded_kernel {
    loaded_module *module;
    char *name;
    const kernel_descriptor *descriptor;
    /* Some chips have a second file of vector registers (a0, a1, ...), which takes spills. */
    unsigned vector_registers, accumulators;
    unsigned max_group_size;
    argument *arguments;
    size_t argument_count;
};

struct loaded_module {
    unsigned generation;  /* 9 for gfx90a, 10 for gfx1030 */
    bool packs_ids;       /* a work-item's three ids arrive in one register */
    unsigned char *image; /* code and variables, as they lie in the device's memory */
    size_t image_bytes;
    const Elf64_Sym *symbols;
    size_t symbol_count;
    const char *symbol_names;
    loaded_kernel *kernels;
    size_t kernel_count;
    amd_comgr_disassembly_info_t disassembler;
    struct instruction **decoded; /* by the word at which each starts, once it has been reached */
    loaded_module *next;
};

/* Zeroed. Aborts if the host has no memory. */
void *allocate(size_t count, size_t bytes);

#endif
