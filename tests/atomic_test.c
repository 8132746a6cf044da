/* The atomics of OpenCL C 2.0 and of cl_ext_float_atomics. */
#include "support.h"

#include <math.h>

/* As in kernels/atomics.cl. The comparing operations exchange, once they succeed. */
enum { EXCHANGE, ADD, SUB, MIN, MAX, STRONG, WEAK, AND, OR, XOR, OPERATIONS };
enum { PLAIN, RELAXED, CHOSEN };
enum { ORDERS = 5, SCOPES = 3, GROUP = 96, MOST_ITEMS = 32 * GROUP };

typedef struct {
    const char *name;
    size_t bytes;
    bool is_signed;
    int fraction_bits; /* 0 for an integer */
} number_type;

static const number_type types[] = {
    /* half is the last */
    {"int", 4, true, 0},    {"uint", 4, false, 0},   {"long", 8, true, 0},  {"ulong", 8, false, 0},
    {"float", 4, true, 23}, {"double", 8, true, 52}, {"half", 2, true, 10},
};

/* ---- The host's arithmetic. A number is kept as its bits. ---- */

static uint64_t sign_of(const number_type *type) {
    return (uint64_t)1 << (8 * type->bytes - 1);
}

static uint64_t infinity_of(const number_type *type) {
    return sign_of(type) - ((uint64_t)1 << type->fraction_bits);
}

static int bias_of(const number_type *type) {
    return (int)(infinity_of(type) >> type->fraction_bits) / 2;
}

static double decoded(const number_type *type, uint64_t bits) {
    const uint64_t size = bits & (sign_of(type) - 1);
    if (size > infinity_of(type))
        return NAN;
    const uint64_t field = size >> type->fraction_bits;
    const uint64_t steps = field ? field - 1 : 0;
    const double value = ldexp((double)(size - (steps << type->fraction_bits)),
                               (int)steps + 1 - bias_of(type) - type->fraction_bits);
    return size == bits ? value : -value;
}

/* Of a NaN, or a number within the type's range. */
static uint64_t encoded(const number_type *type, double value) {
    if (isnan(value))
        return sign_of(type) - 1;
    const int steps = (int)fmax(logb(value) + bias_of(type) - 1, 0);
    const double fraction =
        rint(ldexp(fabs(value), type->fraction_bits + bias_of(type) - 1 - steps));
    return (signbit(value) ? sign_of(type) : 0) + ((uint64_t)steps << type->fraction_bits) +
           (uint64_t)fraction;
}

/* All NaNs are one. */
static uint64_t canonical(const number_type *type, uint64_t bits) {
    return type->fraction_bits ? encoded(type, decoded(type, bits))
                               : bits & (2 * sign_of(type) - 1);
}

static uint64_t applied(const number_type *type, int operation, uint64_t old, uint64_t x) {
    if (type->fraction_bits && operation >= ADD && operation <= MAX) {
        const double a = decoded(type, old);
        const double b = decoded(type, x);
        const double results[] = {[ADD] = a + b, a - b, fmin(a, b), fmax(a, b)};
        return encoded(type, results[operation]);
    }
    const uint64_t flip = type->is_signed ? sign_of(type) : 0;
    const bool is_less = (x ^ flip) < (old ^ flip);
    const uint64_t results[] = {x, old + x, old - x, is_less ? x : old, is_less ? old : x,
                                x, x,       old & x, old | x,           old ^ x};
    return canonical(type, results[operation]);
}

/* ---- Contention ---- */

typedef enum { ORDINARY, TINY, POSITIVE_NANS, NEGATIVE_NANS, FLAVOURS } flavour;

typedef struct {
    const number_type *type;
    clcuda_kernel *kernel;
    unsigned operations; /* a bit for each that the type has */
    flavour numbers;
    int is_local, form, order, scope;
    size_t items;
    uint64_t start, in[MOST_ITEMS];
} contest;

