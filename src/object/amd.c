/* AMD's code objects from version 3 on, as LLVM's "User Guide for AMDGPU Backend" has them, and the
 * bundles of them that hipcc makes. */
#include "base/size.h"
#include "object/elf.h"
#include "object/formats.h"
#include "object/message_pack.h"

#include <string.h>

enum { METADATA_NOTE = 32, NOTE_HEAD = 12 };

/* A walk over the kernels' descriptions, which starts as zeros. A linked object may have a note
 * from each of its parts. */
typedef struct {
    size_t sections_seen, kernels_left;
    clc_bytes notes, kernels; /* what is left of the section, and of the note's list */
} description_walk;

static void take_note(description_walk *walk) {
    const clc_bytes notes = walk->notes;
    const size_t start = NOTE_HEAD + clc_round_up(clc_number_at(notes, 0, 4), 4);
    const size_t size = clc_number_at(notes, 4, 4);
    const size_t end = start + clc_round_up(size, 4);
    if (clc_number_at(notes, 8, 4) == METADATA_NOTE)
        walk->kernels =
            clc_pack_items(clc_pack_member(clc_bytes_at(notes, start, size), "amdhsa.kernels"),
                           &walk->kernels_left);
    walk->notes = clc_bytes_at(notes, end, notes.size - end);
}

/* Empty at the end. */
static clc_bytes next_description(clc_bytes object, description_walk *walk) {
    while (!walk->kernels_left || !walk->kernels.size) {
        if (walk->notes.size) {
            take_note(walk);
            continue;
        }
        if (walk->sections_seen == clc_elf_section_count(object))
            return (clc_bytes){"", 0};
        const clc_elf_section section = clc_elf_section_at(object, walk->sections_seen++);
        if (section.type == CLC_ELF_NOTES)
            walk->notes = section.contents;
    }
    const clc_bytes kernel = walk->kernels;
    walk->kernels = clc_pack_next(kernel);
    walk->kernels_left--;
    return kernel;
}

clcuda_status clc_amd_descriptions(clc_bytes object, clc_arena *arena, clc_catalog *descriptions) {
    description_walk walk = {0};
    for (clc_bytes kernel; (kernel = next_description(object, &walk)).size;)
        CLC_TRY(clc_catalog_add(arena, descriptions,
                                clc_pack_string(clc_pack_member(kernel, ".name")), kernel));
    return CLCUDA_OK;
}

static clc_bytes description_of(clc_bytes object, const char *symbol) {
    description_walk walk = {0};
    clc_bytes kernel = next_description(object, &walk);
    while (kernel.size && !clc_pack_equals(clc_pack_member(kernel, ".name"), symbol))
        kernel = next_description(object, &walk);
    return kernel;
}

static uint32_t number_in(clc_bytes map, const char *key) {
    return (uint32_t)clc_pack_number(clc_pack_member(map, key));
}

void clc_amd_signature(clc_bytes kernel, clc_found_signature *found) {
    size_t count = 0;
    clc_bytes item = clc_pack_items(clc_pack_member(kernel, ".args"), &count);
    for (; count; count--, item = clc_pack_next(item)) {
        const clc_bytes kind = clc_pack_member(item, ".value_kind");
        clcuda_parameter parameter = {.bytes = number_in(item, ".size")};
        if (clc_pack_equals(kind, "global_buffer"))
            parameter = (clcuda_parameter){.kind = CLCUDA_PARAMETER_BUFFER,
                                           .is_const = number_in(item, ".is_const") != 0};
        if (!clc_pack_starts_with(kind, "hidden_"))
            clc_found_parameter(found, found->count, parameter);
    }
    item = clc_pack_items(clc_pack_member(kernel, ".reqd_workgroup_size"), &count);
    for (size_t d = 0; count == 3 && d < 3; d++, item = clc_pack_next(item))
        found->required_local[d] = (uint32_t)clc_pack_number(item);
}

void clc_amd_resources(clc_bytes object, const char *symbol, clcuda_kernel_info *info) {
    const clc_bytes kernel = description_of(object, symbol);
    info->registers = number_in(kernel, ".vgpr_count");
    info->scalar_registers = number_in(kernel, ".sgpr_count");
    info->spills = number_in(kernel, ".vgpr_spill_count") + number_in(kernel, ".sgpr_spill_count");
    info->private_memory = number_in(kernel, ".private_segment_fixed_size");
    info->local_memory = number_in(kernel, ".group_segment_fixed_size");
    info->max_group_size = number_in(kernel, ".max_flat_workgroup_size");
}

/* An entry's name is like "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-". */
static bool is_for(const char *name, const char *architecture) {
    const char *at = strstr(name, "-gfx");
    return at && strcspn(at + 1, ":") == strlen(architecture) &&
           clc_starts_with(at + 1, architecture);
}

clcuda_status clc_bundle_member(clc_bytes bundle, const char *architecture, clc_bytes *member) {
    enum { COUNT_AT = 24, ENTRIES_AT = 32, ENTRY_HEAD = 24, MOST_NAME = 127 };
    clc_text names = {0};
    uint64_t at = ENTRIES_AT;
    bool is_found = false;
    for (uint64_t left = clc_number_at(bundle, COUNT_AT, 8); left && at < bundle.size && !is_found;
         left--) {
        const clc_bytes id =
            clc_bytes_at(bundle, at + ENTRY_HEAD, clc_number_at(bundle, at + 16, 8));
        char name[MOST_NAME + 1] = {0};
        memcpy(name, id.data, clc_smaller(id.size, MOST_NAME));
        *member =
            clc_bytes_at(bundle, clc_number_at(bundle, at, 8), clc_number_at(bundle, at + 8, 8));
        is_found = is_for(name, architecture);
        clc_text_format(&names, " '%s'", name);
        at += ENTRY_HEAD + id.size;
    }
    const clcuda_status status =
        !is_found
            ? CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "the bundle has no code for %s, only for%s",
                       architecture, names.length ? clc_text_string(&names) : " nothing")
        : member->size ? CLCUDA_OK
                       : CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                                  "the bundle is truncated to %zu bytes", bundle.size);
    clc_text_free(&names);
    return status;
}
