#include "group_calls.h"

/* ---- Numbers ---- */

static const number_type types[] = {
    {"int", 32, SIGNED},     {"double", 64, FLOATING}, {"ulong", 64, UNSIGNED},
    {"float", 32, FLOATING}, {"uint", 32, UNSIGNED},   {"half", 16, FLOATING},
    {"long", 64, SIGNED},    {"char", 8, SIGNED},      {"ushort", 16, UNSIGNED},
    {"uchar", 8, UNSIGNED},  {"short", 16, SIGNED},
};

static int64_t wrapped(const number_type *type, uint64_t bits) {
    const int spare = type->kind == FLOATING ? 0 : 64 - type->bits;
    return type->kind == SIGNED ? (int64_t)(bits << spare) >> spare
                                : (int64_t)(bits << spare >> spare);
}

/* An infinity stands as the int64_t that is nearest to it. */
static int64_t greatest(const number_type *type) {
    return type->kind == FLOATING
               ? INT64_MAX
               : (int64_t)(UINT64_MAX >> (64 - type->bits) >> (type->kind == SIGNED));
}

static int64_t identity(const group_call *call) {
    switch (call->fold) {
    case FOLD_MIN: return greatest(call->type);
    case FOLD_MAX: return call->type->kind == UNSIGNED ? 0 : -greatest(call->type) - 1;
    case FOLD_AND: return wrapped(call->type, UINT64_MAX);
    default: return call->fold == FOLD_MUL || call->fold == FOLD_LOGICAL_AND;
    }
}

static uint64_t joined(const group_call *call, uint64_t a, uint64_t b) {
    const bool is_less = call->type->kind == UNSIGNED ? a < b : (int64_t)a < (int64_t)b;
    switch (call->fold) {
    case FOLD_ADD: return a + b;
    case FOLD_MIN: return is_less ? a : b;
    case FOLD_MAX: return is_less ? b : a;
    case FOLD_MUL: return a * b;
    case FOLD_AND: return a & b;
    case FOLD_OR: return a | b;
    case FOLD_XOR: return a ^ b;
    case FOLD_LOGICAL_AND: return a && b;
    case FOLD_LOGICAL_OR: return a || b;
    default: return !a != !b;
    }
}

int64_t folded(const group_call *call, const team *members) {
    const size_t width = call->cluster ? call->cluster : members->size;
    const size_t first = members->lane - members->lane % width;
    const size_t ends[SPAN_COUNT] = {first + width, members->lane + 1, members->lane};
    uint64_t result = (uint64_t)identity(call);
    for (size_t lane = first; lane < ends[call->span] && lane < members->size; lane++)
        if (members->is_active[lane])
            result = joined(call, result, (uint64_t)members->values[lane]);
    return wrapped(call->type, result);
}

/* Floating folds stay exact in any order, and no fold soon reaches a value that it cannot leave. */
static int64_t random_value(const group_call *call, size_t item, uint64_t *state) {
    const uint64_t bits = split_mix(state);
    const bool is_rare = split_mix(state) % 32 == 0;
    if (call->type->kind == FLOATING) {
        const int64_t both_words = call->type->bits == 64 ? 0x100000001 : 1;
        if (call->fold == FOLD_MUL)
            return (int64_t)(bits & 1 ? 1 : -1) * (item % 8 == 3 ? 2 : 1);
        const int64_t most = call->fold == FOLD_ADD ? 2 : 1000;
        return ((int64_t)(bits % (uint64_t)(2 * most + 1)) - most) * both_words;
    }
    const uint64_t one_bit = (uint64_t)1 << bits % (uint64_t)call->type->bits;
    /* Intel's CPU runtime gets predicates wrong that are neither 0 nor 1. */
    const int64_t truth = takes_cxx() ? wrapped(call->type, one_bit) : 1;
    switch (call->fold) {
    case FOLD_MUL: return wrapped(call->type, bits | 1);
    case FOLD_AND: return wrapped(call->type, ~one_bit);
    case FOLD_OR: return wrapped(call->type, one_bit);
    case FOLD_LOGICAL_AND: return is_rare ? 0 : truth;
    case FOLD_LOGICAL_OR: return is_rare ? truth : 0;
    case FOLD_LOGICAL_XOR: return is_rare || bits >> 63 ? truth : 0;
    default: return wrapped(call->type, bits);
    }
}

