/* Where ROCm's libraries are. A program that has loaded its own, as PyTorch does, decides: a second
 * runtime would not know its memory or streams, and another version's compiler may make code that
 * its runtime cannot load. */
#include "hip/hip.h"

static const char *const variables[] = {CLC_ROCM_VARIABLES, NULL};
static const char *const roots[] = {"/opt/rocm", NULL};

enum { MAX_PATHS = 8 };

/* The compilers that go with what the program has loaded. */
typedef struct {
    const char *paths[MAX_PATHS]; /* up to a NULL */
    size_t count;
    bool has_5;
} own_files;

static void add_path(own_files *own, const char *path) {
    if (path && own->count + 1 < MAX_PATHS)
        own->paths[own->count++] = path;
}

static void look_at_program(clc_arena *arena, own_files *own) {
    static const char *const current[] = {CLC_HIPRTC_FILES};
    static const char *const beside[] = {CLC_HIPRTC_FILES, CLC_HIPRTC_UNVERSIONED_FILE};
    static const char *const beside_5[] = {CLC_HIPRTC_5_FILES};
    for (size_t i = 0; i < CLC_COUNT(current); i++)
        add_path(own, clc_library_loaded(arena, current[i]));
    const char *path = clc_library_loaded(arena, CLC_ANY_HIP_FILE);
    void *runtime = path ? clc_library_open(path, false, NULL) : NULL;
    const char *folder = runtime ? clc_path_folder(arena, path) : NULL;
    own->has_5 = runtime && !own->count && !clc_library_symbol(runtime, CLC_HIP_SYMBOL_OF_6);
    const char *const *names = own->has_5 ? beside_5 : beside;
    for (size_t i = 0; folder && i < (own->has_5 ? CLC_COUNT(beside_5) : CLC_COUNT(beside)); i++)
        add_path(own, clc_path_join(arena, folder, names[i]));
}

/* Looks once, before any of our own loads can be taken for the program's. */
static const own_files *program_files(void) {
    static clc_mutex lock = CLC_MUTEX_INIT; /* guards the three below until they are filled in */
    static clc_arena arena;
    static own_files own;
    static bool has_looked;
    clc_lock(&lock);
    if (!has_looked)
        look_at_program(&arena, &own);
    has_looked = true;
    clc_unlock(&lock);
    return &own;
}

bool clc_rocm_program_has_5(void) {
    return program_files()->has_5;
}

void *clc_rocm_find_runtime(void) {
    static const char *const names[] = {CLC_HIP_FILES, NULL};
    (void)program_files();
    clc_arena arena = {0};
    const char *const loaded[] = {clc_library_loaded(&arena, CLC_ANY_HIP_FILE), NULL};
    void *library = clc_library_find(&(clc_library_search){names, variables, roots, loaded, false});
    clc_arena_free(&arena);
    return library;
}

static void *find_compiler(const char *const *names, bool is_5) {
    const own_files *own = program_files();
    return clc_library_find(&(clc_library_search){
        names, variables, roots, own->has_5 == is_5 ? own->paths : NULL, .isolated = is_5});
}

void *clc_rocm_find_compiler(void) {
    return find_compiler((const char *const[]){CLC_HIPRTC_FILES, NULL}, false);
}

void *clc_rocm_find_compiler_5(void) {
    return find_compiler((const char *const[]){CLC_HIPRTC_5_FILES, NULL}, true);
}

/* hiprtcVersion says 9.0 on every ROCm, so only the files tell them apart. */
void clc_hip_platform_identify(clc_text *identity) {
    static const char *const names[] = {CLC_HIPRTC_FILES, CLC_HIPRTC_5_FILES, CLC_COMGR_FILES,
                                        NULL};
    static clc_fingerprint once = {.lock = CLC_MUTEX_INIT};
    clc_library_fingerprint(
        &(clc_library_search){names, variables, roots, program_files()->paths, false}, &once,
        identity);
}
