#include "primitives/tuning.h"

#include "base/size.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

enum { CPU, GPU, NVIDIA, AMD, FAMILY_COUNT };

static const char *const family_names[FAMILY_COUNT] = {"cpu", "gpu", "nvidia", "amd"};
static const char *const algorithm_names[CLC_ALGORITHM_COUNT] = {
    "reduce", "scan", "select", "runs", "difference", "histogram", "keys", "pairs", "merge"};

/* clang-format off */
static const clc_tuning families[FAMILY_COUNT] = {
    /* A group is one work-item, whose loops the compiler vectorises. Measured with PoCL 3.1 on two
     * cores of an AMD EPYC. */
    [CPU] = {.shortest_span = 1 << 15, .longest_span = 1 << 19, .shapes = {
        [CLC_REDUCE]     = {1, 4, 16, 8},
        [CLC_SCAN]       = {1, 8, 8, 1},
        [CLC_SELECT]     = {1, 16, 32, 8},
        [CLC_RUNS]       = {1, 1, 32, 1},
        [CLC_DIFFERENCE] = {1, 1, 512, 8},
        [CLC_HISTOGRAM]  = {1, 1, 16, 1},
        [CLC_SORT_KEYS]  = {1, 512, 1, 8},
        [CLC_SORT_PAIRS] = {1, 512, 1, 8},
        [CLC_MERGE]      = {1, 1, 2048, 1}},
    /* The shortest is worth waking a core for. The longest of a fold bounds its rounding errors. */
    .serial_spans = {
        [CLC_SERIAL_REDUCE]     = {1 << 17, 1 << 19},
        [CLC_SERIAL_SEGMENTS]   = {1 << 16, 1 << 19},
        [CLC_SERIAL_SCAN]       = {1 << 18, SIZE_MAX},
        [CLC_SERIAL_KEYED_SCAN] = {1 << 17, SIZE_MAX},
        [CLC_SERIAL_RUNS]       = {1 << 17, SIZE_MAX},
        [CLC_SERIAL_HISTOGRAM]  = {1 << 16, SIZE_MAX},
        [CLC_SERIAL_MERGE]      = {1 << 13, 1 << 30}}},
    /* OpenCL, with no shuffles and no promise that a waiting group lets others run. Measured on an
     * H200 with NVIDIA's OpenCL. */
    [GPU] = {.vectors = true, .longest_span = 1 << 19, .shapes = {
        [CLC_REDUCE]     = {256, 4, 4, 8},
        [CLC_SCAN]       = {256, 2, 4, 8},
        [CLC_SELECT]     = {256, 1, 8, 8},
        [CLC_RUNS]       = {256, 1, 16, 4},
        [CLC_DIFFERENCE] = {256, 2, 4, 64},
        [CLC_HISTOGRAM]  = {512, 4, 4, 2},
        [CLC_SORT_KEYS]  = {256, 24, 1, 3},
        [CLC_SORT_PAIRS] = {256, 12, 1, 3},
        [CLC_MERGE]      = {256, 1, 7, 1}}},
    /* Measured on an H200. NVIDIA's GPUs start groups in order, which CUB's scan relies on too. */
    [NVIDIA] = {.single_pass = true, .vectors = true, .longest_span = 1 << 23, .shapes = {
        [CLC_REDUCE]     = {256, 8, 4, 4},
        [CLC_SCAN]       = {256, 8, 4, 4},
        [CLC_SELECT]     = {128, 8, 8, 5},
        [CLC_RUNS]       = {128, 1, 32, 6},
        [CLC_DIFFERENCE] = {256, 2, 4, 1024},
        [CLC_HISTOGRAM]  = {1024, 2, 4, 2},
        [CLC_SORT_KEYS]  = {256, 32, 1, 3},
        [CLC_SORT_PAIRS] = {384, 24, 1, 2},
        [CLC_MERGE]      = {256, 1, 11, 1}}},
    /* Not measured: NVIDIA's shapes, cut to 64 KiB of local memory. */
    [AMD] = {.single_pass = true, .tickets = true, .vectors = true, .longest_span = 1 << 23, .shapes = {
        [CLC_REDUCE]     = {256, 4, 4, 8},
        [CLC_SCAN]       = {256, 4, 4, 8},
        [CLC_SELECT]     = {256, 4, 4, 8},
        [CLC_RUNS]       = {256, 1, 16, 4},
        [CLC_DIFFERENCE] = {256, 2, 4, 1024},
        [CLC_HISTOGRAM]  = {256, 4, 4, 8},
        [CLC_SORT_KEYS]  = {256, 20, 1, 4},
        [CLC_SORT_PAIRS] = {256, 12, 1, 4},
        [CLC_MERGE]      = {256, 1, 7, 1}}},
};
/* clang-format on */

