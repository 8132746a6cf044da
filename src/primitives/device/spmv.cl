// The product of a sparse matrix, in compressed rows, and a vector (Merrill and Garland, 2016). A
// path takes one step for each entry and one for each row's end, and every work-item walks an equal
// stretch of it, so rows of any lengths keep the device busy. A second kernel finishes the first
// row that ends in each span. No group waits, and the rounding is the same on every run. ROWS is 1.
#include "run_carry.cl"

#include "chain.cl"
#include "segments.cl"

typedef struct {
    global const clc_input *values, *vector;
    global const clc_column *columns;
    global clc_output *out;
    ulong column_count;
    clc_index count;
    clc_segments rows;
    clc_sum initial;
} clc_job;

// A place on the path.
typedef struct {
    clc_index row, entry;
} clc_point;

// The place after `steps` more steps. Whatever the offsets hold, it is within the matrix.
FUNCTION clc_point clc_advance(const clc_job *job, clc_point from, clc_index steps) {
    const clc_index total = from.row + from.entry + steps;
    clc_index row = max(from.row, sub_sat(total, job->count));
    clc_index most = min(from.row + steps, job->rows.count);
    for (clc_index probe = row; row < most; probe = row + (most - row) / 2) {
        if (clc_offset_of(job->rows, probe + 1, job->count) < total - probe)
            row = probe + 1;
        else
            most = probe;
    }
    const clc_point point = {row, total - row};
    return point;
}

FUNCTION clc_sum clc_product(const clc_job *job, clc_index entry) {
    const ulong column = (ulong)job->columns[entry];
    if (column >= job->column_count)
        return clc_nothing();
    return clc_item(job->values[entry], job->vector[column], entry);
}

// A group reads a tile's entries side by side, and keeps their products here.
typedef struct {
    clc_sum products[GROUP > 1 ? TILE : 1];
    clc_point ends[GROUP];
} clc_staging;

// Pads the entries with the last. Each loop's loads are in flight at once, so a work-item waits for
// memory twice in all, and not twice for each entry.
FUNCTION void clc_stage(const clc_job *job, clc_index first, uint count,
                        local clc_staging *staging) {
    clc_column columns[ITEMS];
    clc_input values[ITEMS], elements[ITEMS];
    EACH (k, ITEMS) {
        const clc_index entry = first + min(k * GROUP + ID, count - 1);
        columns[k] = job->columns[entry];
        values[k] = job->values[entry];
    }
    EACH (k, ITEMS) {
        elements[k] = values[k];
        if ((ulong)columns[k] < job->column_count)
            elements[k] = job->vector[columns[k]];
    }
    EACH (k, ITEMS) {
        clc_sum product = clc_nothing();
        if ((ulong)columns[k] < job->column_count)
            product = clc_item(values[k], elements[k], first + min(k * GROUP + ID, count - 1));
        staging->products[k * GROUP + ID] = product;
    }
}

// Walks a stretch, whose products are staged from the entry `staged` on. `head` takes its part of
// the first row that ends in it, and the later ones are written.
FUNCTION clc_carry clc_walk(const clc_job *job, clc_point from, clc_point to, clc_sum *head,
                            clc_index staged, local clc_staging *staging) {
    clc_carry tail = clc_none();
    clc_index entry = max(from.entry, clc_offset_of(job->rows, 0, job->count));
    for (clc_index row = from.row;; row++) {
        const clc_index end = row < to.row ? clc_offset_of(job->rows, row + 1, to.entry) : to.entry;
        clc_sum sum = clc_nothing();
        NO_VECTORS for (; entry < end; entry++) {
#if GROUP == 1
            sum = clc_add(sum, clc_product(job, entry));
#else
            sum = clc_add(sum, staging->products[entry - staged]);
#endif
        }
        if (row >= to.row) {
            tail.sum = sum;
            return tail;
        }
        if (tail.starts++)
            job->out[row] = clc_result(clc_add(job->initial, sum));
        else
            *head = sum;
    }
}