static uint64_t random_number(const contest *run, uint64_t *state, bool is_start) {
    const number_type *type = run->type;
    const uint64_t bits = split_mix(state) >> (64 - 8 * type->bytes);
    if (!type->fraction_bits)
        return bits;
    const uint64_t choice = split_mix(state) % 8;
    const uint64_t one = (uint64_t)1 << type->fraction_bits;
    const uint64_t tiny = bits & (sign_of(type) | (2 * one - 1)); /* half are denormal */
    if (run->numbers == TINY)
        return choice ? tiny | 1 : 0;
    if (run->numbers != ORDINARY && (is_start || !choice))
        return (run->numbers == NEGATIVE_NANS ? sign_of(type) : 0) | (sign_of(type) - 1);
    return tiny + ((uint64_t)bias_of(type) - choice) * one;
}

static int compare_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static uint64_t element(const number_type *type, const unsigned char *numbers, size_t index) {
    uint64_t bits = 0;
    memcpy(&bits, numbers + index * type->bytes, type->bytes);
    return canonical(type, bits);
}

/* Each value that the cell has held was found by one update, or is the last. */
static void check_history(const contest *run, int operation, const unsigned char *seen,
                          uint64_t last) {
    static uint64_t found[MOST_ITEMS + 1];
    static uint64_t made[MOST_ITEMS + 1];
    const number_type *type = run->type;
    uint64_t folded = run->start;
    for (size_t i = 0; i < run->items; i++) {
        found[i] = element(type, seen, i * OPERATIONS + (size_t)operation);
        made[i] = applied(type, operation, found[i], run->in[i]);
        folded = applied(type, operation, folded, run->in[i]);
    }
    found[run->items] = last;
    made[run->items] = canonical(type, run->start);
    qsort(found, run->items + 1, sizeof *found, compare_words);
    qsort(made, run->items + 1, sizeof *made, compare_words);
    const bool commutes = operation == MIN || operation == MAX || operation >= AND ||
                          (!type->fraction_bits && (operation == ADD || operation == SUB));
    ck_assert_msg(memcmp(found, made, (run->items + 1) * sizeof *found) == 0 &&
                      (!commutes || last == folded),
                  "%s: operation %d, flavour %d, local %d, form %d, order %d, scope %d", type->name,
                  operation, run->numbers, run->is_local, run->form, run->order, run->scope);
}

static clcuda_buffer *upload(const number_type *type, const uint64_t *numbers, size_t stride,
                             size_t count) {
    static unsigned char packed[MOST_ITEMS * sizeof *numbers];
    for (size_t i = 0; i < count; i++)
        memcpy(packed + i * type->bytes, numbers + i * stride, type->bytes);
    return clcuda_buffer_create_from_host(context, count * type->bytes, 0, packed);
}

static void contend(contest *run, uint64_t *state) {
    static unsigned char seen[sizeof(uint64_t) * MOST_ITEMS * OPERATIONS];
    unsigned char last[OPERATIONS * sizeof(uint64_t)];
    const number_type *type = run->type;
    const bool is_one_group = run->is_local || (run->form == CHOSEN && run->scope == 0);
    run->items = is_one_group ? GROUP : takes_cxx() && !is_real_gpu() ? 2 * GROUP : MOST_ITEMS;
    run->start = random_number(run, state, true);
    for (size_t i = 0; i < run->items; i++)
        run->in[i] = random_number(run, state, false);
    const size_t seen_bytes = run->items * OPERATIONS * type->bytes;
    CLCUDA_AUTO(buffer) cells = upload(type, &run->start, 0, OPERATIONS);
    CLCUDA_AUTO(buffer) in = upload(type, run->in, 1, run->items);
    CLCUDA_AUTO(buffer) out = zeros(seen_bytes);
    CLCUDA_LAUNCH(run->kernel, queue, clcuda_range_1d(run->items, GROUP), cells, in, out,
                  run->is_local, run->form, run->order, run->scope);
    clcuda_buffer_read(out, queue, 0, seen_bytes, seen);
    EXPECT_OK(clcuda_buffer_read(cells, queue, 0, OPERATIONS * type->bytes, last));
    for (int operation = 0; operation < OPERATIONS; operation++)
        if (run->operations >> operation & 1)
            check_history(run, operation, seen, element(type, last, (size_t)operation));
}

