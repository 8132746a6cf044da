/* The program's own malloc takes precedence in every shared library, and tells the library's calls
 * from the drivers' by where they return to. */
#include "allocation.h"

#include <clcuda.h>
#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>

/* These run before a sanitizer has started. */
#define EARLY __attribute__((no_sanitize("address", "undefined"), no_profile_instrument_function))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-redundant-expression) */

static uintptr_t code_start, code_bytes;
static size_t allocations_left;
static bool has_failed;
static void *live[4096];
static atomic_size_t live_count;
static atomic_flag lock = ATOMIC_FLAG_INIT;

static int find_code(struct dl_phdr_info *object, size_t size, void *inside) {
    (void)size;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        const uintptr_t start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && (uintptr_t)inside - start < part->p_memsz) {
            code_start = start;
            code_bytes = part->p_memsz;
        }
    }
    return 0;
}

void fail_allocation(size_t nth) {
    if (!code_bytes)
        dl_iterate_phdr(find_code, dlsym(RTLD_NEXT, "clcuda_version"));
    if (!code_bytes)
        abort();
    allocations_left = nth;
    has_failed = false;
}

bool allocation_has_failed(void) {
    return has_failed;
}

size_t live_allocations(void) {
    return live_count;
}

EARLY static bool is_library(const void *caller) {
    return (uintptr_t)caller - code_start < code_bytes;
}

EARLY static bool fails(const void *caller) {
    if (!is_library(caller) || !allocations_left || --allocations_left)
        return false;
    return has_failed = true;
}

EARLY static void *note(void *freed, void *made, const void *caller) {
    while (atomic_flag_test_and_set(&lock))
        continue;
    for (size_t i = 0; freed && i < live_count; i++)
        if (live[i] == freed)
            live[i] = live[--live_count];
    if (made && is_library(caller) && live_count < sizeof live / sizeof *live)
        live[live_count++] = made;
    atomic_flag_clear(&lock);
    return made;
}

#define NEXT(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))
#define CALLER __builtin_return_address(0)

typedef struct {
    __typeof__(malloc) *malloc;
    __typeof__(calloc) *calloc;
    __typeof__(realloc) *realloc;
    __typeof__(free) *free;
} allocator;

/* All at once, since looking one up may itself free memory. */
EARLY static const allocator *next(void) {
    static allocator found;
    if (!found.malloc) {
        found.free = NEXT(free);
        found.realloc = NEXT(realloc);
        found.calloc = NEXT(calloc);
        found.malloc = NEXT(malloc);
    }
    return &found;
}

EARLY void *malloc(size_t bytes) {
    return fails(CALLER) ? NULL : note(NULL, next()->malloc(bytes), CALLER);
}

EARLY void *calloc(size_t count, size_t bytes) {
    return fails(CALLER) ? NULL : note(NULL, next()->calloc(count, bytes), CALLER);
}

EARLY void *realloc(void *memory, size_t bytes) {
    if (fails(CALLER))
        return NULL;
    note(memory, NULL, NULL);
    return note(NULL, next()->realloc(memory, bytes), CALLER);
}

EARLY void free(void *memory) {
    note(memory, NULL, NULL);
    next()->free(memory);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-redundant-expression) */
