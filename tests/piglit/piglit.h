/* A runner for piglit's OpenCL program tests, whose format tests/cl/doc_program.cl there gives. */
#ifndef PIGLIT_H
#define PIGLIT_H

#include <clcuda.h>
#include <stdbool.h>

enum { MAX_ARGS = 32, MAX_OPTIONS = 16 };

typedef enum { ARG_ABSENT, ARG_VALUE, ARG_BUFFER, ARG_IMAGE, ARG_SAMPLER } arg_form;

typedef struct {
    arg_form form;
    char kind; /* 'i', 'u' or 'f' */
    size_t scalar_bytes, lanes, bytes;
    unsigned char *data; /* NULL for a buffer given as NULL */
    double tolerance;
    bool in_ulps;
    size_t width, height;
    unsigned sampler;
} test_arg;

/* A [test] section over the defaults of [config]. Strings point into the file's text. */
typedef struct {
    const char *name, *kernel;
    clcuda_range range;
    test_arg in[MAX_ARGS], out[MAX_ARGS];
} test_case;

typedef struct {
    char *text;
    const char *source_file, *extensions, *device_pattern;
    const char *options[MAX_OPTIONS + 1];
    test_case *cases;
    size_t case_count;
} test_file;

/* Ends the process if the file cannot be read or breaks the format. */
test_file parse_file(const char *path);
void free_file(test_file *file);

/* Compares `got` with what `wanted` holds. Lists the differences in `why`. */
bool matches(const test_arg *wanted, const unsigned char *got, char *why, size_t room);
void store_number(const test_arg *arg, const char *word, unsigned char *place);

#endif
