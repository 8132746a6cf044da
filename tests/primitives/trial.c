/* Which sizes, patterns and seeds are tried. */
#include "primitives/plan.h" /* first: its parameters have the names of the tests' globals */

#include "trial.h"

enum { MILLIONS = 3000017, PAST_FEW_KEYS = 1100 };

const char *describe(const trial *t) {
    static const char *const patterns[] = {"random",   "ascending",  "descending",
                                           "constant", "few-valued", "extreme"};
    static char text[160];
    snprintf(text, sizeof text, "seed %llu, %zu %s %s%s, variant %d", (unsigned long long)t->seed,
             t->count, patterns[t->pattern], clcuda_element_of(t->type).name,
             t->is_shifted ? ", shifted" : "", t->variant);
    return text;
}

trial begin_trial(clcuda_type type, size_t count) {
    return (trial){.type = type, .count = count, .seed = 1, .state = count};
}

void end_trial(trial *t) {
    while (t->memory_count)
        free(t->memory[--t->memory_count]);
    while (t->buffer_count)
        clcuda_buffer_release(t->buffers[--t->buffer_count]);
}

typedef struct {
    void (*check)(trial *t);
    trial next;
    effort how;
    size_t largest;
} series;

static void try_size(series *s, size_t count, bool every_pattern) {
    if (count > s->largest)
        return;
    for (int p = 0; p < (every_pattern ? PATTERN_COUNT : 1); p++) {
        trial t = s->next;
        t.count = count;
        s->next.state = next_random(&t);
        s->next.pattern = (s->next.pattern + 1) % PATTERN_COUNT;
        s->check(&t);
        end_trial(&t);
    }
}

static void try_around(series *s, size_t edge, bool every_pattern) {
    for (size_t count = edge - 1; count <= edge + 1; count++)
        try_size(s, count, every_pattern);
}

static void try_edges(series *s, const clc_plan *plan) {
    const clc_shape *shape = &plan->variant.shape;
    const size_t lanes = info->sub_group_size ? info->sub_group_size : 32;
    const bool all = s->how == THOROUGHLY;
    try_around(s, plan->tile, all);
    try_size(s, 2 * plan->tile + next_random(&s->next) % (3 * plan->tile), false);
    if (s->how == BRIEFLY)
        return;
    try_around(s, shape->run, all);
    try_around(s, lanes * shape->run * shape->rows, all);
    try_around(s, 2 * plan->tile, all);
    if (s->next.variant & BY_DIGITS && plan->tile < PAST_FEW_KEYS)
        try_around(s, (PAST_FEW_KEYS / plan->tile + 1) * plan->tile, all);
    if (plan->shortest_span > 2)
        try_around(s, plan->shortest_span * plan->tile, false);
    if (all && plan->variant.single_pass)
        try_around(s, (lanes + 1) * plan->tile, false);
    if (all)
        try_around(s, plan->spans * plan->shortest_span * plan->tile, false);
}

static series asked;

static void run_seed(uint64_t seed) {
    series s = asked;
    s.next.seed = s.next.state = seed;
    s.next.pattern = (pattern)((seed + s.next.type + (unsigned)s.next.variant) % PATTERN_COUNT);
    try_size(&s, 2, false);
    if (s.next.variant & BY_DIGITS) {
        ((clc_plan_library *)context->primitives)->tuning.prefers_radix = true;
        try_size(&s, PAST_FEW_KEYS, false);
    }
    /* That call used one plan, or two. Later ones may reorder the list. */
    const clc_plan_entry *latest = ((const clc_plan_library *)context->primitives)->first;
    const clc_plan plans[2] = {latest->plan, (latest->next ? latest->next : latest)->plan};
    try_size(&s, 0, false);
    try_size(&s, 1, s.how == THOROUGHLY);
    try_edges(&s, &plans[0]);
    if (plans[1].tile != plans[0].tile)
        try_edges(&s, &plans[1]);
    if (s.how == THOROUGHLY)
        try_size(&s, MILLIONS, info->type == CLCUDA_DEVICE_GPU);
}

size_t largest_count(void) {
    const char *given = getenv("CLCUDA_TEST_ELEMENTS");
    if (given)
        return strtoull(given, NULL, 10);
    if (is_simulator())
        return takes_cxx() ? 50000 : 1300; /* Oclgrind is given small shapes too */
    return is_host_executor() ? 100000 : 10 * MILLIONS;
}

typedef struct {
    clcuda_context *context;
    clcuda_queue *queue;
    char tuning[1024];
} outer_state;

/* A context of its own has only one test's plans. It reads `words` after $CLCUDA_TUNING's own. */
static outer_state enter_own_context(const char *words) {
    outer_state outer = {context, queue, ""};
    const char *given = getenv("CLCUDA_TUNING");
    char tuning[2 * sizeof outer.tuning];
    snprintf(outer.tuning, sizeof outer.tuning, "%s", given ? given : "");
    snprintf(tuning, sizeof tuning, "%s,%s", outer.tuning, words);
    setenv("CLCUDA_TUNING", tuning, 1);
    context = new_context();
    queue = clcuda_queue_create(context, 0);
    return outer;
}

static void leave_own_context(const outer_state *outer) {
    EXPECT_OK(clcuda_queue_finish(queue));
    clcuda_queue_release(queue);
    clcuda_context_release(context);
    context = outer->context;
    queue = outer->queue;
    setenv("CLCUDA_TUNING", outer->tuning, 1);
}

void run_trials(void (*check)(trial *t), clcuda_type type, int variant, effort how) {
    if (lacks(type))
        return;
    if (is_left_to_another_run((size_t)type + (size_t)variant + (size_t)how)) {
        skip("a series of trials", "this run is a sample");
        return;
    }
    /* Small tiles keep the trials at their edges among the counts that are ranked. */
    const outer_state outer = enter_own_context(variant & BY_RANKS ? "rank=64x1x2" : "unranked");
    asked = (series){check,
                     {type, variant, .is_shifted = how == SHIFTED},
                     !is_simulator()     ? how
                     : how == THOROUGHLY ? AT_EDGES
                                         : BRIEFLY,
                     largest_count()};
    for_each_seed(run_seed);
    leave_own_context(&outer);
}

void run_tuned_trial(void (*check)(trial *t), trial t, const char *words) {
    const outer_state outer = enter_own_context(words);
    check(&t);
    end_trial(&t);
    leave_own_context(&outer);
}

void add_primitive_tests(Suite *suite) {
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } cases[] = {{"fold", add_fold_tests},
                 {"runs", add_runs_tests},
                 {"sort", add_sort_tests},
                 {"select", add_select_tests},
                 {"histogram", add_histogram_tests},
                 {"keyed", add_keyed_tests},
                 {"copy ranges", add_copy_tests},
                 {"spmv", add_spmv_tests},
                 {"primitive calls", add_call_tests},
                 {"huge", add_huge_tests}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        TCase *tests = add_case(suite, cases[i].name);
        tcase_set_tags(tests, "primitives");
        cases[i].add(tests);
    }
}
