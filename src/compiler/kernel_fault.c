/* Puts a checked kernel's fault into words. */
#include "compiler/compiler.h"

#include <inttypes.h>

static const char is_read_only[] = " and is const or read-only";

static const char *verb_of(const clc_check_site *site) {
    return site->is_write ? "writes" : "reads";
}

static void add_object(clc_text *out, const clc_checked_object *object) {
    clc_text_format(out, *object->name ? "the %s '%s'" : "a %s%s", object->noun, object->name);
}

static void add_bytes(clc_text *out, const clc_check_site *site, int64_t offset) {
    clc_text_format(out, "%s %" PRIu64 " byte%s at offset %" PRId64 " of ", verb_of(site),
                    site->bytes, site->bytes == 1 ? "" : "s", offset);
}

static void add_element(clc_text *out, const clc_check_site *site, const clc_checked_object *object,
                        int64_t offset) {
    const int64_t bytes = (int64_t)object->grown_element;
    clc_text_format(out, "%s element %" PRId64 " of ", verb_of(site),
                    offset / bytes - (offset % bytes < 0));
    add_object(out, object);
    clc_text_format(out, ", which has %" PRIu64 "%s", object->bytes / object->grown_element,
                    (uint64_t)offset < object->bytes ? is_read_only : "");
}

static void add_access(clc_text *out, const clc_fault_table *table, const clc_check_site *site,
                       const clc_fault_record *record) {
    const int64_t offset = (int64_t)record->offset;
    if (record->object - (uint64_t)CLC_FIRST_OBJECT >= table->objects.count) {
        add_bytes(out, site, offset);
        clc_text_add(out, "a null pointer");
        return;
    }
    const clc_checked_object *object = &table->objects.items[record->object - CLC_FIRST_OBJECT];
    if (object->grown_element) {
        add_element(out, site, object, offset);
        return;
    }
    add_bytes(out, site, offset);
    const uint64_t size = object->is_argument ? record->size : object->bytes;
    add_object(out, object);
    clc_text_format(out, ", which has %" PRIu64 " byte%s", size, size == 1 ? "" : "s");
    if (size < site->bytes || record->offset > size - site->bytes) {
        if (site->bytes > 1 && offset % (int64_t)site->bytes == 0 && size % site->bytes == 0)
            clc_text_format(out, " (element %" PRId64 " of %" PRIu64 ")",
                            offset / (int64_t)site->bytes, size / site->bytes);
    } else if (record->offset % site->alignment) {
        clc_text_format(out, ": misaligned, as that offset is no multiple of %" PRIu64,
                        site->alignment);
    } else {
        clc_text_add(out, is_read_only);
    }
}

static void add_index(clc_text *out, const clc_check_site *site, const clc_fault_record *record) {
    clc_text_format(out,
                    "%s element %" PRId64 " of '%s', which has %" PRIu64 " (offset %" PRId64
                    " of %" PRIu64 " bytes)",
                    verb_of(site), (int64_t)record->offset, site->name, site->count,
                    (int64_t)(record->offset * site->bytes), site->count * site->bytes);
}

static void add_pixel(clc_text *out, const clc_check_site *site, const clc_fault_record *record) {
    static const char *const axes[][2] = {{"x", "width"},
                                          {"y", "height"},
                                          {"z", "depth"},
                                          [CLC_LAYER_AXIS] = {"layer", "number of layers"}};
    const char *const *axis = axes[record->object % CLC_COUNT(axes)];
    clc_text_format(out, "%s at %s = %" PRId64 " of the image '%s', whose %s is %" PRIu64,
                    verb_of(site), axis[0], (int64_t)record->offset, site->name, axis[1],
                    record->size);
}

void clc_explain_kernel_fault(const clc_fault_table *table, const clc_fault_record *record,
                              const char *kernel, clc_text *out) {
    /* What goes through a pointer of unknown origin can reach the record too. */
    if (record->site - (uint64_t)1 >= table->sites.count) {
        clc_text_format(out, "kernel '%s' wrote over the record of its own faults", kernel);
        return;
    }
    const clc_check_site *site = &table->sites.items[record->site - 1];
    clc_text_format(
        out, "%s:%" PRIu32 ": in kernel '%s', work-item (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ") ",
        site->file, site->line, kernel, record->item[0], record->item[1], record->item[2]);
    switch (site->kind) {
    case CLC_SITE_POINTER: add_access(out, table, site, record); break;
    case CLC_SITE_INDEX: add_index(out, site, record); break;
    case CLC_SITE_PIXEL: add_pixel(out, site, record); break;
    case CLC_SITE_DIVISION: clc_text_add(out, "makes an integer division by zero"); break;
    case CLC_SITE_ASSERTION: clc_text_format(out, "fails the assertion '%s'", site->name); break;
    }
    const uint64_t more = ((uint64_t)record->count_high << 32 | record->count) - 1;
    clc_text_format(out, "; the launch had %" PRIu64 " more fault%s", more, more == 1 ? "" : "s");
}
