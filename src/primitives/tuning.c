#include "primitives/tuning.h"

#include "base/size.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

enum { SCALED_FROM = 4 }; /* bytes */

static const char *const family_names[CLC_FAMILY_COUNT] = {"cpu", "gpu", "nvidia", "amd"};
static const char *const size_names[CLC_SIZE_CLASS_COUNT] = {"1", "2", "4", "8", "16"};

static const clc_tuning families[CLC_FAMILY_COUNT] = {
    /* A group is one work-item, whose loops the compiler vectorises. */
    [CLC_CPU] = {.prefers_serial = true, .shortest_span = 1 << 15, .longest_span = 1 << 19},
    /* No promise that a waiting group lets others run. */
    [CLC_GPU] = {.vectors = true, .longest_span = 1 << 19},
    /* NVIDIA's GPUs start groups in order, which CUB's scan relies on too. */
    [CLC_NVIDIA] = {.single_pass = true, .vectors = true, .ranks = true, .longest_span = 1 << 23},
    [CLC_AMD] = {.single_pass = true,
                 .tickets = true,
                 .vectors = true,
                 .ranks = true,
                 .longest_span = 1 << 23},
};

static void take_shipped_shapes(clc_tuning *tuning) {
    for (size_t i = 0; i < CLC_ALGORITHM_COUNT; i++) {
        const clc_algorithm_row *row = &clc_algorithms[i];
        const bool is_cramped =
            tuning->family == CLC_NVIDIA && tuning->local_memory < row->nvidia_local_memory;
        const clc_family family = is_cramped ? CLC_GPU : tuning->family;
        tuning->shapes[i] = row->shapes[family];
        memcpy(tuning->by_size[i], row->by_size[family], sizeof tuning->by_size[i]);
    }
}

static void take_family(clc_family family, clc_tuning *tuning) {
    const uint64_t local_memory = tuning->local_memory;
    *tuning = families[family];
    tuning->local_memory = local_memory;
    tuning->family = family;
    take_shipped_shapes(tuning);
}

bool clc_is_llvmpipe(const clcuda_device_info *device) {
    return strstr(device->name, "llvmpipe");
}

bool clc_is_oclgrind(const clcuda_device_info *device) {
    return strstr(device->name, "Oclgrind");
}

static clc_family family_of(const clc_device_spec *spec) {
    if (spec->groups_can_wait)
        return spec->info.vendor == CLCUDA_VENDOR_NVIDIA ? CLC_NVIDIA : CLC_AMD;
    /* llvmpipe runs work-items in vectors as a GPU does, and ends their loops after 65,535 rounds.
     */
    return spec->info.type == CLCUDA_DEVICE_CPU && !clc_is_llvmpipe(&spec->info) ? CLC_CPU
                                                                                 : CLC_GPU;
}

bool clc_next_word(const char **word, size_t *length) {
    if (!*word)
        return false;
    *word += *length + strspn(*word + *length, ", ");
    *length = strcspn(*word, ", ");
    return *length != 0;
}

static bool is_word(const char *word, size_t length, const char *name) {
    return name && strlen(name) == length && strncmp(word, name, length) == 0;
}

static size_t index_of(const char *word, size_t length, const char *const *names, size_t count) {
    size_t i = 0;
    while (i < count && !is_word(word, length, names[i]))
        i++;
    return i;
}

bool clc_read_shape_name(const char *word, size_t length, clc_algorithm *algorithm,
                         clc_size_class *size) {
    const size_t name_length = clc_smaller(strcspn(word, ":"), length);
    *algorithm = 0;
    while (*algorithm < CLC_ALGORITHM_COUNT &&
           !is_word(word, name_length, clc_algorithms[*algorithm].name))
        ++*algorithm;
    *size = CLC_SIZE_CLASS_COUNT;
    if (name_length < length)
        *size = (clc_size_class)index_of(word + name_length + 1, length - name_length - 1,
                                         size_names, CLC_SIZE_CLASS_COUNT);
    return *algorithm < CLC_ALGORITHM_COUNT &&
           (name_length == length || *size < CLC_SIZE_CLASS_COUNT);
}

bool clc_shape_is_allowed(clc_shape shape) {
    enum { MOST_IN_FIELD = 4096, MOST_IN_TILE = 1 << 15 };
    const size_t fields[] = {shape.group, shape.rows, shape.run, shape.spans};
    for (size_t i = 0; i < CLC_COUNT(fields); i++)
        if (!fields[i] || fields[i] > MOST_IN_FIELD)
            return false;
    return (uint64_t)shape.group * shape.rows * shape.run <= MOST_IN_TILE;
}

/* GROUPxROWSxRUNxSPANS; fields that are left out keep their value. */
static bool read_shape(const char *at, const char *end, clc_shape *shape) {
    size_t *const fields[] = {&shape->group, &shape->rows, &shape->run, &shape->spans};
    for (size_t i = 0; i < CLC_COUNT(fields) && clc_is_digit(*at); i++) {
        char *next = NULL;
        *fields[i] = strtoul(at, &next, 10);
        if (next == end)
            return clc_shape_is_allowed(*shape);
        at = *next == 'x' ? next + 1 : end;
    }
    return false;
}

