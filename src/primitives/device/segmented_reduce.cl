// Reduce by segment. A path takes one step for each element and one for each segment's end (Merrill
// and Garland, 2016), and each group has an equal span of it, so segments of any lengths, and empty
// ones, keep the device busy. A group scans a tile in local memory, starting again at each offset,
// and then a work-item for each segment picks its result up. The first segment that ends in a span
// also takes the tails of the spans that it crosses, in an order that depends only on the offsets.
#define CARRY_ROWS 1
#include "run_carry.cl"

#include "chain.cl"
#include "segments.cl"
#include "stretch.cl"

DEFINE_RUNS(clc_sum)
DEFINE_STRETCHES(clc_sum)

#define MARK_WORDS ((ITEMS + 31) / 32)
#define LINE (RUN * (GROUP < 8 ? 1 : 8)) // tiles start at a multiple of this, as cache lines do

#define PARAMETERS INPUT(in), OUTPUT(out), INITIAL_PARAMETERS, SEGMENT_PARAMETERS, ulong count
#define JOB                                                                                        \
    { OPEN(const clc_input, in), OPEN(clc_output, out), count, SEGMENTS, INITIAL }

typedef struct {
    global const clc_input *in;
    global clc_output *out;
    clc_index count;
    clc_segments segments;
    clc_sum initial;
} clc_job;

// The segments that end in a span, and its elements. Each range stops before its second number.
typedef struct {
    clc_index segments[2], elements[2];
} clc_share;

typedef struct {
    clc_sum_board boards[TEAMS];   // the tile, and then the scan of each stretch by itself
    clc_sum before[GROUP];         // what the span has of the segment that runs into each stretch
    uint marks[GROUP][MARK_WORDS]; // a bit for each element that starts a segment
    uint ended;                    // segments of the span, so far
} clc_staging;

FUNCTION clc_index clc_start_of(const clc_job *job, clc_index segment) {
    return clc_offset_of(job->segments, segment, job->count);
}

// Searches for both ends of the span at once, and each work-item probes a place in each round.
// Whatever the offsets hold, the share is within the buffers and no longer than the span.
FUNCTION clc_share clc_find_share(const clc_job *job, const clc_index *steps,
                                  local clc_exchange *exchange) {
    clc_index least[2], most[2];
    EACH (end, 2) {
        least[end] = sub_sat(steps[end], job->count);
        most[end] = min(steps[end], job->segments.count);
    }
    while (least[0] < most[0] || least[1] < most[1]) {
        clc_index strides[2];
        uint passed = 0; // 16 bits for each end
        EACH (end, 2) {
            strides[end] = (most[end] - least[end]) / (GROUP + 1) + 1;
            const clc_index probe = least[end] + (ID + 1) * strides[end];
            const clc_index offset = clc_start_of(job, min(probe, most[end]));
            passed |= (uint)((probe <= most[end]) & (offset + probe <= steps[end])) << 16 * end;
        }
#if GROUP > 1
        passed = clcuda_work_group_reduce_add(passed, exchange->votes);
#endif
        EACH (end, 2) {
            least[end] += (passed >> 16 * end & 0xffff) * strides[end];
            most[end] = min(most[end], least[end] + strides[end] - 1);
        }
    }
    least[1] = clamp(least[1], least[0], least[0] + (steps[1] - steps[0]));
    const clc_share share = {{least[0], least[1]}, {steps[0] - least[0], steps[1] - least[1]}};
    return share;
}

// A span's last tile is short as a rule, so that too moves in vectors, padded with its last run.
FUNCTION void clc_load(const clc_job *job, clc_tile tile, clc_input_run *runs) {
    const uint last_run = (tile.valid - 1) / RUN * RUN;
    if (job->count - tile.first < last_run + RUN)
        clc_input_load(runs, job->in, tile);
    else
        EACH (row, ROWS)
            LOAD_RUN(clc_input, runs[row], job->in + tile.first + min(clc_place(row), last_run));
}

