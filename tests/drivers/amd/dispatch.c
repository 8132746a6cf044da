/* Runs a launch. A few groups are resident at once, and their waves take turns of random length, so
 * that a missing barrier gives wrong data and groups really wait for each other. The turns are the
 * same on each run. */
#include "host_call.h"
#include "instruction.h"
#include "start.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { RESIDENT_GROUPS = 4 };
enum { POISON = 0xa5 }; /* fills what is not yet written, so that a read of it shows */

typedef struct {
    wave *waves;
    region local_memory;
    unsigned longest_turn; /* in instructions; it differs, so that groups overtake each other */
    bool is_resident;
} group;

typedef struct {
    dispatch launch;
    group groups[RESIDENT_GROUPS];
    unsigned group_count, waves_in_group;
    uint32_t next_id[3];
    unsigned short random_state[3];
} schedule;

const instruction *current_instruction;
static const loaded_kernel *current_kernel;
static jmp_buf on_fault;

void stop_kernel(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: in %s, at '%s': ", processor_name, current_kernel->name,
            current_instruction ? current_instruction->text : "its start");
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    longjmp(on_fault, 1);
}

static void *poisoned(size_t count, size_t bytes) {
    return memset(allocate(count, bytes), POISON, count * bytes);
}

static void make_room(schedule *plan, size_t local_bytes) {
    enum { ID_REGISTERS = 3 }; /* which are set even if the kernel counts none */
    const loaded_kernel *kernel = plan->launch.kernel;
    const size_t registers = MAX(kernel->vector_registers + kernel->accumulators, ID_REGISTERS);
    const size_t private_bytes = private_bytes_of(kernel);
    const unsigned lanes = lanes_of(kernel);
    for (group *g = plan->groups; g < plan->groups + plan->group_count; g++) {
        g->local_memory = (region){allocate(local_bytes, 1), local_bytes};
        g->waves = allocate(plan->waves_in_group, sizeof(wave));
        for (unsigned i = 0; i < plan->waves_in_group; i++)
            g->waves[i] = (wave){.launch = &plan->launch,
                                 .lanes = lanes,
                                 .vectors = poisoned(registers, sizeof(vector_register)),
                                 .local_memory = g->local_memory,
                                 .private_memory = {poisoned(private_bytes, lanes), private_bytes}};
    }
}

static void free_room(schedule *plan) {
    for (group *g = plan->groups; g < plan->groups + plan->group_count; g++) {
        for (unsigned i = 0; i < plan->waves_in_group; i++) {
            free(g->waves[i].vectors);
            free(g->waves[i].private_memory.start);
        }
        free(g->waves);
        free(g->local_memory.start);
    }
}

static unsigned random_below(schedule *plan, unsigned limit) {
    return (unsigned)nrand48(plan->random_state) % limit;
}

/* False if none is left. */
static bool start_next_group(schedule *plan, group *g) {
    const uint32_t *counts = plan->launch.shape->groups;
    uint32_t *id = plan->next_id;
    if (id[2] == counts[2])
        return false;
    g->longest_turn = 16U << random_below(plan, 8);
    memset(g->local_memory.start, POISON, g->local_memory.bytes);
    for (unsigned i = 0; i < plan->waves_in_group; i++)
        start_wave(&g->waves[i], id, i * g->waves[i].lanes);
    for (int axis = 0; ++id[axis] == counts[axis] && axis < 2; axis++)
        id[axis] = 0;
    return true;
}

static void take_turn(wave *w, unsigned length) {
    loaded_module *module = w->launch->kernel->module;
    if (w->state == SLEEPING)
        w->state = RUNNING;
    for (; length && w->state == RUNNING; length--) {
        instruction *in = instruction_at(module, w->pc);
        current_instruction = in;
        in->executions++;
        w->pc += in->bytes;
        if (in->execute)
            in->execute(w, in);
    }
}

/* Gives each wave a turn. False if all have ended. */
static bool advance(schedule *plan, group *g) {
    const unsigned count = plan->waves_in_group;
    const unsigned first = random_below(plan, count);
    unsigned ended = 0;
    unsigned waiting = 0;
    for (unsigned i = 0; i < count; i++) {
        wave *w = &g->waves[(first + i) % count];
        take_turn(w, 1 + random_below(plan, g->longest_turn));
        ended += w->state == ENDED;
        waiting += w->state == AT_BARRIER;
    }
    for (unsigned i = 0; ended + waiting == count && i < count; i++)
        if (g->waves[i].state == AT_BARRIER)
            g->waves[i].state = RUNNING;
    return ended < count;
}

static void run_groups(schedule *plan) {
    unsigned resident = plan->group_count;
    for (unsigned i = 0; i < resident; i++)
        plan->groups[i].is_resident = start_next_group(plan, &plan->groups[i]);
    while (resident) {
        group *g = &plan->groups[random_below(plan, plan->group_count)];
        if (g->is_resident && !advance(plan, g) && !start_next_group(plan, g)) {
            g->is_resident = false;
            resident--;
        }
    }
}

static bool runs_without_fault(schedule *plan) {
    current_kernel = plan->launch.kernel;
    current_instruction = NULL;
    if (setjmp(on_fault))
        return false;
    run_groups(plan);
    return true;
}

bool processor_run(const loaded_kernel *kernel, const launch_shape *shape, const void *arguments) {
    dispatch_packet packet = describe_launch(kernel, shape);
    const unsigned items = shape->group_size[0] * shape->group_size[1] * shape->group_size[2];
    schedule plan = {
        .launch = {kernel, shape,
                   .arguments = {(unsigned char *)arguments,
                                 processor_needs(kernel).argument_bytes},
                   .packet = {(unsigned char *)&packet, sizeof packet},
                   .grid_state = start_grid_state(shape)},
        .group_count = 1,
        .waves_in_group = (items + lanes_of(kernel) - 1) / lanes_of(kernel),
        .random_state = {1, 2, (unsigned short)shape->groups[0]},
    };
    for (int axis = 0; axis < 3; axis++)
        plan.group_count =
            (unsigned)MIN((uint64_t)plan.group_count * shape->groups[axis], RESIDENT_GROUPS);
    make_room(&plan, packet.local_bytes);
    open_host_calls();
    const bool succeeded = runs_without_fault(&plan);
    close_host_calls();
    free_room(&plan);
    return succeeded;
}
