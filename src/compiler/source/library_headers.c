#include "compiler/source/library_headers.h"

#include "embedded.h"

#include <string.h>

static const clc_file headers[] = {
    {CLC_COLLECTIVES_HEADER, clc_embedded_collectives_cl},
    {"clcuda/tiles.h", clc_embedded_tiles_h},
    {"clcuda/tiles/adjacent.h", clc_embedded_adjacent_h},
    {"clcuda/tiles/exchange.h", clc_embedded_exchange_h},
    {"clcuda/tiles/histogram.h", clc_embedded_histogram_h},
    {"clcuda/tiles/lanes.h", clc_embedded_lanes_h},
    {"clcuda/tiles/load_store.h", clc_embedded_load_store_h},
    {"clcuda/tiles/merge_sort.h", clc_embedded_merge_sort_h},
    {"clcuda/tiles/radix_sort.h", clc_embedded_radix_sort_h},
    {"clcuda/tiles/reduce.h", clc_embedded_reduce_h},
    {"clcuda/tiles/scan.h", clc_embedded_scan_h},
    {"clcuda/tiles/shape.h", clc_embedded_shape_h},
    {"clcuda/tiles/tile.h", clc_embedded_tile_h},
};

/* ---- Only a program that defines a tile pays for reading the tiles ---- */

static bool defines_tile(const char *text) {
    return strstr(text, "CLCUDA_DEFINE_WORK_GROUP_TILE") ||
           strstr(text, "CLCUDA_DEFINE_SUB_GROUP_TILE");
}

static bool any_defines_tile(const clc_files *files) {
    for (size_t i = 0; i < files->count; i++)
        if (defines_tile(files->items[i].text))
            return true;
    return false;
}

const char *clc_library_header_meant(const clc_sources *sources, const char *name) {
    if (strcmp(name, "clcuda/collectives/without_tiles.h") == 0)
        return CLC_COLLECTIVES_HEADER;
    const bool wants_tiles =
        strcmp(name, CLC_COLLECTIVES_HEADER) == 0 &&
        (defines_tile(sources->main.text) || any_defines_tile(&sources->units) ||
         any_defines_tile(&sources->headers) || any_defines_tile(&sources->included));
    return wants_tiles ? "clcuda/tiles.h" : name;
}

/* ---- The headers are OpenCL C. For C++, that language's own words get a prefix. ---- */

/* device/collectives.cuh defines each of these, with the prefix. */
static bool is_opencl_word(const char *start, size_t length) {
    static const char words[] =
        "__global __local overloadable _Static_assert __typeof__ __builtin_types_compatible_p "
        "uchar ushort uint ulong get_local_id get_local_size barrier CLK_LOCAL_MEM_FENCE "
        "atomic_inc clamp popcount as_uint as_float as_ulong as_double cl_khr_fp64 INT_MIN INT_MAX "
        "UINT_MAX LONG_MIN LONG_MAX ULONG_MAX INFINITY __CLCUDA_INLINE__ __CLCUDA_SHUFFLE_WIDTH__ "
        "__CLCUDA_DRIVER_SUB_GROUPS__";
    char word[32] = "";
    return length < sizeof word && clc_has_word(words, memcpy(word, start, length));
}

static void add_as_cxx(clc_text *out, const char *text) {
    for (const char *start = text, *end; *start; start = end) {
        const bool is_name = clc_is_name_char(*start);
        for (end = start + 1; is_name && clc_is_name_char(*end);)
            end++;
        if (is_name && is_opencl_word(start, (size_t)(end - start)))
            clc_text_add(out, "clcuda_cl_");
        else if (*start == '#' && clc_starts_with(start, "#pragma OPENCL"))
            clc_text_add(out, "// ");
        clc_text_append(out, start, (size_t)(end - start));
    }
}

static const char *as_cxx(clc_reader *reader, const clc_file *header) {
    clc_text text = {0};
    if (header->text == clc_embedded_collectives_cl) {
        clc_text_add(&text, clc_embedded_collectives_cuh);
        clc_text_line_directive(&text, 1, header->name);
    }
    add_as_cxx(&text, header->text);
    return clc_reader_need(reader, clc_text_finish(&text, &reader->arena));
}

const char *clc_library_header(clc_reader *reader, const char *name, bool is_cxx) {
    for (size_t i = 0; i < CLC_COUNT(headers); i++)
        if (strcmp(name, headers[i].name) == 0)
            return is_cxx ? as_cxx(reader, &headers[i]) : headers[i].text;
    return NULL;
}