FUNCTION void clc_mark(clc_tile tile, clc_index element, local clc_staging *staging) {
    if (element - tile.first < tile.valid) {
        const uint place = (uint)(element - tile.first), item = place % ITEMS;
        atomic_or(&staging->marks[place / ITEMS][item / 32], 1u << item % 32);
    }
}

// Marks the start of the segment `open`, and the ends in the tile of that one and the later ones.
FUNCTION void clc_mark_segments(const clc_job *job, const clc_share *share, clc_tile tile,
                                clc_index open, local clc_staging *staging) {
    const clc_index start = max(clc_start_of(job, open), share->elements[0]);
    uint ended = 0;
    for (clc_index segment = open + ID; segment < share->segments[1]; segment += GROUP, ended++) {
        const clc_index end = clc_start_of(job, segment + 1);
        if (end > tile.first + tile.valid)
            break;
        clc_mark(tile, end, staging);
    }
    if (ended)
        atomic_add(&staging->ended, ended);
    if (ID == 0)
        clc_mark(tile, start, staging);
}

FUNCTION void clc_stage(clc_tile tile, const clc_input_run *runs, local clc_staging *staging) {
    EACH (row, ROWS) {
        clc_sum_run sums;
        EACH (k, RUN)
            sums.at[k] = clc_item(runs[row].at[k], runs[row].at[k], clc_index_of(tile, row, k));
        ON_BOARD(clc_sum, &staging->boards[TEAM], IN_ROW(row)) = sums;
    }
}

// Scans this work-item's stretch in place, clears its marks, and returns its carry.
FUNCTION clc_carry clc_scan_stretch(local clc_staging *staging) {
    clc_carry carry = clc_none();
    uint marks[MARK_WORDS];
    EACH (word, MARK_WORDS) {
        marks[word] = staging->marks[ID][word];
        staging->marks[ID][word] = 0;
        carry.starts |= marks[word] != 0;
    }
    EACH (row, ROWS) {
        clc_sum_run sums = ON_BOARD(clc_sum, &staging->boards[TEAM], IN_STRETCH(row));
        EACH (k, RUN) {
            const uint item = row * RUN + k;
            carry.sum = clc_go_on(carry.sum, sums.at[k], marks[item / 32] >> item % 32 & 1);
            sums.at[k] = carry.sum;
        }
        ON_BOARD(clc_sum, &staging->boards[TEAM], IN_STRETCH(row)) = sums;
    }
    return carry;
}

// What the span has of a segment, up to `end` in the scanned tile.
FUNCTION clc_sum clc_pick_up(const clc_job *job, const clc_share *share, clc_tile tile,
                             clc_index segment, clc_index end, local clc_staging *staging) {
    const clc_index start = max(clc_start_of(job, segment), share->elements[0]);
    if (end <= start || end - tile.first - 1 >= tile.valid)
        return clc_nothing();
    const uint place = (uint)(end - tile.first - 1), owner = place / ITEMS;
    const uint run = place / RUN % (LANES * ROWS);
    const clc_sum sum = ON_BOARD(clc_sum, &staging->boards[owner / LANES], run).at[place % RUN];
    if (start >= tile.first + owner * ITEMS)
        return sum;
    return clc_add(staging->before[owner], sum);
}

FUNCTION void clc_write(const clc_job *job, clc_index segment, clc_sum sum) {
    job->out[segment] = clc_result(clc_add(job->initial, sum));
}