// Each span fills two slots. Its head has the first row that ends in it, and its part of that; this
// counts only if its tail, which is the carry of all of it, has `starts`.
#define HEAD_SLOT(span) (2 * (span))
#define TAIL_SLOT(span) (2 * (span) + 1)

FUNCTION void clc_publish_head(clc_chain chain, clc_index row, clc_sum sum) {
    clc_carry head;
    head.starts = row;
    head.sum = sum;
    clc_publish(chain, HEAD_SLOT(GROUP_ID), OWN, head);
}

// Unless it is told how few groups are resident, ptxas saves registers by taking the loads in turn.
WAITING_KERNEL clc_spmv(INPUT(values), INPUT(vector), INPUT(columns), ulong column_count,
                        ulong count, SEGMENT_PARAMETERS, ulong span, OUTPUT(out),
                        INITIAL_PARAMETERS, global clc_workspace *work, uint tag) {
    local clc_staging staging;
    const clc_job job = {OPEN(const clc_input, values),
                         OPEN(const clc_input, vector),
                         OPEN(const clc_column, columns),
                         OPEN(clc_output, out),
                         column_count,
                         count,
                         SEGMENTS,
                         INITIAL};
    const clc_chain chain = clc_open_chain(work, tag);
    const ulong steps = count + segment_count;
    const clc_point origin = {0, 0};
    clc_point start = clc_advance(&job, origin, GROUP_ID * span);
    clc_sum head = clc_nothing();
#if GROUP == 1
    const clc_point end = clc_advance(&job, start, SPAN_END(steps, span) - GROUP_ID * span);
    const clc_carry so_far = clc_walk(&job, start, end, &head, 0, &staging);
    clc_publish_head(chain, start.row, head);
#else
    local clc_exchange exchange;
    clc_carry so_far = clc_none();
    EACH_TILE (first, steps, span) {
        const clc_tile tile = clc_tile_at(first, steps);
        const clc_point to = clc_advance(&job, start, min((ID + 1) * ITEMS, tile.valid));
        staging.ends[ID] = to;
        SYNC();
        const clc_point end = staging.ends[GROUP - 1];
        clc_point from = start;
        if (ID)
            from = staging.ends[ID - 1];
        if (start.entry < end.entry)
            clc_stage(&job, start.entry, (uint)(end.entry - start.entry), &staging);
        SYNC();
        const clc_carry tail = clc_walk(&job, from, to, &head, start.entry, &staging);
        clc_carry rows[ROWS];
        rows[0] = tail;
        const clc_carry total = clc_scan_rows(rows, &exchange);
        const clc_carry before = clc_join(so_far, rows[0]);
        if (tail.starts && before.starts)
            job.out[from.row] = clc_result(clc_add(job.initial, clc_add(before.sum, head)));
        else if (tail.starts)
            clc_publish_head(chain, from.row, clc_add(before.sum, head));
        so_far = clc_join(so_far, total);
        start = end;
        SYNC();
    }
#endif
    if (ID == 0)
        clc_publish(chain, TAIL_SLOT(GROUP_ID), OWN, so_far);
}

// One group scans the tails, so a row may cross any number of spans at no further cost.
KERNEL clc_finish_rows(uint spans, OUTPUT(out), INITIAL_PARAMETERS, global clc_workspace *work,
                       uint tag) {
    local clc_exchange exchange;
    global clc_output *out = OPEN(clc_output, out);
    const clc_chain chain = clc_open_chain(work, tag);
    clc_carry so_far = clc_none();
    for (uint first = 0; first < spans; first += GROUP) {
        clc_carry head = clc_none(), tail = clc_none(), rows[ROWS];
        if (first + ID < spans) {
            clc_peek(chain, HEAD_SLOT(first + ID), &head);
            clc_peek(chain, TAIL_SLOT(first + ID), &tail);
        }
        rows[0] = tail;
        const clc_carry total = clc_scan_rows(rows, &exchange);
        const clc_carry before = clc_join(so_far, rows[0]);
        if (tail.starts)
            out[head.starts] = clc_result(clc_add(INITIAL, clc_add(before.sum, head.sum)));
        so_far = clc_join(so_far, total);
        SYNC();
    }
}
