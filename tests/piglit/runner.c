#include "options.h"
#include "piglit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char about[] =
    "Runs piglit's OpenCL program tests on $CLCUDA_DEVICE, or only compiles them for a target.";

typedef enum { PASSED, WRONG, REFUSED, EXCUSED, LEFT_OUT, OUTCOMES } outcome;

/* Shared by the worker processes. A worker that crashes or loses the device is replaced. */
typedef struct {
    atomic_size_t next_file, planned, counts[OUTCOMES];
} progress;

static progress *shared;
static const char *target;
static const char *excused_list;
static clcuda_device *device;
static clcuda_context *context;
static clcuda_queue *queue;

static clcuda_image *make_image(const test_arg *arg) {
    const clcuda_channel_type first = arg->kind == 'i' ? CLCUDA_CHANNEL_INT8 : CLCUDA_CHANNEL_UINT8;
    const clcuda_channel_type type = arg->kind == 'f'
                                         ? CLCUDA_CHANNEL_FLOAT
                                         : (clcuda_channel_type)(first + arg->scalar_bytes / 2);
    return clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, type, arg->width, arg->height, 0);
}

typedef struct {
    clcuda_buffer *buffer;
    clcuda_image *image;
} storage;

static clcuda_arg prepare(const test_arg *in, const test_arg *out, clcuda_parameter_kind kind,
                          storage *s) {
    const test_arg *arg = in->form ? in : out;
    if (arg->form == ARG_VALUE)
        return clcuda_arg_bytes(arg->data, arg->bytes);
    if (arg->form == ARG_SAMPLER)
        return clcuda_arg_sampler(arg->sampler);
    if (arg->form == ARG_IMAGE) {
        s->image = make_image(arg);
        if (in->data)
            clcuda_image_write(s->image, queue, NULL, in->data);
        return CLCUDA_ARG(s->image);
    }
    if (!arg->data)
        return kind == CLCUDA_PARAMETER_LOCAL ? clcuda_arg_local(arg->bytes) : clcuda_arg_null();
    const size_t bytes = in->bytes > out->bytes ? in->bytes : out->bytes;
    s->buffer = clcuda_buffer_create(context, bytes, 0);
    clcuda_buffer_fill(s->buffer, queue, 0, bytes, "\xa5", 1); /* what is never written shows */
    clcuda_buffer_write(s->buffer, queue, 0, in->data ? in->bytes : 0, in->data);
    return CLCUDA_ARG(s->buffer);
}

static bool check(const test_arg *wanted, const storage *s, char *why, size_t room) {
    unsigned char *got = calloc(wanted->bytes, 1);
    if (s->image)
        clcuda_image_read(s->image, queue, NULL, got);
    else
        clcuda_buffer_read(s->buffer, queue, 0, wanted->bytes, got);
    const bool same = got && matches(wanted, got, why, room);
    free(got);
    return same;
}

static outcome run_case(clcuda_program *program, const test_case *test, char *why, size_t room) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, test->kernel);
    if (!kernel)
        return REFUSED;
    clcuda_range range = test->range;
    for (uint32_t d = range.dimensions; d < 3; d++)
        range.global[d] = range.local[d] = range.offset[d] = 0;
    /* Where a test leaves the local size open, its work-items share one __local variable with no
     * barrier, which is free of races only in groups of one. */
    for (uint32_t d = 0; clcuda_kernel_local_memory(kernel) && d < range.dimensions; d++)
        range.local[d] += !range.local[d];
    const clcuda_signature *signature = clcuda_kernel_signature(kernel);
    clcuda_arg args[MAX_ARGS];
    storage stored[MAX_ARGS] = {0};
    size_t count = 0;
    for (; count < signature->parameter_count && count < MAX_ARGS; count++)
        args[count] = prepare(&test->in[count], &test->out[count],
                              signature->parameters[count].kind, &stored[count]);
    clcuda_kernel_launch(kernel, queue, &range, args, count, NULL);
    bool right = clcuda_queue_finish(queue) == CLCUDA_OK;
    for (size_t i = 0; i < count; i++) {
        if (right && test->out[i].data)
            right = check(&test->out[i], &stored[i], why, room);
        clcuda_buffer_release(stored[i].buffer);
        clcuda_image_release(stored[i].image);
    }
    return clcuda_last_error() ? REFUSED : right ? PASSED : WRONG;
}

static bool is_excused(const char *file_name, const char *case_name) {
    FILE *list = excused_list ? fopen(excused_list, "r") : NULL;
    char wanted[400];
    char line[sizeof wanted];
    snprintf(wanted, sizeof wanted, "%s: %s\n", file_name, case_name);
    bool found = false;
    while (list && !found && fgets(line, sizeof line, list))
        found = strcmp(line, wanted) == 0;
    if (list)
        fclose(list);
    return found;
}

