/* A stand-in for NVRTC. The real one judges the source and makes its PTX. In place of a cubin,
 * compile.py then makes the same source into a shared library for the CPU. */
#include "../stand_in.h"

#include <dlfcn.h>
#include <errno.h>
#include <nvrtc.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Parameters keep our names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

enum { MAX_OPTIONS = 4096 };

/* The three files are compile.py's standard streams. */
struct _nvrtcProgram { /* NOLINT(bugprone-reserved-identifier): NVRTC's own tag */
    nvrtcProgram real;
    int request, library, log;
};

static void *real_symbol(const char *name) {
    void *library = dlopen(REAL_NVRTC, RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, name) : NULL;
    REQUIRE(symbol, dlerror());
    return symbol;
}

#define REAL(name) (__extension__(__typeof__(&(name))) real_symbol(#name))

static int new_file(void) {
    const int file = memfd_create("nvrtc", MFD_CLOEXEC);
    REQUIRE(file >= 0, "the host is out of files");
    return file;
}

static size_t size_of(int file) {
    struct stat status;
    REQUIRE(!fstat(file, &status), "a file has no size");
    return (size_t)status.st_size;
}

static void read_all(int file, char *to) {
    const size_t bytes = size_of(file);
    REQUIRE(pread(file, to, bytes, 0) == (ssize_t)bytes, "a file cannot be read");
}

/* A request is the source, the name and the text of each header, and the PTX, each with its NUL. */
static void add_to_request(nvrtcProgram program, const char *text) {
    const size_t bytes = strlen(text) + 1;
    REQUIRE(write(program->request, text, bytes) == (ssize_t)bytes, "the host is out of memory");
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *result, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
    nvrtcProgram real = NULL;
    const nvrtcResult code =
        REAL(nvrtcCreateProgram)(&real, source, name, header_count, headers, header_names);
    if (code)
        return code;
    nvrtcProgram program = *result = malloc(sizeof *program);
    REQUIRE(program, "the host is out of memory");
    *program = (struct _nvrtcProgram){real, new_file(), new_file(), new_file()};
    add_to_request(program, source);
    for (int i = 0; i < header_count; i++) {
        add_to_request(program, header_names[i]);
        add_to_request(program, headers[i]);
    }
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *handle) {
    nvrtcProgram program = *handle;
    const nvrtcResult code = REAL(nvrtcDestroyProgram)(&program->real);
    close(program->request);
    close(program->library);
    close(program->log);
    free(program);
    *handle = NULL;
    return code;
}

static void add_ptx_to_request(nvrtcProgram program) {
    size_t bytes = 0;
    nvrtcGetPTXSize(program, &bytes);
    char *ptx = calloc(bytes + 1, 1);
    REQUIRE(ptx && !nvrtcGetPTX(program, ptx), "NVRTC gives no PTX");
    add_to_request(program, ptx);
    free(ptx);
}

static bool compile_for_host(nvrtcProgram program, int count, const char *const *options) {
    const char *words[MAX_OPTIONS + 8] = {PYTHON,
                                          "-S",
                                          "-B",
                                          COMPILE_SCRIPT,
                                          HOST_COMPILER,
                                          SANITIZERS,
                                          stand_in_text("STAND_IN_LANES", "32")};
    memcpy(words + 7, options, (size_t)count * sizeof *options);
    add_ptx_to_request(program);
    lseek(program->request, 0, SEEK_SET);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, program->request, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, program->library, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, program->log, STDERR_FILENO);
    pid_t child = 0;
    REQUIRE(!posix_spawn(&child, PYTHON, &streams, NULL, (char **)words, environ),
            "Python does not start");
    posix_spawn_file_actions_destroy(&streams);
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        REQUIRE(errno == EINTR, "Python is lost");
    return status == 0;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
    REQUIRE(count <= MAX_OPTIONS, "there are too many options");
    /* Nothing would run the real cubin, so the time to assemble it is saved. */
    const char *for_ptx[MAX_OPTIONS];
    char architecture[64];
    for (int i = 0; i < count; i++) {
        const char prefix[] = "-arch=sm_";
        for_ptx[i] = options[i];
        if (strncmp(options[i], prefix, strlen(prefix)) == 0) {
            snprintf(architecture, sizeof architecture, "-arch=compute_%s",
                     options[i] + strlen(prefix));
            for_ptx[i] = architecture;
        }
    }
    const nvrtcResult code = REAL(nvrtcCompileProgram)(program->real, count, for_ptx);
    return code || compile_for_host(program, count, options) ? code : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
    const nvrtcResult code = REAL(nvrtcGetProgramLogSize)(program->real, bytes);
    *bytes += size_of(program->log);
    return code;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    const nvrtcResult code = REAL(nvrtcGetProgramLog)(program->real, log);
    char *end = strchr(log, '\0');
    read_all(program->log, end);
    end[size_of(program->log)] = '\0';
    return code;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
    *bytes = size_of(program->library);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
    read_all(program->library, cubin);
    return NVRTC_SUCCESS;
}

/* ---- What the real one answers ---- */

nvrtcResult nvrtcVersion(int *major, int *minor) {
    return REAL(nvrtcVersion)(major, minor);
}
nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
    return REAL(nvrtcGetNumSupportedArchs)(count);
}
nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
    return REAL(nvrtcGetSupportedArchs)(architectures);
}
const char *nvrtcGetErrorString(nvrtcResult code) {
    return REAL(nvrtcGetErrorString)(code);
}
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *const name) {
    return REAL(nvrtcAddNameExpression)(program->real, name);
}
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *const name, const char **symbol) {
    return REAL(nvrtcGetLoweredName)(program->real, name, symbol);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *bytes) {
    return REAL(nvrtcGetPTXSize)(program->real, bytes);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx) {
    return REAL(nvrtcGetPTX)(program->real, ptx);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