/* ---- Lists ---- */

static bool suits(const call_list *list, const group_call *call) {
    if (call->type->kind != FLOATING)
        return call->type->bits >= 32 || !list->is_of_work_group;
    return call->fold < FOLD_AND && (call->type->bits != 16 || info->has_fp16);
}

void add_call(call_list *list, group_call call, bool is_generic) {
    ck_assert_uint_lt(list->count, MOST_CALLS);
    uint64_t turn = is_generic ? list->turn++ : 0;
    do
        call.type = &types[turn++ % COUNT(types)];
    while (!suits(list, &call));
    list->calls[list->count++] = call;
}

void add_folds(call_list *list, const char *prefix, fold end, span last_span, bool has_clusters) {
    static const char *const spans[] = {"reduce", "scan_inclusive", "scan_exclusive"};
    static const char *const folds[] = {"add", "min", "max",         "mul",        "and",
                                        "or",  "xor", "logical_and", "logical_or", "logical_xor"};
    const size_t widths = (size_t)__builtin_ctz(takes_cxx() ? info->sub_group_size : 4) + 1;
    for (group_call call = {.reference = folded}; call.span <= last_span; call.span++) {
        for (call.fold = 0; call.fold < end; call.fold++) {
            char more[32] = "";
            call.cluster = has_clusters ? (size_t)1 << (list->count % widths) : 0;
            if (has_clusters)
                snprintf(more, sizeof more, ", %zu", call.cluster);
            snprintf(call.text, sizeof call.text, "%s%s_%s_%s(x%s)",
                     call.fold < FOLD_LOGICAL_AND ? "" : "!!", prefix, spans[call.span],
                     folds[call.fold], more);
            if (takes_cxx() || call.fold != FOLD_LOGICAL_XOR || call.span == SPAN_ALL)
                add_call(list, call, call.fold < FOLD_LOGICAL_AND);
            else
                skip(call.text + 2, "Intel's CPU runtime gets it wrong");
        }
    }
}

/* ---- Running ---- */

typedef struct {
    int group, team, lane, is_active; /* the kernel writes all but the last */
} item_facts;

typedef struct {
    const call_list *list;
    const clcuda_range *range;
    size_t item_count;
    item_facts *items;
    int64_t *given, *got; /* a row for each call */
    size_t checks[MOST_CALLS];
} trial;

static clcuda_kernel *kernel_for(const call_list *list, const char *option) {
    static char calls[MOST_CALLS * 256];
    size_t length = 0;
    for (const group_call *call = list->calls; call < list->calls + list->count; call++)
        length += (size_t)snprintf(
            calls + length, sizeof calls - length, "CALL(%s, %s, %s)\n", call->type->name,
            call->type->kind == FLOATING ? "convert_long_sat" : "(long)", call->text);
    clcuda_program *program = clcuda_program_create(context, kernel_group_calls_cl);
    clcuda_program_add_header(program, "calls.h", calls);
    built(program, OPTIONS("-cl-std=CL3.0", list->is_of_work_group ? "-DWORK_GROUP" : "-DSUB_GROUP",
                           list->diverges ? "-DDIVERGES" : "-UDIVERGES", option));
    return kernel_of(program, "run");
}

static void describe_group(const clcuda_range *range, size_t group, size_t shape[3]) {
    for (size_t d = 0; d < 3; d++) {
        const size_t groups = (range->global[d] + range->local[d] - 1) / range->local[d];
        const size_t rest = range->global[d] - group % groups * range->local[d];
        shape[d] = rest < range->local[d] ? rest : range->local[d];
        group /= groups;
    }
}

