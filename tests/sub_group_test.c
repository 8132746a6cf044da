/* A seed picks each function's type, so CLCUDA_TEST_SEEDS=2-11 tries all of them. */
#include "group_calls.h"

static const clcuda_range ranges[] = {
    {1, 0, .global = {256, 1, 1}, .local = {128, 1, 1}},
    {1, 0, .global = {2, 1, 1}, .local = {1, 1, 1}},
    {1, 0, .global = {202, 1, 1}, .local = {101, 1, 1}},
    {3, 0, .global = {5, 3, 10}, .local = {5, 3, 5}},
    {2, 0, .global = {27, 11, 1}, .local = {16, 8, 1}},
    {0},
};

/* ---- References ---- */

static size_t lanes(void) {
    return info->sub_group_size;
}

static int64_t value_at(const team *members, size_t lane) {
    return lane < members->size && members->is_active[lane] ? members->values[lane] : UNDEFINED;
}

static size_t first_active(const team *members) {
    size_t lane = 0;
    while (!members->is_active[lane])
        lane++;
    return lane;
}

static uint64_t odd_ones(const team *members) {
    uint64_t bits = 0;
    for (size_t lane = 0; lane < members->size && lane < 64; lane++)
        bits |= (uint64_t)(members->is_active[lane] & members->values[lane]) << lane;
    return bits;
}

static uint64_t below(size_t lane) {
    return lane < 64 ? ((uint64_t)1 << lane) - 1 : UINT64_MAX;
}

static bool all_have(const team *members, int64_t value) {
    for (size_t lane = 0; lane < members->size; lane++)
        if (members->is_active[lane] && members->values[lane] != value)
            return false;
    return true;
}

#define REFERENCE(name, result)                                                                    \
    static int64_t name(const group_call *call, const team *members) {                             \
        const size_t lane = members->lane;                                                         \
        (void)call, (void)lane;                                                                    \
        return (int64_t)(result);                                                                  \
    }
REFERENCE(own_size, members->size)
REFERENCE(middle, value_at(members, members->size / 2))
REFERENCE(first, value_at(members, first_active(members)))
REFERENCE(mirrored, value_at(members, members->size - 1 - lane))
REFERENCE(flipped, value_at(members, lane ^ (lane % 3 + 1)))
REFERENCE(earlier, value_at(members, lane - lane % 5))
REFERENCE(later, value_at(members, lane + 3))
REFERENCE(rotated, value_at(members, (lane + lanes() - 3) % lanes()))
REFERENCE(rotated_in_four, value_at(members, lane - lane % 4 + (lane + 7) % 4))
REFERENCE(is_first, lane == first_active(members))
REFERENCE(all_equal, all_have(members, members->values[lane]))
REFERENCE(ballot, odd_ones(members))
REFERENCE(own_vote, members->values[lane] & 1)
REFERENCE(mirrored_vote, odd_ones(members) >> (members->size - 1 - lane) & 1)
REFERENCE(votes, __builtin_popcountll(odd_ones(members)))
REFERENCE(votes_up_to, __builtin_popcountll(odd_ones(members) & below(lane + 1)))
REFERENCE(votes_before, __builtin_popcountll(odd_ones(members) & below(lane)))
REFERENCE(first_vote, odd_ones(members) ? __builtin_ctzll(odd_ones(members)) : UNDEFINED)
REFERENCE(last_vote, odd_ones(members) ? 63 - __builtin_clzll(odd_ones(members)) : UNDEFINED)
REFERENCE(own_bit, below(lane + 1) - below(lane))
REFERENCE(bits_before, below(lane))
REFERENCE(bits_up_to, below(lane + 1))
REFERENCE(bits_after, below(lanes()) & ~below(lane + 1))
REFERENCE(bits_from, below(lanes()) & ~below(lane))
REFERENCE(width, lanes())
REFERENCE(linear_id, members->index *lanes() + lane)

static size_t sub_groups_in(const size_t shape[3]) {
    return (shape[0] * shape[1] * shape[2] + lanes() - 1) / lanes();
}
REFERENCE(sub_groups, sub_groups_in(members->group_shape))
REFERENCE(enqueued_sub_groups, sub_groups_in(members->range->local))

/* ---- The calls ---- */

typedef struct {
    const char *text;
    int64_t (*reference)(const group_call *call, const team *members);
    enum { GENERIC = 1, NEEDS_WIDTH = 2 } traits;
    fold fold;
} entry;

