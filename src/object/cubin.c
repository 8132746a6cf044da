/* A cubin describes its kernels in lists of attributes: one section for all of them, and one for
 * each. NVIDIA documents none of this; the numbers are those that nvdisasm names EIATTR_*, and the
 * tests hold them against NVRTC's own report. */
#include "object/elf.h"
#include "object/formats.h"

#include <string.h>

enum {
    MAX_THREADS = 0x05,
    REQUIRED_THREADS = 0x10,
    FRAME_SIZE = 0x11,
    STACK_SIZE = 0x12, /* with that of what it calls */
    PARAMETER = 0x17,
    REGISTER_COUNT = 0x2f,
    LARGE_PARAMETER = 0x45,
    ANNOTATIONS = 0x55,
};

enum { HAS_CONTENTS = 4, SPILL_ANNOTATION = 1, PARAMETER_SIZE_SHIFT = 18 };

typedef struct {
    unsigned kind;
    clc_bytes contents;
} attribute;

/* Takes it off the front of the list. False at the end. */
static bool next_attribute(clc_bytes *list, attribute *next) {
    const uint64_t size =
        clc_number_at(*list, 0, 1) == HAS_CONTENTS ? clc_number_at(*list, 2, 2) : 0;
    if (list->size < 4 + size)
        return false;
    *next = (attribute){(unsigned)clc_number_at(*list, 1, 1), clc_bytes_at(*list, 4, size)};
    *list = clc_bytes_at(*list, 4 + size, list->size - 4 - size);
    return true;
}

static uint32_t word_of(attribute a, size_t index) {
    return (uint32_t)clc_number_at(a.contents, 4 * index, 4);
}

static const char own_list_prefix[] = ".nv.info.";

clcuda_status clc_cubin_descriptions(clc_bytes cubin, clc_arena *arena, clc_catalog *descriptions) {
    for (size_t i = 0; i < clc_elf_section_count(cubin); i++) {
        const clc_elf_section section = clc_elf_section_at(cubin, i);
        if (!clc_starts_with(section.name, own_list_prefix))
            continue;
        const char *symbol = section.name + strlen(own_list_prefix);
        CLC_TRY(clc_catalog_add(arena, descriptions, (clc_bytes){symbol, strlen(symbol)},
                                section.contents));
    }
    return CLCUDA_OK;
}

void clc_cubin_signature(clc_bytes list, clc_found_signature *found) {
    for (attribute a; next_attribute(&list, &a);) {
        if (a.kind == PARAMETER || a.kind == LARGE_PARAMETER)
            clc_found_parameter(found, word_of(a, 1) & UINT16_MAX,
                                clc_parameter_of_size(a.kind == PARAMETER
                                                          ? word_of(a, 2) >> PARAMETER_SIZE_SHIFT
                                                          : word_of(a, 2) & UINT16_MAX));
        for (size_t d = 0; a.kind == REQUIRED_THREADS && d < 3; d++)
            found->required_local[d] = word_of(a, d);
    }
}

/* From sm_90 the size takes in a kibibyte that the driver keeps for itself. */
static uint64_t local_memory_of(clc_bytes cubin, const char *symbol) {
    enum { ABI_VERSION = 8, FLAGS = 0x30, RESERVED = 1024 };
    const uint64_t architecture =
        clc_number_at(cubin, FLAGS + (clc_number_at(cubin, ABI_VERSION, 1) >= 8), 1);
    const uint64_t size = clc_elf_find_section(cubin, ".nv.shared.", symbol).size;
    return architecture >= 90 && size >= RESERVED ? size - RESERVED : size;
}

void clc_cubin_resources(clc_bytes cubin, const char *symbol, clcuda_kernel_info *info) {
    const clc_elf_symbols table = clc_elf_symbols_of(cubin);
    clc_bytes list = clc_elf_find_section(cubin, ".nv.info", "").contents;
    for (attribute a; next_attribute(&list, &a);) {
        if (strcmp(clc_elf_symbol_at(&table, word_of(a, 0)).name, symbol) != 0)
            continue;
        const uint32_t value = word_of(a, 1);
        if (a.kind == REGISTER_COUNT)
            info->registers = value;
        if ((a.kind == FRAME_SIZE || a.kind == STACK_SIZE) && value > info->private_memory &&
            value != UINT32_MAX) /* which stands for recursion */
            info->private_memory = value;
    }
    list = clc_elf_find_section(cubin, own_list_prefix, symbol).contents;
    for (attribute a; next_attribute(&list, &a);) {
        if (a.kind == MAX_THREADS || a.kind == REQUIRED_THREADS)
            info->max_group_size = (size_t)word_of(a, 0) * word_of(a, 1) * word_of(a, 2);
        for (size_t i = 0; a.kind == ANNOTATIONS && word_of(a, i) == SPILL_ANNOTATION; i += 2)
            info->spills++;
    }
    info->local_memory = local_memory_of(cubin, symbol);
}
