#include "primitives/fold.h"

#include "base/size.h"

#include <string.h>

static const char *const op_names[] = {"CLCUDA_SUM",     "CLCUDA_MIN",     "CLCUDA_MAX",
                                       "CLCUDA_PRODUCT", "CLCUDA_ARG_MIN", "CLCUDA_ARG_MAX"};

static bool finds(const clcuda_fold *fold) {
    return !fold->combine && (fold->op == CLCUDA_ARG_MIN || fold->op == CLCUDA_ARG_MAX);
}

/* One of OpenCL C's integer types, or a vector of one. */
static bool names_integers(const char *name) {
    static const char *const scalars[] = {"char", "short", "int", "long"};
    name += *name == 'u';
    for (size_t i = 0; i < CLC_COUNT(scalars); i++) {
        if (clc_starts_with(name, scalars[i])) {
            const char *width = name + strlen(scalars[i]);
            return !width[strspn(width, "0123456789")];
        }
    }
    return false;
}

/* `number` is NULL for the user's type, which has only what the language gives it. */
static const char *stock_combination(clcuda_op op, const clc_stock *number) {
    const bool is_real = number && number->kind == CLC_REAL;
    switch (op) {
    case CLCUDA_SUM: return CLC_ARITHMETIC(number, "a", " + ", "b");
    case CLCUDA_PRODUCT: return CLC_ARITHMETIC(number, "a", " * ", "b");
    case CLCUDA_MIN: return is_real ? "fmin(a, b)" : "min(a, b)";
    default: return is_real ? "fmax(a, b)" : "max(a, b)";
    }
}

static const char *identity(clcuda_op op, const clc_stock *number) {
    if (op == CLCUDA_SUM || op == CLCUDA_PRODUCT)
        return op == CLCUDA_SUM ? "(clc_number)0" : "(clc_number)1";
    return op == CLCUDA_MIN || op == CLCUDA_ARG_MIN ? number->highest : number->lowest;
}

static clcuda_status check_operator(const clcuda_fold *fold, clcuda_element out) {
    if ((size_t)fold->op >= CLC_COUNT(op_names))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%d is no clcuda_op", (int)fold->op);
    if (fold->combine && fold->op != CLCUDA_SUM)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the fold has both %s and `combine`; give one",
                        op_names[fold->op]);
    if (!clc_stock_of(out) && fold->op != CLCUDA_SUM && fold->op != CLCUDA_PRODUCT)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "%s needs a type of clcuda_type; for '%s' of %zu bytes give `combine`",
                        op_names[fold->op], out.name, out.bytes);
    if (finds(fold) && fold->initial)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%s takes no initial value",
                        op_names[fold->op]);
    return CLCUDA_OK;
}

clcuda_status clc_job_fold(clc_job *job, const clcuda_fold *fold, bool has_pairs,
                           clc_recipe *recipe, clc_folding *folding) {
    static const unsigned char no_value[CLCUDA_MAX_ELEMENT_BYTES];
    CLC_TRY(clc_require_pointer(fold, "the fold"));
    CLC_TRY(clc_require_reserved(fold->reserved, "fold"));
    CLC_TRY(
        clc_require_flags(fold->flags, CLCUDA_FOLD_COMMUTATIVE | CLCUDA_FOLD_REPRODUCIBLE, "fold"));
    const clcuda_element stored = fold->out.name || fold->out.bytes ? fold->out : fold->in;
    const clcuda_element out = clc_computed_as(stored);
    CLC_TRY(clc_job_element(job, fold->in, "input"));
    CLC_TRY(clc_job_element(job, out, "output"));
    CLC_TRY(check_operator(fold, out));

    const clc_stock *number = clc_stock_of(out);
    const char *product = CLC_ARITHMETIC(number, "(clc_number)x", " * ", "(clc_number)y");
    clc_recipe_source(recipe, fold->source);
    clc_recipe_type(recipe, "clc_input", fold->in);
    clc_recipe_type(recipe, "clc_number", out);
    clc_recipe_function(recipe, "clc_number clc_map(clc_input x, clc_input y, ulong i)", "map",
                        fold->map   ? fold->map
                        : has_pairs ? product
                                    : "x");
    if (finds(fold))
        clc_recipe_set_text(recipe, "BEATS", fold->op == CLCUDA_ARG_MIN ? "<" : ">");
    else
        clc_recipe_function(recipe, "clc_number clc_combine(clc_number a, clc_number b)", "combine",
                            fold->combine ? fold->combine : stock_combination(fold->op, number));
    clc_recipe_set(recipe, "FINDS", finds(fold) ? out.bytes : 0);
    if (clc_is_half(stored)) {
        clc_recipe_type(recipe, "clc_half", stored);
        clc_recipe_set(recipe, "STORES_HALF", true);
    }
    if (!fold->combine)
        clc_recipe_set_text(recipe, "IDENTITY", identity(fold->op, number));

    const size_t sum_bytes = finds(fold) ? sizeof(clcuda_extremum) : out.bytes;
    const size_t flag_bytes = clc_larger(clc_alignment_of(out.bytes), sizeof(uint32_t));
    *folding = (clc_folding){
        .in_bytes = fold->in.bytes,
        .sum_bytes = fold->combine ? flag_bytes + clc_round_up(out.bytes, flag_bytes) : sum_bytes,
        .has_identity = !fold->combine,
        .out_bytes = finds(fold) ? sum_bytes : stored.bytes,
        .is_commutative = !fold->combine || (fold->flags & CLCUDA_FOLD_COMMUTATIVE),
        .is_exact = !fold->combine && number && number->kind != CLC_REAL,
        .is_of_integers = names_integers(out.name),
        .initial = {clcuda_arg_bytes(fold->initial ? fold->initial : no_value, stored.bytes),
                    CLC_U32(fold->initial != NULL)},
    };
    recipe->carry_bytes = folding->sum_bytes;
    recipe->needs = (clc_needs){
        .loaded = fold->in.bytes,
        .held = clc_larger(fold->in.bytes << has_pairs, sum_bytes),
        .lane = recipe->carry_bytes + 2 * sizeof(uint64_t),
    };
    return CLCUDA_OK;
}

void clc_carry_runs(clc_recipe *recipe, const clc_folding *folding) {
    const size_t count_bytes = clc_larger(clc_alignment_of(folding->out_bytes), sizeof(uint64_t));
    recipe->carry_bytes = count_bytes + clc_round_up(recipe->carry_bytes, count_bytes);
    recipe->needs.lane += count_bytes;
    clc_recipe_set(recipe, "WIDE_SUMS", clc_alignment_of(folding->out_bytes) >= sizeof(uint64_t));
}

void clc_board_elements(clc_recipe *recipe, size_t bytes) {
    enum { BYTES_FOR_EACH_GAP = 8 };
    clc_needs *needs = &recipe->needs;
    needs->loaded = clc_larger(needs->loaded, bytes); /* so that no run is longer than a vector */
    needs->staged = clc_larger(needs->staged, bytes + clc_pieces(bytes, BYTES_FOR_EACH_GAP));
}

void clc_compare_keys(clc_recipe *recipe, const clcuda_snippet *equal) {
    clc_recipe_type(recipe, "clc_key", equal->element);
    clc_recipe_function(recipe, "bool clc_test(clc_key a, clc_key b, clc_argument arg)", "equal",
                        equal->expression ? equal->expression : "a == b");
    recipe->needs.held += equal->element.bytes;
}
