// The kernels of every algorithm that is a scan at heart. In a single pass each group takes one
// tile and waits for the fold of the earlier ones. Otherwise one kernel folds each span, and a
// second sweeps it from the fold of those before, which waits for nothing.
//
// The algorithm defines clc_carry as for group.cl, and:
//   SWEEP, PARAMETERS        the main kernel's name, and its own parameters
//   clc_job, JOB             a struct, and its initialiser from those and `count`
//   clc_held, clc_staging    what a work-item and the group hold of a tile
//   clc_read                 loads a tile, and gives CARRY_ROWS carries
//   clc_stage                gets the prefix of each in the tile, while other groups catch up
//   clc_write                gets the fold of the earlier tiles too
//   NEEDS_GRAND_TOTAL        if the job has `grand_total`; never in a single pass
//   CARRY_COMMUTES           optional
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
    clc_carry rows[CARRY_ROWS];
    clc_read(&job, tile, &held, rows, &staging);
    const clc_carry total = clc_scan_rows(rows, &exchange);
    if (ID == 0)
        clc_announce(chain, number, total);
    clc_stage(tile, &held, rows, total, &staging);
    const clc_carry prefix = clc_await_prefix(chain, number, total, &exchange);
    clc_write(&job, tile, &held, rows, total, prefix, &staging);
}

#else

KERNEL clc_fold_spans(PARAMETERS, ulong count, ulong span, global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
    local clc_staging staging;
    const clc_job job = JOB;
    clc_carry total = clc_none();
    EACH_TILE (first, count, span) {
        clc_held held;
        clc_carry rows[CARRY_ROWS];
#if CARRY_COMMUTES
        // A GPU goes backwards, so that its cache has what the sweep reads first.
        const clc_index last = (SPAN_END(count, span) - 1) / TILE * TILE;
        const clc_index taken = GROUP > 1 ? last - (first - (clc_index)(GROUP_ID * span)) : first;
        clc_read(&job, clc_tile_at(taken, count), &held, rows, &staging);
        EACH (row, CARRY_ROWS)
            total = clc_join(total, rows[row]);
#else
        clc_read(&job, clc_tile_at(first, count), &held, rows, &staging);
        total = clc_join(total, clc_scan_rows(rows, &exchange));
        SYNC();
#endif
    }
#if CARRY_COMMUTES
    total = clc_group_fold(total, &exchange);
#endif
    if (ID == 0)
        clc_publish(clc_open_chain(work, tag), GROUP_ID, OWN, total);
}

// All spans must be resident at once, or the last would have the device to themselves.
WAITING_KERNEL SWEEP(PARAMETERS, ulong count, ulong span, global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
    local clc_staging staging;
    clc_job job = JOB;
    const clc_chain chain = clc_open_chain(work, tag);
#if NEEDS_GRAND_TOTAL
    const bool is_lone_tile = count <= TILE; // then the first kernel has not run
    job.grand_total = clc_fold_slots(chain, is_lone_tile ? 0 : GROUP_COUNT, &exchange);
#endif
    const clc_carry earlier_spans = clc_fold_slots(chain, GROUP_ID, &exchange);
    clc_carry so_far = clc_none(); // apart from those, so that small sums round little
    EACH_TILE (first, count, span) {
        const clc_tile tile = clc_tile_at(first, count);
        clc_held held;
        clc_carry rows[CARRY_ROWS];
        clc_read(&job, tile, &held, rows, &staging);
        const clc_carry total = clc_scan_rows(rows, &exchange);
#if NEEDS_GRAND_TOTAL
        if (is_lone_tile)
            job.grand_total = total;
#endif
        clc_stage(tile, &held, rows, total, &staging);
        SYNC_ALL();
        clc_write(&job, tile, &held, rows, total, clc_join(earlier_spans, so_far), &staging);
        so_far = clc_join(so_far, total);
        SYNC();
    }
}

#endif
