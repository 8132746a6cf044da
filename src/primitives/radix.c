/* The launches of device/radix.cl. */
#include "base/size.h"
#include "primitives/fold.h"
#include "primitives/sort.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, TILE_STATUS_BYTES = DIGITS * sizeof(uint32_t) };

typedef struct {
    clc_batch *batch;
    const clc_sort *sort;
    clc_plan plan;
    clc_spans spans;
    unsigned passes;
    size_t table_bytes; /* an index for each value of a digit */
    clc_pairs sides[2]; /* the output, and scratch memory */
    unsigned last_side; /* which the last pass writes */
    clc_place starts;
} radix;

static clc_place past(clc_place place, size_t bytes) {
    return (clc_place){place.root, place.offset + bytes};
}

static clc_pairs output_of(const radix *r, unsigned pass) {
    return r->sides[(r->last_side + r->passes - 1 - pass) % 2];
}

static clc_pairs input_of(const radix *r, unsigned pass) {
    return pass ? output_of(r, pass - 1) : r->sort->source;
}

static clcuda_arg key_arg(const radix *r, uint64_t bits) {
    return clc_bits_arg(bits, r->sort->key_bytes);
}

/* Counts `passes` digits from that of pass `first` on. */
static clcuda_status add_count(const radix *r, unsigned first, unsigned passes, clc_place status,
                               size_t status_words, clcuda_arg work) {
    const clc_sort *sort = r->sort;
    clc_args args = {0};
    CLC_ADD(&args, CLC_PLACE(input_of(r, first).keys), CLC_PLACE(r->starts), CLC_PLACE(status),
            CLC_U64(status_words), key_arg(r, sort->flip), key_arg(r, sort->mask),
            CLC_U32(sort->first_bit + first * DIGIT_BITS), CLC_U32(passes), CLC_U64(sort->count),
            CLC_U64(r->spans.length), work);
    return clc_plan_launch(r->batch, &r->plan, "clc_count_digits", r->spans.groups, &args);
}

static clc_args pass_parameters(const radix *r, unsigned pass, clc_place starts) {
    const clc_sort *sort = r->sort;
    const unsigned shift = sort->first_bit + pass * DIGIT_BITS;
    /* Undoes clc_ordered for all ones. */
    const uint64_t magnitude = UINT64_MAX >> (65 - 8 * sort->key_bytes);
    const bool is_negative = sort->is_floating && (~sort->flip & (magnitude + 1));
    const uint64_t last_key = ~sort->flip ^ (is_negative ? magnitude : 0);
    clc_args args = {0};
    CLC_ADD(&args, CLC_PAIRS(input_of(r, pass)), CLC_PAIRS(output_of(r, pass)),
            key_arg(r, sort->flip), key_arg(r, last_key), CLC_U32(shift),
            CLC_U32((sort->mask >> shift) % DIGITS), CLC_PLACE(starts));
    return args;
}

static clcuda_status add_counted_passes(clc_job *job, radix *r) {
    const size_t groups = r->spans.groups;
    CLC_TRY(clc_sort_scratch(r->batch, r->sort, groups * r->table_bytes, &r->sides[1], &r->starts));
    for (unsigned pass = 0; pass < r->passes; pass++) {
        CLC_TRY(add_count(r, pass, 1, (clc_place){0}, 0, clcuda_arg_null()));
        CLC_TRY(clc_add_exclusive_sum(job, r->starts, groups * DIGITS,
                                      r->plan.variant.is_wide ? CLCUDA_UINT64 : CLCUDA_UINT32));
        clc_args args = pass_parameters(r, pass, r->starts);
        CLC_ADD(&args, CLC_U64(r->sort->count), CLC_U64(r->spans.length));
        CLC_TRY(clc_plan_launch(r->batch, &r->plan, "clc_radix_sort", groups, &args));
    }
    return CLCUDA_OK;
}

/* How many tiles one launch takes: their keys must fit a status word, and their status the share of
 * scratch memory that the pool's rounding leaves of a tenth. */