static void record(outcome result, const char *path, const char *name, const char *why) {
    const char *file_name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if ((result == WRONG || result == REFUSED) && is_excused(file_name, name))
        result = EXCUSED;
    shared->counts[result]++;
    if (result == WRONG || result == REFUSED)
        printf("%s %s: %s: %.400s\n", result == WRONG ? "WRONG" : "REFUSED", file_name, name,
               result == WRONG ? why : clcuda_last_error()->message);
}

static clcuda_program *build(const char *path, const test_file *file) {
    char source[4096];
    const char *slash = strrchr(path, '/');
    snprintf(source, sizeof source, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path,
             file->source_file ? file->source_file
             : slash           ? slash + 1
                               : path);
    clcuda_program *program = clcuda_program_create_from_file(context, source);
    clcuda_program_build(program, file->options);
    return program;
}

/* Those that are for AMD's own compiler, or need an extension that is missing. */
static bool is_left_out(const test_file *file) {
    return file->device_pattern ||
           (file->extensions && !clcuda_device_has_extension(device, file->extensions));
}

static void run_file(const char *path) {
    test_file file = parse_file(path);
    const size_t count = target ? 1 : file.case_count;
    shared->planned += count;
    clcuda_clear_error();
    clcuda_program *program = is_left_out(&file) ? NULL : build(path, &file);
    if (clcuda_last_error() || !program || target) {
        const outcome result = clcuda_last_error() ? REFUSED : program ? PASSED : LEFT_OUT;
        record(result, path, "build", "");
        shared->counts[result] += count - 1;
    } else {
        for (size_t i = 0; i < count; i++) {
            char why[200] = "";
            clcuda_clear_error();
            record(run_case(program, &file.cases[i], why, sizeof why), path, file.cases[i].name,
                   why);
        }
    }
    clcuda_program_release(program);
    free_file(&file);
}

static int work(const char **paths, size_t count) {
    device = target ? clcuda_device_open_target(target) : clcuda_device_open(NULL);
    context = clcuda_context_create(device);
    queue = target ? NULL : clcuda_queue_create(context, 0);
    if (clcuda_last_error())
        shared->next_file = count;
    clcuda_set_error_handler(NULL, NULL);
    for (size_t i; (i = shared->next_file++) < count;) {
        run_file(paths[i]);
        if (queue && clcuda_queue_finish(queue))
            return EXIT_FAILURE;
    }
    clcuda_queue_release(queue);
    clcuda_context_release(context);
    return EXIT_SUCCESS;
}

static void run_workers(size_t jobs, const char **paths, size_t count) {
    for (size_t running = 0; running || shared->next_file < count; running--) {
        for (; running < jobs && shared->next_file < count; running++)
            if (fork() == 0)
                exit(work(paths, count));
        int status = 0;
        if (wait(&status) < 0)
            return;
        if (WIFSIGNALED(status))
            printf("CRASH of a worker, by signal %d\n", WTERMSIG(status));
    }
}

int main(int argc, char **argv) {
    size_t jobs = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    const char *least_percent = "100";
    static word_list files;
    const option_row options[] = {
        {"--jobs", "N", "run this many processes; by default one for each core", .number = &jobs},
        {"--target", "TARGET", "only compile, as for cuda:sm_90", .text = &target},
        {"--least", "PERCENT",
         "fail if less than this (100) of the cases, or with a target of the\n"
         "files, pass or are excused",
         .text = &least_percent},
        {"--excused", "LIST", "a file with a line such as 'loop.cl: the case's name' for each",
         .text = &excused_list},
        {0},
    };
    const command_line line = {"piglit_runner", "[OPTION...] FILE...", about, options,
                               .operands = &files};
    read_command_line(&line, argc, argv);
    if (!files.count)
        return usage_error(&line, "no file given", "");
    const double least = strtod(least_percent, NULL);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        perror("piglit_runner");
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    run_workers(jobs, files.words, files.count);
    const size_t passed = shared->counts[PASSED];
    const size_t tried = shared->planned - shared->counts[LEFT_OUT];
    const size_t excused = shared->counts[EXCUSED];
    const size_t wrong = shared->counts[WRONG];
    const size_t refused = shared->counts[REFUSED];
    printf(
        "%zu of %zu %s passed: %zu excused, %zu wrong, %zu refused, %zu lost in crashes; %zu left "
        "out\n",
        passed, tried, target ? "files" : "cases", excused, wrong, refused,
        tried - passed - excused - wrong - refused, shared->counts[LEFT_OUT]);
    return passed && 100 * (double)(passed + excused) >= least * (double)tried ? EXIT_SUCCESS
                                                                               : EXIT_FAILURE;
}