static bool has_float_atomics;

static void build_contest(contest *run) {
    const number_type *type = run->type;
    const bool has_arithmetic = !type->fraction_bits || has_float_atomics;
    run->operations = 1U << EXCHANGE;
    run->operations |= has_arithmetic ? 1U << ADD | 1U << SUB | 1U << MIN | 1U << MAX : 0;
    run->operations |= type->bytes > 2 ? 1U << STRONG | 1U << WEAK : 0;
    run->operations |= type->fraction_bits ? 0 : 1U << AND | 1U << OR | 1U << XOR;
    char type_option[32];
    snprintf(type_option, sizeof type_option, "-DTYPE=%s", type->name);
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, kernel_atomics_cl),
                    OPTIONS("-cl-std=CL3.0", type_option,
                            has_arithmetic ? "-DARITHMETIC" : "-DARITHMETIC=0",
                            type->bytes > 2 ? "-DCOMPARES" : "-DCOMPARES=0",
                            type->fraction_bits ? "-DLOGIC=0" : "-DLOGIC"));
    run->kernel = clcuda_kernel_create(program, "contend");
}

START_TEST(updates_under_contention_form_one_history) {
    static contest run;
    run = (contest){.type = &types[_i]};
    build_contest(&run);
    CLCUDA_AUTO(kernel) kernel = run.kernel;
    /* Intel's CPU runtime, which has no float arithmetic, never ends a comparing loop on a NaN. */
    const flavour flavours = run.type->fraction_bits && has_float_atomics ? FLAVOURS : TINY;
    uint64_t state = 1;
    for (run.is_local = 0; run.is_local < 2; run.is_local++) {
        for (run.form = PLAIN; run.form <= CHOSEN; run.form++)
            for (run.numbers = 0; run.numbers < flavours; run.numbers++)
                contend(&run, &state);
        run.form = CHOSEN;
        for (int choice = 0; choice < ORDERS * SCOPES; choice++) {
            run.numbers = choice % 2 ? TINY : ORDINARY;
            run.order = choice % ORDERS;
            run.scope = choice / ORDERS;
            contend(&run, &state);
        }
    }
}
END_TEST

/* ---- Orders ---- */

START_TEST(a_message_passes_from_release_to_acquire) {
    static const char *const kernels[] = {"by_default", "by_load_and_store", "by_fences",
                                          "by_updates", "by_flag"};
    const size_t turns = is_real_gpu() ? 8192 : 8; /* a CPU that spins keeps others waiting */
    uint32_t wanted[64] = {0};
    for (size_t turn = 0; turn < turns; turn++)
        for (uint32_t i = 0; i < COUNT(wanted); i++)
            wanted[i] = wanted[i] * 5 + i + 1;
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, kernel_messages_cl), OPTIONS("-cl-std=CL3.0"));
    unsigned wrong = 0;
    for (size_t i = 0; i < COUNT(kernels); i++) {
        CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, kernels[i]);
        CLCUDA_AUTO(buffer) state = zeros(2 * sizeof(uint32_t));
        CLCUDA_AUTO(buffer) message = zeros(sizeof wanted);
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(turns, 1), state, message);
        uint32_t got[COUNT(wanted)];
        EXPECT_OK(clcuda_buffer_read(message, queue, 0, sizeof got, got));
        wrong |= (unsigned)(memcmp(got, wanted, sizeof got) != 0) << i;
    }
    ck_assert_msg(!wrong, "the kernels of mask %#x lost a turn", wrong);
    ck_assert_int_eq(answer_of(program), 801); /* flags, and mixed types */
}
END_TEST

