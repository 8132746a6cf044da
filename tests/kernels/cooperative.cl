// In each round every work-item takes the value of its opposite, which is in another group.
void take_turn(global int *values, size_t own, size_t opposite) {
    const int taken = values[opposite];
    clcuda_grid_barrier();
    values[own] = 2 * taken + 1;
    clcuda_grid_barrier();
}

kernel void exchange(global int *values, int rounds) {
    const size_t own = get_global_id(1) * get_global_size(0) + get_global_id(0);
    values[own] = (int)own;
    clcuda_grid_barrier();
    for (int i = 0; i < rounds; i++)
        take_turn(values, own, get_global_size(0) * get_global_size(1) - 1 - own);
}

kernel void alone(global int *values) {
    values[0] = 1;
}
