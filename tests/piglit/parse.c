#include "piglit.h"

#include <stdio.h>
#include <stdlib.h>

static const char blanks[] = " \t\r";
static const char *current_path;

static void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "%s: %s\n", current_path, what);
    exit(EXIT_FAILURE);
}

static void *need(void *memory) {
    require(memory, "out of memory");
    return memory;
}

/* Cuts the next word out of `*rest`; "" at the end. */
static char *word(char **rest) {
    char *start = *rest + strspn(*rest, blanks);
    *rest = start + strcspn(start, blanks);
    if (**rest)
        *(*rest)++ = '\0';
    return start;
}

static bool is(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

/* Reads "uint4" or "uint4[8]". Gives the number of scalars, padding left out. */
static size_t read_type(const char *text, test_arg *arg) {
    static const char *const names[] = {"char", "short", "int",   "long",
                                        "",     "half",  "float", "double"};
    const char *name = text + (*text == 'u');
    const size_t length = strcspn(name, "0123456789[");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strlen(names[i]) == length && strncmp(name, names[i], length) == 0) {
            arg->kind = (char)(i > 4 ? 'f' : *text == 'u' ? 'u' : 'i');
            arg->scalar_bytes = (size_t)1 << i % 4;
        }
    }
    require(arg->kind, "unknown type");
    char *end = NULL;
    arg->lanes = strtoul(name + length, &end, 10);
    arg->lanes += !arg->lanes;
    return arg->lanes * (*end == '[' ? strtoul(end + 1, NULL, 10) : 1);
}

static bool read_property(const char *key, char **rest, test_arg *arg) {
    if (is(key, "tolerance"))
        arg->tolerance = strtod(word(rest), NULL);
    else if (is(key, "ulp"))
        arg->in_ulps = true;
    else if (is(key, "image_width") || is(key, "image_height"))
        *(is(key, "image_width") ? &arg->width : &arg->height) = strtoul(word(rest), NULL, 10);
    else if (is(key, "image_type") || is(key, "image_channel_order"))
        require(strstr("2d RGBA", word(rest)), "only 2D RGBA images are known");
    else if (is(key, "image_channel_data_type"))
        word(rest); /* the element type says the same */
    else if (is(key, "normalized_coords"))
        arg->sampler |= is(word(rest), "1") ? CLCUDA_SAMPLER_NORMALIZED : 0;
    else if (is(key, "filter_mode"))
        arg->sampler |= is(word(rest), "LINEAR") ? CLCUDA_SAMPLER_LINEAR : 0;
    else
        return false;
    return true;
}

static unsigned addressing(const char *mode) {
    static const char *const modes[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                        "MIRRORED_REPEAT"};
    for (unsigned i = 1; i < sizeof modes / sizeof *modes; i++)
        if (is(mode, modes[i]))
            return 1U << i;
    return 0;
}

static void read_arg(char *rest, test_arg *args) {
    const size_t index = strtoul(word(&rest), NULL, 10);
    require(index < MAX_ARGS && !args[index].form, "bad argument index");
    test_arg *arg = &args[index];
    const char *first = word(&rest);
    arg->form = is(first, "buffer")    ? ARG_BUFFER
                : is(first, "image")   ? ARG_IMAGE
                : is(first, "sampler") ? ARG_SAMPLER
                                       : ARG_VALUE;
    size_t count =
        arg->form == ARG_SAMPLER ? 0 : read_type(arg->form == ARG_VALUE ? first : word(&rest), arg);
    const char **values = need(calloc(strlen(rest) + 1, sizeof *values));
    size_t given = 0;
    bool repeats = false;
    for (const char *next; *(next = word(&rest));) {
        if (is(next, "repeat"))
            repeats = true;
        else if (is(next, "addressing_mode"))
            arg->sampler |= addressing(word(&rest));
        else if (!read_property(next, &rest, arg))
            values[given++] = next;
    }
    count *= arg->form == ARG_IMAGE ? arg->width * arg->height : 1;
    arg->bytes = (arg->lanes == 3 ? count / 3 * 4 : count) * arg->scalar_bytes;
    if (count && given && !is(values[0], "NULL")) {
        require(repeats || given == count, "the number of values does not fit the type");
        arg->data = need(calloc(arg->bytes, 1));
        for (size_t i = 0; i < count; i++)
            store_number(arg, values[i % given],
                         arg->data + (arg->lanes == 3 ? i + i / 3 : i) * arg->scalar_bytes);
    }
    free(values);
}

