// Reduce and dot product on a CPU. Each group folds its span, and one then folds the spans in
// order.
//   PAIRS  there is a second input
#include "serial_fold.cl"

typedef clc_sum clc_carry;
#define clc_join clc_add
#define clc_none clc_nothing
#include "serial_chain.cl"

KERNEL clc_reduce(INPUT(x), INPUT(y), OUTPUT(out), INITIAL_PARAMETERS, ulong count, ulong span,
                  global clc_workspace *work, uint tag) {
    local uint ticket;
    const clc_terms terms = {OPEN(const clc_input, x),
                             PAIRS ? OPEN(const clc_input, y) : OPEN(const clc_input, x)};
    const clc_chain chain = clc_open_chain(work, tag);
    clc_publish(chain, GROUP_ID, OWN,
                clc_fold_range(terms, GROUP_ID * span, SPAN_END(count, span)));
    if (!clc_is_last_to_finish(work, &ticket))
        return;
    clc_sum total = clc_nothing();
    for (uint group = 0; group < GROUP_COUNT; group++)
        total = clc_add(total, clc_await_slot(chain, group));
    *OPEN(clc_output, out) = clc_result(clc_add(INITIAL, total));
}
