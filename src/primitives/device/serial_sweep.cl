// The kernel of a scan on a CPU, which has a span more than it has groups. In the first launch one
// group sweeps the first span, while the others only fold theirs. The second sweeps all but the
// first. So the first and the last are read once, and a lone span needs one launch.
//
// The algorithm defines clc_carry, SWEEP, PARAMETERS, clc_job and JOB as for sweep.cl, and:
//   clc_fold_stretch   gives the carry of some elements
//   clc_sweep_stretch  writes their results, and adds them to the carry of those before
#include "chain.cl"

#define STRETCH 65536UL // is summed apart, so that small sums round little

KERNEL SWEEP(PARAMETERS, ulong count, ulong span, global clc_workspace *work, uint tag,
             uint is_second) {
    local clc_exchange exchange;
    const clc_job job = JOB;
    const clc_chain chain = clc_open_chain(work, tag);
    const uint number = GROUP_ID + is_second;
    const ulong end = min((number + 1) * span, count);
    clc_carry carry = clc_fold_slots(chain, is_second ? number : 0, &exchange);
    for (ulong first = number * span; first < end; first += STRETCH) {
        const ulong stop = min(first + STRETCH, end);
        if (is_second || !number)
            carry = clc_sweep_stretch(&job, first, stop, carry);
        else
            carry = clc_join(carry, clc_fold_stretch(&job, first, stop));
    }
    if (!is_second)
        clc_publish(chain, number, OWN, carry);
}
