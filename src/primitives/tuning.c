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
    /* OpenCL, with no shuffles and no promise that a waiting group lets others run. */
    [CLC_GPU] = {.vectors = true, .longest_span = 1 << 19},
    /* NVIDIA's GPUs start groups in order, which CUB's scan relies on too. */
    [CLC_NVIDIA] = {.single_pass = true, .vectors = true, .longest_span = 1 << 23},
    [CLC_AMD] = {.single_pass = true, .tickets = true, .vectors = true, .longest_span = 1 << 23},
};

static void take_family(clc_family family, clc_tuning *tuning) {
    *tuning = families[family];
    for (size_t i = 0; i < CLC_ALGORITHM_COUNT; i++) {
        tuning->shapes[i] = clc_algorithms[i].shapes[family];
        memcpy(tuning->by_size[i], clc_algorithms[i].by_size[family], sizeof tuning->by_size[i]);
    }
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

/* NAME=SHAPE is for every size and for the algorithms that follow NAME; NAME:BYTES=SHAPE is not. */
static bool amend_shapes(const char *word, size_t length, clc_tuning *tuning) {
    const size_t name_length = strcspn(word, ":=, ");
    const size_t head_length = strcspn(word, "=, ");
    if (head_length == length)
        return false;
    const char *numbers = word + head_length + 1;
    bool is_known = false;
    for (clc_algorithm algorithm = 0; algorithm < CLC_ALGORITHM_COUNT; algorithm++) {
        const bool is_named = is_word(word, name_length, clc_algorithms[algorithm].name);
        if (is_named && name_length < head_length) {
            const clc_size_class size =
                (clc_size_class)index_of(word + name_length + 1, head_length - name_length - 1,
                                         size_names, CLC_SIZE_CLASS_COUNT);
            if (size == CLC_SIZE_CLASS_COUNT)
                return false;
            tuning->by_size[algorithm][size] = clc_shape_for(tuning, algorithm, size);
            return read_shape(numbers, word + length, &tuning->by_size[algorithm][size]);
        }
        if (is_named || is_word(word, head_length, clc_algorithms[algorithm].follows)) {
            memset(tuning->by_size[algorithm], 0, sizeof tuning->by_size[algorithm]);
            if (!read_shape(numbers, word + length, &tuning->shapes[algorithm]))
                return false;
            is_known = true;
        }
    }
    return is_known;
}

static bool amend(const char *word, size_t length, clc_tuning *tuning) {
    const size_t family = index_of(word, length, family_names, CLC_FAMILY_COUNT);
    if (family < CLC_FAMILY_COUNT)
        take_family((clc_family)family, tuning);
    else if (is_word(word, length, "wide"))
        tuning->is_wide = true;
    else
        return amend_shapes(word, length, tuning);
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
    take_family(spec->groups_can_wait
                    ? (device->vendor == CLCUDA_VENDOR_NVIDIA ? CLC_NVIDIA : CLC_AMD)
                : device->type == CLCUDA_DEVICE_CPU && !is_llvmpipe ? CLC_CPU
                                                                    : CLC_GPU,
                tuning);
    /* It would report a race where the last group to finish reads what the others wrote. */
    if (clc_is_oclgrind(device))
        tuning->prefers_serial = false;
    const char *words = clc_environment("CLCUDA_TUNING");
    for (const char *at = words; at && *(at += strspn(at, ", ")); at += strcspn(at, ", "))
        if (!amend(at, strcspn(at, ", "), tuning))
            return CLC_FAIL(
                CLCUDA_ERROR_INVALID_VALUE,
                "CLCUDA_TUNING has '%.*s', which is not cpu, gpu, nvidia, amd, wide, or "
                "a shape of up to 32768 elements such as scan=256x8x4, or scan:8=256x4x2 for "
                "elements of 1, 2, 4, 8 or 16 bytes",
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
    shape.rows = needs->one_row ? 1 : items / shape.run;
    return shape;
}
