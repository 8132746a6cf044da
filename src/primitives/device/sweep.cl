// The kernels of every algorithm that is a scan at heart. In a single pass each group takes one
// tile and looks back. Otherwise one kernel folds each span, and a second sweeps it from the fold
// of those before; that waits for nothing, and rounds alike on every run.
//
// The algorithm defines clc_carry as for group.cl, and:
//   SWEEP, PARAMETERS        the main kernel's name, and its own parameters
//   clc_job, JOB             a struct, and its initialiser from those and `count`
//   clc_held, clc_staging    what a work-item and the group hold of a tile
//   clc_read                 loads a tile, and gives each row's carry
//   clc_stage                gets each row's prefix in the tile, while other groups catch up
//   clc_write                gets the fold of the earlier tiles too
//   NEEDS_GRAND_TOTAL        if the job has `grand_total`; never in a single pass
#include "chain.cl"

#if SINGLE_PASS

WAITING_KERNEL SWEEP(PARAMETERS, ulong count, ulong span, global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
    local clc_staging staging;
    const clc_job job = JOB;
    const clc_chain chain = clc_open_chain(work, tag);
    const uint number = clc_take_tile(work, &exchange.ticket);
    const clc_tile tile = clc_tile_at((clc_index)number * TILE, count);
    clc_held held;
    clc_carry rows[ROWS];
    clc_read(&job, tile, &held, rows);
    const clc_carry total = clc_scan_rows(rows, &exchange);
    if (ID == 0)
        clc_publish(chain, number, OWN, total);
    clc_stage(tile, &held, rows, total, &staging);
    const clc_carry prefix = clc_await_prefix(chain, number, total, &exchange);
    clc_write(&job, tile, &held, rows, total, prefix, &staging);
}

#else

KERNEL clc_fold_spans(PARAMETERS, ulong count, ulong span, global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
    const clc_job job = JOB;
    clc_carry total = clc_none();
    EACH_TILE (first, count, span) {
        clc_held held;
        clc_carry rows[ROWS];
        clc_read(&job, clc_tile_at(first, count), &held, rows);
        total = clc_join(total, clc_scan_rows(rows, &exchange));
        SYNC();
    }
    if (ID == 0)
        clc_publish(clc_open_chain(work, tag), GROUP_ID, OWN, total);
}

KERNEL SWEEP(PARAMETERS, ulong count, ulong span, global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
    local clc_staging staging;
    clc_job job = JOB;
    const clc_chain chain = clc_open_chain(work, tag);
#if NEEDS_GRAND_TOTAL
    job.grand_total = clc_fold_slots(chain, GROUP_COUNT, &exchange);
#endif
    const clc_carry earlier_spans = clc_fold_slots(chain, GROUP_ID, &exchange);
    clc_carry so_far = clc_none(); // apart from those, so that small sums round little
    EACH_TILE (first, count, span) {
        const clc_tile tile = clc_tile_at(first, count);
        clc_held held;
        clc_carry rows[ROWS];
        clc_read(&job, tile, &held, rows);
        const clc_carry total = clc_scan_rows(rows, &exchange);
        clc_stage(tile, &held, rows, total, &staging);
        SYNC_ALL();
        clc_write(&job, tile, &held, rows, total, clc_join(earlier_spans, so_far), &staging);
        so_far = clc_join(so_far, total);
        SYNC();
    }
}

#endif