// Writes the span's results but the first. Work-item 0 gets what the span has of that one in
// `head`, and returns its tail: what it has of the segment that goes on.
FUNCTION clc_sum clc_fold_share(const clc_job *job, const clc_share *share, clc_sum *head,
                                local clc_staging *staging, local clc_exchange *exchange) {
    const clc_index first_segment = share->segments[0], end = share->elements[1];
    clc_index open = first_segment;
    clc_carry so_far = clc_none();
    clc_tile tile = {0, 0};
    clc_index first = share->elements[0] / LINE * LINE;
    clc_input_run runs[ROWS];
    if (first < end)
        clc_load(job, clc_tile_at(first, end), runs);
    for (; first < end; first += TILE) {
        tile = clc_tile_at(first, end);
        SYNC();
        clc_mark_segments(job, share, tile, open, staging);
        clc_stage(tile, runs, staging);
        if (end - first > TILE) // it arrives while this one is scanned
            clc_load(job, clc_tile_at(first + TILE, end), runs);
        SYNC();
        const clc_index next = first_segment + staging->ended;
        clc_carry rows[CARRY_ROWS];
        rows[0] = clc_scan_stretch(staging);
        const clc_carry total = clc_scan_rows(rows, exchange);
        const clc_carry before = clc_join(so_far, rows[0]);
        staging->before[ID] = before.sum;
        so_far = clc_join(so_far, total);
        SYNC();
        for (clc_index segment = open + ID; segment < next; segment += GROUP) {
            const clc_sum sum =
                clc_pick_up(job, share, tile, segment, clc_start_of(job, segment + 1), staging);
            if (segment == first_segment)
                *head = sum;
            else
                clc_write(job, segment, sum);
        }
        open = next;
    }
    // A span with no tile has only empty segments after its first.
    for (open = max(open, first_segment + 1) + ID; open < share->segments[1]; open += GROUP)
        clc_write(job, open, clc_nothing());
    return clc_pick_up(job, share, tile, share->segments[1], end, staging);
}

// `head` has the first segment that ends in span `number`, counted from 1, or else 0; and in
// work-item 0 what the span has of it.
FUNCTION void clc_finish_head(const clc_job *job, clc_carry head, uint number, clc_index span,
                              clc_chain tails, local clc_exchange *exchange) {
    const clc_index segment = head.starts - 1;
    uint origin = number;
    if (head.starts)
        origin = (uint)min((clc_start_of(job, segment) + segment) / span, (clc_index)number);
    const clc_carry earlier =
        clc_fold_slots(clc_chain_from(tails, origin), number - origin, exchange);
    if (ID == 0 && head.starts)
        clc_write(job, segment, clc_add(earlier.sum, head.sum));
}

WAITING_KERNEL clc_reduce_segments(PARAMETERS, ulong span, global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
    local clc_staging staging;
    const clc_job job = JOB;
    const clc_chain tails = clc_open_chain(work, tag);
    const uint number = SINGLE_PASS ? clc_take_tile(work, &exchange.ticket) : GROUP_ID;
    EACH (word, MARK_WORDS)
        staging.marks[ID][word] = 0;
    if (ID == 0)
        staging.ended = 0;
    const clc_index steps[2] = {min(number * span, count + segment_count),
                                min((number + 1) * span, count + segment_count)};
    const clc_share share = clc_find_share(&job, steps, &exchange);
    clc_carry tail = clc_none(), head = clc_none();
    tail.sum = clc_fold_share(&job, &share, &head.sum, &staging, &exchange);
    head.starts = share.segments[0] < share.segments[1] ? share.segments[0] + 1 : 0;
    if (ID == 0)
        clc_publish(tails, number, OWN, tail);
#if SINGLE_PASS
    clc_finish_head(&job, head, number, span, tails, &exchange);
#else
    if (ID == 0 && number == 0 && head.starts)
        clc_write(&job, head.starts - 1, head.sum);
    if (ID == 0)
        clc_publish(tails, GROUP_COUNT + number, OWN, head);
#endif
}

#if !SINGLE_PASS
// A group for each span but the first.
KERNEL clc_finish_segments(PARAMETERS, ulong span, global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
    const clc_job job = JOB;
    const clc_chain tails = clc_open_chain(work, tag);
    const uint spans = GROUP_COUNT + 1, number = GROUP_ID + 1;
    clc_carry head;
    clc_peek(tails, spans + number, &head);
    clc_finish_head(&job, head, number, span, tails, &exchange);
}
#endif