static void read_sizes(char *rest, size_t *sizes) {
    for (int d = 0; d < 3; d++)
        sizes[d] = strtoul(word(&rest), NULL, 0);
}

static void add_option(test_file *file, const char *option) {
    size_t count = 0;
    while (file->options[count])
        count++;
    require(count < MAX_OPTIONS, "too many options");
    file->options[count] = option;
}

static void read_entry(const char *key, char *value, test_file *file, test_case *test) {
    if (is(key, "name"))
        test->name = value + strspn(value, blanks);
    else if (is(key, "kernel_name"))
        test->kernel = word(&value);
    else if (is(key, "dimensions"))
        test->range.dimensions = (uint32_t)strtoul(value, NULL, 10);
    else if (is(key, "global_size") || is(key, "local_size") || is(key, "global_offset"))
        read_sizes(value, is(key, "global_size")  ? test->range.global
                          : is(key, "local_size") ? test->range.local
                                                  : test->range.offset);
    else if (is(key, "arg_in") || is(key, "arg_out"))
        read_arg(value, is(key, "arg_in") ? test->in : test->out);
    else if (is(key, "program_source_file"))
        file->source_file = word(&value);
    else if (is(key, "require_device_extensions"))
        file->extensions = word(&value);
    else if (is(key, "device_regex"))
        file->device_pattern = value;
    else if (is(key, "clc_version_min"))
        add_option(file, strtol(value, NULL, 10) >= 20 ? "-cl-std=CL2.0" : NULL);
    else if (is(key, "build_options"))
        while (value[strspn(value, blanks)])
            add_option(file, word(&value));
    else
        require(is(key, "need_image_support"), "unknown key");
}

/* Blanks comments, and joins lines that end with a backslash. */
static void clean(char *text) {
    for (char *c = text; *c; c++) {
        if (*c != '#' && *c != '\\')
            continue;
        const size_t length = strcspn(c, "\n");
        memset(c, ' ', length + (*c == '\\' && c[length]));
    }
}

static void read_whole(const char *path, char **text) {
    FILE *stream = fopen(path, "rb");
    require(stream, "cannot be read");
    size_t room = 0;
    const bool got = getdelim(text, &room, '\0', stream) > 0;
    fclose(stream);
    require(got, "is empty");
}

test_file parse_file(const char *path) {
    current_path = path;
    static test_file file;
    file = (test_file){0};
    read_whole(path, &file.text);
    char *config = strstr(file.text, "/*!");
    char *end = config ? strstr(config, "!*/") : NULL;
    if (end)
        *end = '\0';
    config = config ? config + 3 : file.text;
    clean(config);
    static test_case defaults;
    defaults = (test_case){.name = "", .range = {.dimensions = 1, .global = {1}}};
    char *lines = NULL;
    for (char *line = strtok_r(config, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        char *colon = strchr(line, ':');
        if (colon) {
            *colon = '\0';
            read_entry(word(&line), colon + 1, &file,
                       file.case_count ? &file.cases[file.case_count - 1] : &defaults);
        } else if (strstr(line, "[test]")) {
            file.cases = need(realloc(file.cases, (file.case_count + 1) * sizeof *file.cases));
            file.cases[file.case_count++] = defaults;
        }
    }
    return file;
}

void free_file(test_file *file) {
    for (size_t i = 0; i < file->case_count; i++) {
        for (size_t a = 0; a < MAX_ARGS; a++) {
            free(file->cases[i].in[a].data);
            free(file->cases[i].out[a].data);
        }
    }
    free(file->cases);
    free(file->text);
}
