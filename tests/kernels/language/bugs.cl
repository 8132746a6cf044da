// Each kernel has one bug, on the line with "//!". The report must hold the words after that mark.
// A group has 16 work-items, each buffer 16 ints, and `n` is 16.
#define BUG(name) kernel void name(global int *out, global const int *in, constant int *table, local int *scratch, int n)
#define ID ((int)get_global_id(0))

// ---- Arguments ----

BUG(write_one_past) {
    out[ID + 1] = 1; //! work-item (15, 0, 0) writes 4 bytes at offset 64 of the argument 'out', which has 64 bytes (element 16 of 16); the launch had 0 more faults
}
BUG(read_one_before) {
    out[ID] = in[ID - 1]; //! work-item (0, 0, 0) reads 4 bytes at offset -4 of the argument 'in', which has 64 bytes (element -1 of 16)
}
BUG(every_item_strays) {
    out[n + ID % 1] = 1; //! at offset 64 of the argument 'out', which has 64 bytes (element 16 of 16); the launch had 15 more faults
}
BUG(far_away) {
    if (ID == 3) out[(long)n << 36] = 1; //! (3, 0, 0) writes 4 bytes at offset 4398046511104 of the argument 'out'
}
BUG(constant_argument) {
    out[ID] = table[ID + 1]; //! reads 4 bytes at offset 64 of the argument 'table'
}
BUG(local_argument) {
    scratch[ID + 1] = ID; //! writes 4 bytes at offset 64 of the argument 'scratch', which has 64 bytes
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = scratch[1];
}
BUG(update) {
    if (ID == 0) out[n] += in[0] * 2; //! writes 4 bytes at offset 64 of the argument 'out', which has 64 bytes (element 16 of 16); the launch had 0 more faults
}
BUG(read_on_a_later_line) {
    out[ID] = in[0] +
              in[n]; //! reads 4 bytes at offset 64 of the argument 'in'
}
BUG(walking_pointer) {
    int sum = 0;
    for (global const int *at = in; at <= in + n; at++)
        sum += *at; //! reads 4 bytes at offset 64 of the argument 'in'
    out[ID] = sum;
}
BUG(wider_type) {
    ((global long *)out)[ID / 2 + 1] = 1; //! writes 8 bytes at offset 64 of the argument 'out'
}
BUG(vector_lanes) {
    ((global int4 *)out)[n / 4].yz = (int2)(1); //! writes 16 bytes at offset 64 of the argument 'out'
}
BUG(chosen_pointer) {
    global const int *from = ID == 5 ? in + 12 : out;
    scratch[ID] = from[4]; //! (5, 0, 0) reads 4 bytes at offset 64 of the argument 'in'
}
BUG(null_pointer) {
    global int *maybe = n ? 0 : out;
    maybe[2] = 1; //! writes 4 bytes at offset 8 of a null pointer
}

// ---- Through functions and structs ----

static int third(global const int *from) {
    return from[2]; //! reads 4 bytes at offset 64 of the argument 'in'
}
static global const int *shifted(global const int *from, int by) { return from + by; }
BUG(through_functions) { out[ID] = third(shifted(in, min(ID, 14))); }

typedef struct { int width; global int *cells; } grid;
typedef struct { grid levels[2]; } pyramid;
static void set_cell(const pyramid *whole, int level, int x, int y) {
    whole->levels[level].cells[y * whole->levels[level].width + x] = 1; //! (12, 0, 0) writes 4 bytes at offset 64 of the argument 'out'
}
BUG(through_structs) {
    const pyramid whole = {{{4, out}, {4, out + 4}}};
    if (ID <= 12) set_cell(&whole, n > 0, ID % 4, ID / 4);
}

// Its cast costs only pointers of another type their objects.
static int untyped(int *at) { void *any = &at; return **(int **)any; }
static void advance(global int **cursor) { *cursor += 8; }
BUG(through_a_pointer_to_a_pointer) {
    global int *rows[2] = {out, out + 8};
    advance(&rows[untyped(&n) && ID == 2]);
    *rows[1] = 1; //! (2, 0, 0) writes 4 bytes at offset 64 of the argument 'out'
}

// With checks a grid is larger than the source says, which must not show.
BUG(index_of_structs_with_pointers) {
    const grid both[2] = {{4, out}, {4, out}};
    out[ID] = both[n / 8].width; //! reads element 2 of 'both', which has 2 (offset 32 of 32 bytes)
}
BUG(pointer_to_structs_with_pointers) {
    const grid both[2] = {{4, out}, {4, out}}, *at = both;
    out[ID] = at[n / 8].width; //! reads element 2 of the array 'both', which has 2;
}

typedef struct { int key, values[4]; } entry;
BUG(whole_struct) {
    const entry last = ((global const entry *)in)[n / 5]; //! reads 20 bytes at offset 60 of the argument 'in'
    out[ID] = last.key;
}
BUG(member_array) {
    ((global entry *)out)->values[n / 4] = 1; //! writes element 4 of 'out->values', which has 4
}

BUG(outside_its_array_and_its_buffer) {
    if (ID == 0) ((global entry *)out + 1)->values[n] = 1; //! element 16 of '(out + ...)->values', which has 4 (offset 64 of 16 bytes); the launch had 0 more faults
}

// ---- Loops that would never end, or end the process ----

