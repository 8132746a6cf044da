// Generic pointers, variables of the program's, and linear ids.
typedef struct {
    int *to;
    const int *from;
} pair;

#ifndef __CLCUDA_OPENCL__
_Static_assert(CLK_DEPTH == 0x10bd && CLK_sRGBA == 0x10c1 && CLK_ABGR == 0x10c3,
               "the later image formats have the API's numbers");
#endif

global int total = 40;
global int unset[3];
global int *global alias = &total;
global struct {
    short small;
    long large;
    float2 lanes;
} record = {-2, 1L << 40, (float2)(0.5f, 3)};
global atomic_int visits = ATOMIC_VAR_INIT(5);

int next_serial(void) {
    static global int serial = 100;
    return serial++;
}

kernel void change(int by) {
    atomic_fetch_add(&visits, 1);
    if (get_global_id(0) == 0) {
        *alias += by;
        unset[1] -= by;
        record.large += (long)by << 40;
        next_serial();
    }
}

kernel void report(global int *out) {
    out[0] = total;
    out[1] = unset[0] + unset[1] + unset[2];
    out[2] = record.small + (int)(record.large >> 40) + (int)(record.lanes.x * 2 * record.lanes.y);
    out[3] = atomic_load(&visits);
    out[4] = next_serial();
}

__attribute__((noinline)) int *add_through(pair places) {
    *places.to += *places.from;
    return places.to;
}

// Adds each space's number to the next, starting where the host says.
kernel void pass_around(global int *out, int first) {
    local int in_group;
    int in_item = 100;
    in_group = 20;
    out[0] = 3;
    int *places[] = {out, &in_group, &in_item};
    int *last = NULL;
    for (int i = first; i < first + 3; i++)
        last = add_through((pair){places[(i + 1) % 3], places[i % 3]});
    out[1] = *(local int *)places[1];
    out[2] = *(private int *)places[2];
    out[3] = last == places[first];
}

// A digit each for global, local and private.
int space_of(const int *p) {
    return (to_global(p) == p) * 100 + (to_local(p) == p) * 10 + (to_private(p) == p) +
           (to_global(p) != NULL) * 100 + (to_local(p) != NULL) * 10 + (to_private(p) != NULL);
}

kernel void ask(global int *out, local int *given, int zero) {
    local int in_group[4];
    const int in_item[] = {1, 2};
    const int *places[] = {out, &total, in_group, in_group + 3, given, in_item + 1, &zero};
    for (int i = 0; i < 7; i++)
        out[i] = space_of(places[i + zero]);
    out[7] = space_of(out) + space_of(in_group) + space_of(in_item);
    out[8] = get_fence(places[zero]) == CLK_GLOBAL_MEM_FENCE;
    out[9] = get_fence(places[2 + zero]) == CLK_LOCAL_MEM_FENCE;
}

kernel void number(global int *out) {
    const size_t x = get_global_id(0) - get_global_offset(0);
    const size_t y = get_global_id(1) - get_global_offset(1);
    const size_t z = get_global_id(2) - get_global_offset(2);
    out[(z * get_global_size(1) + y) * get_global_size(0) + x] =
        (int)(get_global_linear_id() * 100 + get_local_linear_id());
}