static size_t index_of(const char *word, size_t length, const char *const *names, size_t count) {
    size_t i = 0;
    while (i < count && (strlen(names[i]) != length || strncmp(word, names[i], length) != 0))
        i++;
    return i;
}

/* GROUPxROWSxRUNxSPANS; fields that are left out keep their value. */
static bool read_shape(const char *at, const char *end, clc_shape *shape) {
    size_t *const fields[] = {&shape->group, &shape->rows, &shape->run, &shape->spans};
    for (size_t i = 0; i < CLC_COUNT(fields) && clc_is_digit(*at); i++) {
        char *next = NULL;
        *fields[i] = strtoul(at, &next, 10);
        if (!*fields[i] || *fields[i] > 4096)
            return false;
        if (next == end)
            return shape->group * shape->rows * shape->run <= 1 << 15;
        at = *next == 'x' ? next + 1 : end;
    }
    return false;
}

static bool amend(const char *word, size_t length, clc_tuning *tuning) {
    const size_t family = index_of(word, length, family_names, FAMILY_COUNT);
    const size_t name_length = strcspn(word, "=, ");
    const size_t algorithm = index_of(word, name_length, algorithm_names, CLC_ALGORITHM_COUNT);
    if (family < FAMILY_COUNT)
        *tuning = families[family];
    else if (!index_of(word, length, (const char *[]){"wide"}, 1))
        tuning->is_wide = true;
    else
        return algorithm < CLC_ALGORITHM_COUNT && name_length < length &&
               read_shape(word + name_length + 1, word + length, &tuning->shapes[algorithm]);
    return true;
}

bool clc_is_llvmpipe(const clcuda_device_info *device) {
    return strstr(device->name, "llvmpipe");
}

bool clc_is_oclgrind(const clcuda_device_info *device) {
    return strstr(device->name, "Oclgrind");
}

clcuda_status clc_choose_tuning(const clc_device_spec *spec, clc_tuning *tuning) {
    const clcuda_device_info *device = &spec->info;
    /* llvmpipe runs work-items in vectors as a GPU does, and ends their loops after 65,535 rounds.
     */
    const bool is_llvmpipe = clc_is_llvmpipe(device);
    *tuning =
        families[spec->groups_can_wait ? (device->vendor == CLCUDA_VENDOR_NVIDIA ? NVIDIA : AMD)
                 : device->type == CLCUDA_DEVICE_CPU && !is_llvmpipe ? CPU
                                                                     : GPU];
    /* It would report a race where the last group to finish reads what the others wrote. */
    if (clc_is_oclgrind(device))
        memset(tuning->serial_spans, 0, sizeof tuning->serial_spans);
    const char *words = clc_environment("CLCUDA_TUNING");
    for (const char *at = words; at && *(at += strspn(at, ", ")); at += strcspn(at, ", "))
        if (!amend(at, strcspn(at, ", "), tuning))
            return CLC_FAIL(
                CLCUDA_ERROR_INVALID_VALUE,
                "CLCUDA_TUNING has '%.*s', which is not cpu, gpu, nvidia, amd, wide, or "
                "a shape of up to 32768 elements such as scan=256x8x4",
                (int)strcspn(at, ", "), at);
    /* The simulator is how single passes are tested without a GPU. */
    if (!spec->groups_can_wait && tuning->single_pass && !clc_is_oclgrind(device))
        return CLC_FAIL(
            CLCUDA_ERROR_UNSUPPORTED,
            "CLCUDA_TUNING is '%s', whose groups wait for each other, and on OpenCL that may hang",
            words);
    tuning->tickets |= !spec->groups_can_wait;
    tuning->shuffle_lanes = spec->capabilities.shuffle_lanes;
    tuning->local_memory = device->local_memory;
    tuning->largest_group = clc_smaller(device->max_group_size, device->max_local_size[0]);
    if (is_llvmpipe) {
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

clc_shape clc_fit_shape(const clc_tuning *tuning, clc_algorithm algorithm, const clc_needs *needs,
                        size_t largest_group) {
    enum { TUNED_BYTES = 4, SMALL_THINGS = 3072 };
    clc_shape shape = tuning->shapes[algorithm];
    size_t items =
        clc_pieces(shape.rows * shape.run * TUNED_BYTES, clc_larger(needs->held, TUNED_BYTES));
    if (needs->loaded && tuning->vectors)
        shape.run = shape.run * TUNED_BYTES / needs->loaded;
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
    shape.rows = needs->one_row ? 1 : items / shape.run;
    return shape;
}