#define BALLOT "sub_group_ballot(x & 1)"

static const entry uniform[] = {
    {"size", own_size, 0, FOLD_MAX},
    {"get_max_sub_group_size()", width, NEEDS_WIDTH, FOLD_MAX},
    {"get_local_linear_id()", linear_id, NEEDS_WIDTH, FOLD_MAX},
    {"get_num_sub_groups()", sub_groups, NEEDS_WIDTH, FOLD_MAX},
    {"get_enqueued_num_sub_groups()", enqueued_sub_groups, NEEDS_WIDTH, FOLD_MAX},
    {"!!sub_group_all(x)", folded, 0, FOLD_LOGICAL_AND},
    {"!!sub_group_any(x)", folded, 0, FOLD_LOGICAL_OR},
    {"sub_group_broadcast(x, size / 2)", middle, GENERIC, FOLD_MAX},
    {"sub_group_broadcast((int3)(1, 2, x), size / 2).z", middle, 0, FOLD_MAX},
};

static const entry votes_and_ballots[] = {
    {"!!sub_group_elect()", is_first, 0, FOLD_MAX},
    {"!!sub_group_non_uniform_all(x)", folded, 0, FOLD_LOGICAL_AND},
    {"!!sub_group_non_uniform_any(x)", folded, 0, FOLD_LOGICAL_OR},
    {"!!sub_group_non_uniform_all_equal(x)", all_equal, GENERIC, FOLD_LOGICAL_OR},
    {"!!sub_group_non_uniform_all_equal((double)x)", all_equal, 0, FOLD_LOGICAL_OR},
    {"sub_group_non_uniform_broadcast(x, size / 2)", middle, GENERIC, FOLD_MAX},
    {"sub_group_non_uniform_broadcast((long4)(1, 2, 3, x), size / 2).w", middle, 0, FOLD_MAX},
    {"sub_group_broadcast_first(x)", first, GENERIC, FOLD_MAX},
    {"as_long(" BALLOT ".xy)", ballot, 0, FOLD_MAX},
    {"!!sub_group_inverse_ballot(" BALLOT ")", own_vote, 0, FOLD_MAX},
    {"!!sub_group_ballot_bit_extract(" BALLOT ", size - 1 - lane)", mirrored_vote, 0, FOLD_MAX},
    {"sub_group_ballot_bit_count(" BALLOT ")", votes, 0, FOLD_MAX},
    {"sub_group_ballot_bit_count((uint4)UINT_MAX)", width, NEEDS_WIDTH, FOLD_MAX},
    {"sub_group_ballot_inclusive_scan(" BALLOT ")", votes_up_to, 0, FOLD_MAX},
    {"sub_group_ballot_exclusive_scan(" BALLOT ")", votes_before, 0, FOLD_MAX},
    {"sub_group_ballot_find_lsb(" BALLOT ")", first_vote, 0, FOLD_MAX},
    {"sub_group_ballot_find_msb(" BALLOT ")", last_vote, 0, FOLD_MAX},
    {"as_long(get_sub_group_eq_mask().xy)", own_bit, 0, FOLD_MAX},
    {"as_long(get_sub_group_lt_mask().xy)", bits_before, 0, FOLD_MAX},
    {"as_long(get_sub_group_le_mask().xy)", bits_up_to, 0, FOLD_MAX},
    {"as_long(get_sub_group_gt_mask().xy)", bits_after, NEEDS_WIDTH, FOLD_MAX},
    {"as_long(get_sub_group_ge_mask().xy)", bits_from, NEEDS_WIDTH, FOLD_MAX},
};

static const entry shuffles[] = {
    {"sub_group_shuffle(x, size - 1 - lane)", mirrored, GENERIC, FOLD_MAX},
    {"sub_group_shuffle_xor(x, lane % 3 + 1)", flipped, GENERIC, FOLD_MAX},
    {"sub_group_shuffle_up(x, lane % 5)", earlier, GENERIC, FOLD_MAX},
    {"sub_group_shuffle_down(x, 3)", later, GENERIC, FOLD_MAX},
    {"sub_group_rotate(x, -3)", rotated, GENERIC | NEEDS_WIDTH, FOLD_MAX},
    {"sub_group_clustered_rotate(x, 7, 4)", rotated_in_four, GENERIC | NEEDS_WIDTH, FOLD_MAX},
};