void clc_write_shape_word(char word[CLC_SHAPE_WORD_BYTES], clc_algorithm algorithm,
                          clc_size_class size, clc_shape shape) {
    (void)snprintf(word, CLC_SHAPE_WORD_BYTES, "%s:%s=%zux%zux%zux%zu",
                   clc_algorithms[algorithm].name, size_names[size], shape.group, shape.rows,
                   shape.run, shape.spans);
}

/* NAME=SHAPE is for every size and for the algorithms that follow NAME; NAME:BYTES=SHAPE is not.
 * Every algorithm that is not apart follows the name "all". */
static bool amend_shapes(const char *word, size_t length, clc_tuning *tuning) {
    const size_t head_length = strcspn(word, "=");
    const bool is_for_all = clc_starts_with(word, "all=");
    clc_algorithm named = CLC_ALGORITHM_COUNT;
    clc_size_class size = CLC_SIZE_CLASS_COUNT;
    if (head_length >= length ||
        (!is_for_all && !clc_read_shape_name(word, head_length, &named, &size)))
        return false;
    const char *numbers = word + head_length + 1;
    if (size < CLC_SIZE_CLASS_COUNT) {
        tuning->by_size[named][size] = clc_shape_for(tuning, named, size);
        return read_shape(numbers, word + length, &tuning->by_size[named][size]);
    }
    for (clc_algorithm algorithm = 0; algorithm < CLC_ALGORITHM_COUNT; algorithm++) {
        const clc_algorithm_row *row = &clc_algorithms[algorithm];
        if (is_for_all ? row->is_apart
                       : algorithm != named && !is_word(word, head_length, row->follows))
            continue;
        memset(tuning->by_size[algorithm], 0, sizeof tuning->by_size[algorithm]);
        if (!read_shape(numbers, word + length, &tuning->shapes[algorithm]))
            return false;
    }
    return true;
}

#define A_SHAPE                                                                                    \
    "a shape of up to 32768 elements such as scan=256x8x4, or scan:8=256x4x2 for elements of 1, "  \
    "2, 4, 8 or 16 bytes"

static clcuda_status amend_all_shapes(const char *words, clc_tuning *tuning) {
    for (size_t length = 0; clc_next_word(&words, &length);)
        if (!amend_shapes(words, length, tuning))
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "'%.*s' is not " A_SHAPE, (int)length,
                            words);
    return CLCUDA_OK;
}

clcuda_status clc_check_shape_words(const clc_device_spec *spec, const char *words) {
    clc_tuning tuning = {.local_memory = spec->info.local_memory};
    take_family(family_of(spec), &tuning);
    return amend_all_shapes(words, &tuning);
}

static bool amend(const char *word, size_t length, clc_tuning *tuning) {
    const size_t family = index_of(word, length, family_names, CLC_FAMILY_COUNT);
    if (family < CLC_FAMILY_COUNT)
        take_family((clc_family)family, tuning);
    else if (is_word(word, length, "shipped"))
        take_shipped_shapes(tuning);
    else if (is_word(word, length, "wide"))
        tuning->is_wide = true;
    else if (is_word(word, length, "tree"))
        tuning->never_looks_back = true;
    else if (is_word(word, length, "ptx"))
        tuning->driver_lanes = CLC_PTX_LANES;
    else if (is_word(word, length, "radix"))
        tuning->prefers_radix = true;
    else if (is_word(word, length, "unranked"))
        tuning->ranks = false;
    else
        return amend_shapes(word, length, tuning);
    return true;
}

/* The widths are those of device/ptx_lanes.cl and device/intel_lanes.cl. */
static void choose_shuffles(const clc_device_spec *spec, clc_tuning *tuning) {
    const clcuda_device_info *device = &spec->info;
    tuning->shuffle_lanes = spec->capabilities.shuffle_lanes;
    if (tuning->driver_lanes == CLC_PTX_LANES ||
        (spec->capabilities.takes_ptx && tuning->single_pass)) {
        tuning->driver_lanes = CLC_PTX_LANES;
        tuning->shuffle_lanes = 32;
    } else if (device->vendor == CLCUDA_VENDOR_INTEL && !tuning->prefers_serial &&
               clc_has_word(device->extensions, "cl_intel_subgroups") &&
               clc_has_word(device->extensions, "cl_intel_required_subgroup_size")) {
        tuning->driver_lanes = CLC_INTEL_LANES;
        tuning->shuffle_lanes = 16;
    }
}