static size_t tiles_at_once(const radix *r, size_t tiles) {
    enum { MOST_KEYS = 1 << 29, STATUS_SHARE = 29, ALWAYS_ALLOWED = 512 };
    const size_t data_bytes = r->sort->count * (r->sort->key_bytes + r->sort->value_bytes);
    const size_t affordable =
        clc_larger(data_bytes / STATUS_SHARE / TILE_STATUS_BYTES, ALWAYS_ALLOWED);
    return clc_pieces(tiles, clc_pieces(tiles, clc_smaller(affordable, MOST_KEYS / r->plan.tile)));
}

static clcuda_status add_onesweep(radix *r) {
    const size_t count = r->sort->count;
    const size_t tiles = tiles_at_once(r, clc_pieces(count, r->plan.tile));
    /* A table for each digit, and two that take turns to hand on from one launch to the next. */
    const size_t digit_tables = r->sort->key_bytes * r->table_bytes;
    const size_t status_at = digit_tables + 2 * r->table_bytes;
    CLC_TRY(clc_sort_scratch(r->batch, r->sort, status_at + tiles * TILE_STATUS_BYTES, &r->sides[1],
                             &r->starts));
    const clc_place status = past(r->starts, status_at);
    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    CLC_TRY(clc_batch_workspace(r->batch, 0, &work, &tag));
    CLC_TRY(add_count(r, 0, r->passes, status, tiles * DIGITS, CLCUDA_ARG(work)));
    uint32_t turn = 0;
    for (unsigned pass = 0; pass < r->passes; pass++) {
        clc_place starts = past(r->starts, pass * r->table_bytes);
        for (size_t first = 0; first < count; first += tiles * r->plan.tile, turn = !turn) {
            clc_args args = pass_parameters(r, pass, starts);
            starts = past(r->starts, digit_tables + turn * r->table_bytes);
            CLC_ADD(&args, CLC_PLACE(starts), CLC_PLACE(status), CLC_U32(turn << 31),
                    CLC_U64(first), CLC_U64(count), CLCUDA_ARG(work));
            CLC_TRY(clc_plan_launch(r->batch, &r->plan, "clc_radix_sort", tiles, &args));
        }
    }
    return CLCUDA_OK;
}

unsigned clc_count_radix_passes(const clc_sort *sort) {
    return (sort->bit_count + DIGIT_BITS - 1) / DIGIT_BITS;
}

clcuda_status clc_add_radix_sort(clc_job *job, clc_sort *sort) {
    const size_t item_bytes = sort->key_bytes + sort->value_bytes;
    const size_t held = clc_larger(sort->key_bytes, 4) + clc_round_up(sort->value_bytes, 4);
    sort->recipe.algorithm = sort->value_bytes ? CLC_SORT_PAIRS : CLC_SORT_KEYS;
    /* Each sub-group of 32 has two words for each value of a digit. */
    sort->recipe.needs = (clc_needs){.held = sort->value_bytes ? held / 2 : held,
                                     .staged = item_bytes,
                                     .lane = 2 * TILE_STATUS_BYTES / 32 + 2 * sizeof(uint64_t),
                                     .run = 1};
    radix r = {&job->batch, sort, .passes = clc_count_radix_passes(sort), .sides = {sort->data}};
    /* In place, the first pass must write to scratch memory. */
    r.last_side = clc_sorts_in_place(sort) ? r.passes % 2 : 0;
    CLC_TRY(clc_find_plan(r.batch, &sort->recipe, &r.plan));
    r.spans = clc_plan_spans(&r.plan, sort->count);
    r.table_bytes = DIGITS * (r.plan.variant.is_wide ? sizeof(uint64_t) : sizeof(uint32_t));
    CLC_TRY(r.plan.variant.single_pass ? add_onesweep(&r) : add_counted_passes(job, &r));
    return r.last_side ? clc_copy_pairs(r.batch, sort, r.sides[1]) : CLCUDA_OK;
}