static void check_team(trial *run, const item_facts *leader) {
    static team members;
    size_t item_at[MOST_MEMBERS] = {0};
    members = (team){run->range, .index = (size_t)leader->team};
    describe_group(run->range, (size_t)leader->group, members.group_shape);
    for (size_t i = 0; i < run->item_count; i++) {
        const item_facts *item = &run->items[i];
        if (item->group == leader->group && item->team == leader->team) {
            ck_assert_int_eq(item->lane, (int)members.size);
            members.is_active[members.size] = item->is_active;
            item_at[members.size++] = i;
        }
    }
    for (size_t row = 0; row < run->list->count; row++) {
        const group_call *call = &run->list->calls[row];
        for (size_t lane = 0; lane < members.size; lane++)
            members.values[lane] = run->given[row * run->item_count + item_at[lane]];
        for (size_t lane = 0; lane < members.size; lane++) {
            members.lane = lane;
            const int64_t got = run->got[row * run->item_count + item_at[lane]];
            const int64_t wanted =
                members.is_active[lane] ? call->reference(call, &members) : UNDEFINED;
            run->checks[row] += wanted != UNDEFINED;
            if (wanted != UNDEFINED && got != wanted)
                ck_abort_msg("%s on %s, in lane %zu of %zu of a group of %zux%zux%zu: %ld, not %ld",
                             call->text, call->type->name, lane, members.size,
                             members.group_shape[0], members.group_shape[1], members.group_shape[2],
                             (long)got, (long)wanted);
        }
    }
}

/* Each work-item makes the calls with a chance of `eighths` in 8. */
static void check_launch(trial *run, clcuda_kernel *kernel, uint64_t eighths) {
    const size_t count = run->item_count;
    const size_t cells = run->list->count * count;
    uint64_t state = run->list->turn * cells + eighths;
    for (size_t i = 0; i < count; i++)
        run->items[i] = (item_facts){.is_active = split_mix(&state) % 8 < eighths};
    for (size_t i = 0; i < cells; i++)
        run->given[i] = random_value(&run->list->calls[i / count], i % count, &state);
    CLCUDA_AUTO(buffer)
    table = clcuda_buffer_create_from_host(context, cells * sizeof(int64_t), 0, run->given);
    CLCUDA_AUTO(buffer)
    items = clcuda_buffer_create_from_host(context, count * sizeof(item_facts), 0, run->items);
    EXPECT_OK(CLCUDA_LAUNCH(kernel, queue, *run->range, table, items));
    EXPECT_OK(clcuda_buffer_read(table, queue, 0, cells * sizeof(int64_t), run->got));
    EXPECT_OK(clcuda_buffer_read(items, queue, 0, count * sizeof(item_facts), run->items));
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_ge(run->items[i].lane, 0);
        if (run->items[i].lane == 0)
            check_team(run, &run->items[i]);
    }
}

static bool is_ragged(const clcuda_range *range) {
    return range->global[0] % range->local[0] || range->global[1] % range->local[1] ||
           range->global[2] % range->local[2];
}

void expect_calls(const call_list *list, const clcuda_range *ranges, const char *option) {
    enum { MOST_ITEMS = 2048 };
    static item_facts items[MOST_ITEMS];
    static int64_t given[MOST_CALLS * MOST_ITEMS];
    static int64_t got[MOST_CALLS * MOST_ITEMS];
    CLCUDA_AUTO(kernel) kernel = kernel_for(list, option);
    trial run = {list, .items = items, .given = given, .got = got};
    for (run.range = ranges; run.range->dimensions; run.range++) {
        if (is_ragged(run.range) && !info->has_non_uniform_groups)
            continue;
        run.item_count = run.range->global[0] * run.range->global[1] * run.range->global[2];
        ck_assert_uint_le(run.item_count, MOST_ITEMS);
        check_launch(&run, kernel, 8);
        for (uint64_t eighths = 1; list->diverges && eighths < 8; eighths += 5)
            check_launch(&run, kernel, eighths);
    }
    for (size_t row = 0; row < list->count; row++)
        ck_assert_msg(run.checks[row], "%s was never defined", list->calls[row].text);
}