clcuda_status clc_choose_tuning(const clc_device_spec *spec, const char *remembered,
                                clc_tuning *tuning) {
    const clcuda_device_info *device = &spec->info;
    tuning->local_memory = device->local_memory;
    take_family(family_of(spec), tuning);
    /* It would report a race where the last group to finish reads what the others wrote. */
    if (clc_is_oclgrind(device))
        tuning->prefers_serial = false;
    CLC_TRY(amend_all_shapes(remembered, tuning));
    const char *words = clc_environment("CLCUDA_TUNING");
    const char *word = words;
    for (size_t length = 0; clc_next_word(&word, &length);)
        if (!amend(word, length, tuning))
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                            "CLCUDA_TUNING has '%.*s', which is not cpu, gpu, nvidia, amd, "
                            "shipped, wide, tree, ptx, radix, unranked, or " A_SHAPE,
                            (int)length, word);
    /* The simulator is how single passes are tested without a GPU. */
    if (!spec->groups_can_wait && tuning->single_pass && !clc_is_oclgrind(device))
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "CLCUDA_TUNING is '%s', whose groups wait for each other, and on this "
                        "device that may hang",
                        words);
    if (tuning->driver_lanes == CLC_PTX_LANES && device->vendor != CLCUDA_VENDOR_NVIDIA)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "CLCUDA_TUNING has 'ptx', which is for NVIDIA's GPUs, and not for '%s'",
                        device->name);
    tuning->tickets |= !spec->groups_can_wait;
    tuning->shuns_padding = spec->capabilities.takes_ptx;
    choose_shuffles(spec, tuning);
    /* With shuffles no group is less than a sub-group, and serial kernels are for one work-item. */
    tuning->prefers_serial &= !tuning->shuffle_lanes;
    tuning->largest_group = clc_smaller(device->max_group_size, device->max_local_size[0]);
    if (clc_is_llvmpipe(device)) {
        tuning->longest_span = 8192;
        tuning->vectors = false;    /* rusticl 22 crashes on their casts */
        tuning->largest_group = 32; /* what it allows any kernel */
        tuning->local_memory /= 2;  /* rusticl 22 counts each variable twice */
    }
    return CLCUDA_OK;
}

static size_t power_of_two_in(size_t number) {
    return (size_t)1 << clc_highest_bit(number | 1);
}

/* Whole sub-groups. Without shuffles a group may be a part of one, and must be if it looks back. */
static size_t fit_group(const clc_tuning *tuning, size_t group) {
    const bool has_shuffles = tuning->shuffle_lanes != 0;
    const size_t lanes = has_shuffles ? tuning->shuffle_lanes : 32;
    if (group >= lanes)
        return !has_shuffles && tuning->single_pass ? lanes : group - group % lanes;
    return has_shuffles ? lanes : power_of_two_in(group);
}

clc_shape clc_shape_for(const clc_tuning *tuning, clc_algorithm algorithm, clc_size_class size) {
    if (tuning->by_size[algorithm][size].group)
        return tuning->by_size[algorithm][size];
    clc_shape shape = tuning->shapes[algorithm];
    const size_t bytes = clc_bytes_of_class(size);
    const size_t items =
        clc_pieces(shape.rows * shape.run * SCALED_FROM, clc_larger(bytes, SCALED_FROM));
    if (tuning->vectors && shape.rows > 1)
        shape.run = clc_larger(shape.run * SCALED_FROM / bytes, 1);
    shape.run = clc_smaller(shape.run, items);
    shape.rows = items / shape.run;
    return shape;
}

clc_shape clc_fit_shape(const clc_tuning *tuning, clc_algorithm algorithm, clc_size_class size,
                        const clc_needs *needs, size_t largest_group) {
    enum { SMALL_THINGS = 3072 };
    const bool is_for_size = tuning->by_size[algorithm][size].group != 0;
    clc_shape shape = is_for_size ? tuning->by_size[algorithm][size] : tuning->shapes[algorithm];
    const size_t tuned_bytes = is_for_size ? clc_bytes_of_class(size) : SCALED_FROM;
    const size_t tuned_held = clc_larger(tuned_bytes, sizeof(uint32_t)); /* a register */
    size_t items =
        clc_pieces(shape.rows * shape.run * tuned_held, clc_larger(needs->held, tuned_held));
    if (needs->loaded && tuning->vectors)
        shape.run = shape.run * tuned_bytes / needs->loaded;
    shape.group = fit_group(tuning, clc_smaller(shape.group, largest_group));
    while (shape.group * (items * needs->staged + needs->lane) + needs->fixed + SMALL_THINGS >
           tuning->local_memory) {
        const size_t half = fit_group(tuning, shape.group / 2);
        if (items > 1)
            items--;
        else if (half < shape.group)
            shape.group = half;
        else
            break;
    }
    /* LLVM 15 miscompiles what is left of a vectorised loop, so on a CPU nothing may be left. */
    items = shape.group == 1 ? power_of_two_in(items) : items;
    shape.run = clc_smaller(needs->one_row ? items : clc_larger(shape.run, 1), items);
    if (needs->run)
        shape.run = clc_smaller(shape.run, needs->run);
    if (needs->is_odd && shape.group > 1)
        shape.run = (shape.run - 1) | 1;
    shape.rows = needs->one_row ? 1 : items / shape.run;
    return shape;
}

clc_shape clc_unfit_shape(clc_shape fitted, clc_size_class size, const clc_needs *needs) {
    const size_t tuned_held = clc_larger(clc_bytes_of_class(size), sizeof(uint32_t));
    size_t *scaled = needs->one_row ? &fitted.run : &fitted.rows;
    *scaled = *scaled * clc_larger(needs->held, tuned_held) / tuned_held;
    return fitted;
}
