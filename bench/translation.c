/* What it costs to translate OpenCL C, with no GPU. This calls only what release 1.0.0 has, so
 * scripts/translation_cost.sh can run it on that library too. */
#include "harness.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SMALL_PROGRAMS = 100 };

/* A way in which a program can be long. */
typedef struct shape {
    const char *name;
    const char *head, *tail;
    void (*write_line)(FILE *text, size_t number);
} shape;

static void write_kernels(FILE *text, size_t number) {
    switch (number % 5) {
    case 0: fprintf(text, "kernel void k%zu(global float4 *p, int n) {\n", number); break;
    case 1: fputs("float4 v = p[get_global_id(0)];\n", text); break;
    case 2: fprintf(text, "for (int i = 0; i < n; i++) v.xy += sqrt(v.zw) * %zu;\n", number); break;
    case 3: fputs("p[n] = v;\n", text); break;
    default: fputs("}\n", text); break;
    }
}

static void write_round(FILE *text, size_t number) {
    fprintf(text, "const uint t%zu = ROUND(a, b, %zuU); a = b; b = t%zu;\n", number, number,
            number);
}

static void write_row(FILE *text, size_t number) {
    fprintf(text, "{%zu, {%zu.5f, -1, 0x1p-3f}},\n", number, number);
}

static const shape shapes[] = {
    {"many kernels", "", "", write_kernels},
    {"one function",
     "#define ROUND(x, y, k) (rotate(x + bitselect(x, y, k), 7U) ^ y)\n"
     "kernel void hash(global uint *p) { uint a = p[0], b = p[1];\n",
     "*p = b; }\n", write_round},
    {"one table", "constant struct { int key; float at[3]; } rows[] = {\n",
     "};\nkernel void find(global int *p) { *p = rows[*p].key; }\n", write_row},
};

typedef struct translation {
    clcuda_context *context;
    char *source;
    size_t lines;
    double peak_kib;
} translation;

static translation make_translation(clcuda_context *context, const shape *form, size_t lines) {
    translation made = {.context = context, .lines = (lines + 4) / 5 * 5};
    size_t bytes = 0;
    FILE *text = open_memstream(&made.source, &bytes);
    if (!text)
        bench_fail("out of memory");
    fputs(form->head, text);
    for (size_t i = 0; i < made.lines; i++)
        form->write_line(text, i);
    fputs(form->tail, text);
    if (fclose(text))
        bench_fail("out of memory");
    return made;
}

/* An option that NVRTC refuses at once leaves only the translation. Gives the processor's time. */
static double translate(clcuda_context *context, const char *source) {
    const clcuda_error_handler handler = clcuda_get_error_handler(NULL);
    clcuda_set_error_handler(NULL, NULL);
    const clock_t start = clock();
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, (const char *[]){"--stop-here", NULL});
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    clcuda_set_error_handler(handler, NULL);
    if (!*clcuda_program_compiled_source(program))
        bench_fail(clcuda_last_error()->message);
    clcuda_clear_error();
    return seconds;
}

static double time_line(void *state) {
    translation *job = state;
    malloc_trim(0);
    FILE *peak = fopen("/proc/self/clear_refs", "w");
    if (!peak || (fputs("5", peak) < 0) + fclose(peak))
        bench_fail("cannot reset the peak of memory use");
    const double resident = bench_status_kib("VmRSS:");
    const double seconds = translate(job->context, job->source);
    job->peak_kib = bench_status_kib("VmHWM:") - resident;
    return seconds / (double)job->lines;
}

static void race_sizes(const bench *b, const shape *form) {
    translation all = make_translation(b->context, form, b->size);
    translation tenth = make_translation(b->context, form, b->size / 10 + 1);
    contender sizes[] = {{time_line, &all, 0}, {time_line, &tenth, 0}};
    bench_race(b, sizes, 2);
    char label[64];
    snprintf(label, sizeof label, "%s, time per line", form->name);
    bench_report(b, label, "us", sizes[0].seconds * 1e6, "a tenth of the lines",
                 sizes[1].seconds * 1e6);
    snprintf(label, sizeof label, "%s, memory per line", form->name);
    bench_report(b, label, "KiB", all.peak_kib / (double)all.lines, "a tenth of the lines",
                 tenth.peak_kib / (double)tenth.lines);
    free(all.source);
    free(tenth.source);
}

static double time_small_program(void *state) {
    const translation *job = state;
    double seconds = 0;
    for (int i = 0; i < SMALL_PROGRAMS; i++)
        seconds += translate(job->context, job->source);
    return seconds / SMALL_PROGRAMS;
}

/* What every build pays, however short its source. */
static void race_small_program(const bench *b) {
    translation jobs[] = {{.context = b->context, .source = (char *)saxpy_opencl_c},
                          {.context = b->context, .source = (char *)saxpy_cuda_cxx}};
    contender languages[] = {{time_small_program, &jobs[0], 0}, {time_small_program, &jobs[1], 0}};
    bench_race(b, languages, 2);
    bench_report(b, "saxpy, time", "us", languages[0].seconds * 1e6, "preparing CUDA C++",
                 languages[1].seconds * 1e6);
}

int main(int argc, char **argv) {
    setenv("CLCUDA_CACHE", "off", 1);
    bench b = bench_read_options(100000, 5, argc, argv,
                                 "Times the translation of OpenCL C for cuda:sm_90, at two sizes.",
                                 "lines to translate", NULL);
    bench_use(&b, clcuda_device_open_target("cuda:sm_90"));
    race_small_program(&b);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        race_sizes(&b, &shapes[i]);
    return bench_end(&b);
}