/* Nothing but a GPU runs these instructions out of order, so their text is pinned. */
START_TEST(each_order_costs_one_instruction_of_ptx) {
    static const char source[] =
        "kernel void k(global atomic_float *sum, global atomic_int *far, local atomic_int *near) "
        "{\n"
        "    int x = atomic_load_explicit(far, memory_order_acquire);\n"
        "    x += atomic_exchange_explicit(near, x, memory_order_acq_rel);\n"
        "    x += atomic_fetch_or_explicit(far, x, memory_order_relaxed, "
        "memory_scope_all_devices);\n"
        "    atomic_fetch_add_explicit(sum, x, memory_order_relaxed);\n"
        "    atomic_store_explicit(far, x, memory_order_release, memory_scope_work_group);\n"
        "    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_seq_cst, "
        "memory_scope_device);\n"
        "}";
    static const char *const steps[] = {
        "ld.acquire.gpu.global", "atom.acq_rel.cta.shared.exch", "atom.relaxed.sys.global.or",
        "global.add.f32",        "st.release.cta.global",        "fence.sc.cta"};
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, source), OPTIONS("-cl-std=CL3.0"));
    size_t bytes = 0;
    const char *code = clcuda_program_native_code(program, &bytes);
    for (size_t i = 0; i < COUNT(steps); i++)
        ck_assert_msg(memmem(code, bytes, steps[i], strlen(steps[i])), "no %s", steps[i]);
    ck_assert_ptr_eq(memmem(code, bytes, "fence", 5), memmem(code, bytes, "fence.sc.cta", 12));
}
END_TEST

/* Other compilers and architectures take other branches of the library. */
START_TEST(the_atomics_compile) {
    static const char *const options[][6] = {
        {"-cl-std=CL2.0", "-DTYPE=double", "-DARITHMETIC", "-DCOMPARES", "-DLOGIC=0"},
        {"-cl-std=CL3.0", "-DTYPE=half", "-DARITHMETIC", "-DCOMPARES=0", "-DLOGIC=0"}};
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_atomics_cl);
    EXPECT_OK(clcuda_program_build(program, options[_i]));
}
END_TEST

START_TEST(only_atomic_objects_of_the_right_type_are_taken) {
    static const char *const bodies[][2] = {{"atomic_load(plain);", "atomic_load"},
                                            {"atomic_fetch_or(real, 1);", "atomic_fetch_or"},
                                            {"*real = 1;", "atomic_store"}};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        char source[128];
        snprintf(source, sizeof source,
                 "kernel void k(global int *plain, global atomic_float *real) { %s }",
                 bodies[i][0]);
        CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
        EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-cl-std=CL2.0")), BUILD,
                       bodies[i][1]);
    }
}
END_TEST

static void add_target_tests(Suite *suite) {
    TCase *tests = add_case(suite, "atomic");
    tcase_add_loop_test(tests, the_atomics_compile, 0, 2);
    tcase_add_test(tests, only_atomic_objects_of_the_right_type_are_taken);
    if (strcmp(info->architecture, "sm_90") == 0)
        tcase_add_test(tests, each_order_costs_one_instruction_of_ptx);
}

void add_atomic_tests(Suite *suite) {
    if (!info->max_group_size) {
        add_target_tests(suite);
        return;
    }
    if (!has_opencl_3("defined __opencl_c_atomic_order_seq_cst && "
                      "defined __opencl_c_atomic_scope_all_devices && "
                      "defined __opencl_c_generic_address_space"))
        return;
    has_float_atomics = has_opencl_3("defined __opencl_c_ext_fp64_local_atomic_min_max");
    const bool has_halves = has_opencl_3("defined __opencl_c_ext_fp16_local_atomic_add");
    TCase *tests = add_case(suite, "atomic");
    tcase_add_loop_test(tests, updates_under_contention_form_one_history, 0,
                        COUNT(types) - !has_halves);
    tcase_add_test(tests, a_message_passes_from_release_to_acquire);
}