BUG(search_with_no_end) {
    int i = 0;
    while (in[i] != 7) i++; //! reads 4 bytes at offset 64 of the argument 'in'
    out[ID] = i;
}
BUG(unsigned_count_down) {
    for (uint i = n - 1; i >= 0; i--)
        scratch[i] = 1; //! writes 4 bytes at offset 17179869180 of the argument 'scratch'
}
BUG(stepping_over_the_end) {
    for (global int *at = out; at != out + n; at += 3)
        *at = 1; //! at offset 72 of the argument 'out', which has 64 bytes (element 18 of 16); the launch had 159999 more faults
}
static global const int *find_seven(global const int *at) {
    for (;; at++)
        if (*at == 7) return at; //! reads 4 bytes at offset 64 of the argument 'in'
}
BUG(endless_function) {
    out[ID] = *find_seven(in);
}

// ---- Variables ----

BUG(unset_pointer_in_a_struct) {
    grid both[2];
    both[0].cells = out;
    both[n / 16].cells[1] = 1; //! writes 4 bytes at offset 4 of a null pointer
}

BUG(private_array) {
    int counts[4] = {0};
    counts[ID == 7 ? 4 : 0]++; //! (7, 0, 0) writes element 4 of 'counts', which has 4 (offset 16 of 16 bytes)
    out[ID] = counts[0];
}
BUG(fixed_index) {
    int pair[2] = {n, n};
    out[ID] = pair[2]; //! reads element 2 of 'pair', which has 2
}
BUG(row_of_a_local_array) {
    local int tile[4][4];
    tile[ID / 4][ID % 4] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[0][ID == 9 ? 4 : 0]; //! (9, 0, 0) reads element 4 of 'tile[]', which has 4
}
static void fill(private int *list, int count) {
    for (int i = 0; i < count; i++)
        list[i] = i; //! writes 4 bytes at offset 12 of the array 'few', which has 12 bytes
}
BUG(private_array_in_a_function) {
    int few[3];
    fill(few, n / 4);
    out[ID] = few[1];
}
BUG(scalar_as_an_array) {
    int lone = n, *at = &lone;
    out[ID] = at[n / 16]; //! reads 4 bytes at offset 4 of the variable 'lone', which has 4 bytes
}
constant short squares[] = {0, 1, 4, 9};
BUG(constant_array) {
    constant short *from = squares + 1;
    out[ID] = from[n / 5]; //! reads 2 bytes at offset 8 of the array 'squares'
}

// ---- Builtins ----

BUG(vector_load) {
    out[ID] = vload3(ID / 3, in).x; //! (15, 0, 0) reads 12 bytes at offset 60 of the argument 'in'
}
BUG(vector_store) {
    if (ID == 0) vstore4((int4)(1), 3, out + 1); //! writes 16 bytes at offset 52 of the argument 'out'
}
BUG(half_store) {
    vstore_half(1.0f, 17 + ID, (global half *)out); //! writes 2 bytes at offset 64 of the argument 'out'
}
BUG(global_atomic) {
    atomic_add(out + ID + 1, 1); //! writes 4 bytes at offset 64 of the argument 'out'
}
BUG(local_atomic) {
    atomic_inc(&scratch[ID - 1]); //! writes 4 bytes at offset -4 of the argument 'scratch'
}
BUG(atomic_in_a_row) {
    local int bins[2][4];
    atomic_xchg(&bins[0][n / 4], 1); //! writes element 4 of 'bins[]', which has 4
}
BUG(result_of_a_builtin) {
    scratch[ID] = frexp((float)n, out + ID + 1); //! writes 4 bytes at offset 64 of the argument 'out'
}
BUG(async_copy) {
    event_t done = async_work_group_copy(scratch, in + 1, n, 0); //! reads 4 bytes at offset 64 of the argument 'in'
    wait_group_events(1, &done);
}
BUG(strided_async_copy) {
    event_t done = async_work_group_strided_copy(out, scratch, n / 2, 3, 0); //! writes 4 bytes at offset 84 of the argument 'out'
    wait_group_events(1, &done);
}

// ---- Other kinds ----

BUG(misaligned_word) {
    out[ID] = *(global const int *)((global const char *)in + n / 8); //! at offset 2 of the argument 'in', which has 64 bytes: misaligned, as that offset is no multiple of 4
}
BUG(misaligned_vector) {
    *(global int4 *)(out + n / 16) = 1; //! writes 16 bytes at offset 4 of the argument 'out', which has 64 bytes: misaligned
}
BUG(write_through_const) {
    ((global int *)in)[ID] = 1; //! of the argument 'in', which has 64 bytes and is const or read-only
}
BUG(division) {
    out[ID] = n / (ID - 6); //! (6, 0, 0) makes an integer division by zero; the launch had 0 more faults
}
BUG(remainder_in_a_lane) {
    int4 lanes = n;
    lanes %= (int4)(1, 2, ID - 11, 4); //! (11, 0, 0) makes an integer division by zero
    out[ID] = lanes.z;
}
BUG(assertion) {
    clcuda_assert(ID + 1 < n); //! (15, 0, 0) fails the assertion 'ID + 1 < n'
}

kernel void called(global int *out) {
    out[ID + 1] = 1; //! in kernel 'calling_a_kernel', work-item (15, 0, 0) writes 4 bytes at offset 64 of the argument 'out'
}
BUG(calling_a_kernel) {
    if (ID < 8) return;
    called(out);
}