/* An OpenCL driver may pick the width of its sub-groups anew at each launch. */
static void add_entries(call_list *list, const entry *entries, size_t count) {
    for (const entry *each = entries; each < entries + count; each++) {
        group_call call = {.reference = each->reference, .fold = each->fold};
        snprintf(call.text, sizeof call.text, "%s", each->text);
        if (takes_cxx() || !(each->traits & NEEDS_WIDTH))
            add_call(list, call, each->traits & GENERIC);
    }
}

static void try_uniform(uint64_t seed) {
    call_list list = {.turn = seed};
    add_entries(&list, uniform, COUNT(uniform));
    add_folds(&list, "sub_group", FOLD_MUL, SPAN_EXCLUSIVE, false);
    expect_calls(&list, ranges, NULL);
}

START_TEST(what_a_whole_sub_group_calls_equals_the_host) {
    for_each_seed(try_uniform);
}
END_TEST

static void try_non_uniform(uint64_t seed) {
    call_list list = {.diverges = true, .turn = seed};
    add_entries(&list, votes_and_ballots, COUNT(votes_and_ballots));
    add_entries(&list, shuffles, COUNT(shuffles));
    add_folds(&list, "sub_group_non_uniform", FOLD_COUNT, SPAN_EXCLUSIVE, false);
    add_folds(&list, "sub_group_clustered", FOLD_COUNT, SPAN_ALL, true);
    expect_calls(&list, ranges, NULL);
}

START_TEST(what_some_lanes_call_equals_the_host) {
    for_each_seed(try_non_uniform);
}
END_TEST

/* ---- Control flow ---- */

/* A kernel of sub_group_flow.cl writes 1 for each work-item that is right. */
static void expect_flow(clcuda_program *program, const char *name) {
    enum { GROUP = 100, ITEMS = 3 * GROUP };
    uint64_t state = 1;
    unsigned keys[ITEMS];
    for (size_t i = 0; i < ITEMS; i++)
        keys[i] = (unsigned)split_mix(&state);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, name);
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(context, sizeof keys, 0, keys);
    CLCUDA_AUTO(buffer) out = zeros((ITEMS + 1) * sizeof(int));
    int verdicts[ITEMS];
    EXPECT_OK(CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(ITEMS, GROUP), in, out));
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof verdicts, verdicts));
    for (size_t i = 0; i < ITEMS; i++)
        ck_assert_msg(verdicts[i] == 1, "%s is wrong in work-item %zu", name, i);
}

START_TEST(active_lanes_follow_the_control_flow) {
    static const char *const kernels[] = {"twin_branches", "cases",        "after_branch",
                                          "uneven_loop",   "after_return", "after_contention",
                                          "after_a_call",  "barriers",     "one_sum"};
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_sub_group_flow_cl);
    built(program, OPTIONS(takes_cxx() ? "-cl-std=CL1.2" : "-cl-std=CL3.0"));
    for (size_t i = 0; i < COUNT(kernels); i++)
        expect_flow(program, kernels[i]);
    if (is_host_executor()) {
        skip("a branch at the end of a loop's round", "the host executor does not follow it");
        return;
    }
    expect_flow(program, "one_key_at_a_time");
    expect_flow(program, "leaving_contention");
}
END_TEST

START_TEST(a_program_may_have_its_own_function_of_such_a_name) {
    static const char source[] = "int sub_group_reduce_add(int x) { return x + 40; }\n"
                                 "kernel void answer(global int *out) {\n"
                                 "    *out = sub_group_reduce_add(1) + sub_group_reduce_max(1);\n"
                                 "}";
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, source), NULL);
    ck_assert_int_eq(answer_of(program), 42);
}
END_TEST

void add_sub_group_tests(Suite *suite) {
    if (!has_opencl_3("cl_khr_subgroup_extended_types && cl_khr_subgroup_non_uniform_arithmetic"))
        return;
    TCase *tests = add_case(suite, "sub_group");
    tcase_add_test(tests, what_a_whole_sub_group_calls_equals_the_host);
    tcase_add_test(tests, what_some_lanes_call_equals_the_host);
    tcase_add_test(tests, active_lanes_follow_the_control_flow);
    if (takes_cxx())
        tcase_add_test(tests, a_program_may_have_its_own_function_of_such_a_name);
}
