// Each work-item writes what it knows of its place, how many there are in its group by a count
// through local memory, and how often it has run.
#define FACTS 7

#ifdef REQUIRED
__attribute__((reqd_work_group_size(REQUIRED)))
#endif
kernel void
run(global int *out) {
    local int members;
    if (get_local_linear_id() == 0)
        members = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&members);
    barrier(CLK_LOCAL_MEM_FENCE);
    global int *facts = out + get_global_linear_id() * (3 * FACTS + 2);
    for (uint d = 0; d < 3; d++) {
        *facts++ = get_global_id(d);
        *facts++ = get_local_id(d);
        *facts++ = get_group_id(d);
        *facts++ = get_local_size(d);
        *facts++ = get_enqueued_local_size(d);
        *facts++ = get_num_groups(d);
        *facts++ = get_global_size(d);
    }
    facts[0] = members;
    atomic_inc(&facts[1]);
}
