/* A fiber starts through <ucontext.h>. After that it is switched by the compiler's own setjmp, as
 * swapcontext makes a system call each time. */
#include "fiber.h"

#include "../stand_in.h"

#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

/* A GPU's thread has at most 512 KiB of private memory. Stacks are staggered so that their tops do
 * not all compete for one set of the cache. */
enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 64 << 10, STAGGER_BYTES = 192, STAGGERS = 256 };

typedef struct {
    bool has_begun;
    void *resume_at[5];
    const void *stack;
    size_t stack_bytes;
} fiber;

static fiber fibers[FIBER_COUNT];
static fiber scheduler = {.has_begun = true};
static fiber *running;
static void (*first_body)(void);
static ucontext_t first_turn;

/* AddressSanitizer must be told of each switch, and must not take one for an unwinding. */
#define SWITCHES_STACKS __attribute__((noinline, no_sanitize_address))

static void announce_departure(void **fake_stack, const fiber *to) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(fake_stack, to->stack, to->stack_bytes);
#else
    (void)fake_stack;
    (void)to;
#endif
}

/* The scheduler's stack is that of whichever thread is at work, and only the sanitizer needs it. */
static void announce_arrival(void *fake_stack, fiber *from) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(fake_stack, &from->stack, &from->stack_bytes);
#else
    (void)fake_stack;
    (void)from;
#endif
}

SWITCHES_STACKS static void jump(fiber *to) {
    if (!to->has_begun)
        setcontext(&first_turn);
    __builtin_longjmp(to->resume_at, 1);
}

SWITCHES_STACKS static void switch_fibers(fiber *from, fiber *to) {
    void *fake_stack = NULL;
    announce_departure(&fake_stack, to);
    if (!__builtin_setjmp(from->resume_at))
        jump(to);
    announce_arrival(fake_stack, to);
}

static void begin(void) {
    announce_arrival(NULL, &scheduler);
    running->has_begun = true;
    first_body();
}

static void prepare_first_turn(size_t index, void (*body)(void)) {
    char *memory = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    REQUIRE(memory != MAP_FAILED && !mprotect(memory, GUARD_BYTES, PROT_NONE) &&
                !getcontext(&first_turn),
            "the host is out of memory");
    const size_t bytes = STACK_BYTES - index % STAGGERS * STAGGER_BYTES;
    fibers[index] = (fiber){.stack = memory + GUARD_BYTES, .stack_bytes = bytes};
    first_turn.uc_stack = (stack_t){.ss_sp = memory + GUARD_BYTES, .ss_size = bytes};
    first_body = body;
    makecontext(&first_turn, begin, 0);
}

void fiber_resume(size_t index, void (*body)(void)) {
    running = &fibers[index];
    if (!running->has_begun)
        prepare_first_turn(index, body);
    switch_fibers(&scheduler, running);
}

void fiber_suspend(void) {
    switch_fibers(running, &scheduler);
}

int fiber_holds(const void *address) {
#ifdef __SANITIZE_ADDRESS__
    if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), (void *)address, NULL, NULL))
        return true;
#endif
    return (uintptr_t)address - (uintptr_t)running->stack < running->stack_bytes;
}
