// Right uses of pointers that a checker could take for wrong ones, or spoil.
#include "check.cl"

typedef struct { int length; global int *cells; } span;
typedef struct link { int value; struct link *next; } link;
typedef struct { int count, items[1]; } open_ended;
typedef struct { int count, items[]; } flexible;

static span tail(span whole) { whole.cells++, whole.length--; return whole; }
static void swap(int **a, int **b) { int *kept = *a; *a = *b; *b = kept; }
static int through_void(void *any) { return ((span *)any)->cells[1]; }

TEST(outside_and_back) {
    global int *list = out + 8, *from_one = list - 9, *end = list + 4;
    for (int i = 0; i < 4; i++) from_one[9 + i] = i * one;
    int sum = 0;
    while (end > list) sum += *--end;
    CHECK(sum == 6 && end == list && &list[3] - from_one == 12 && !(end < list));
    global int *none = 0;
    CHECK(!none && none == 0 && (none ? 1 : 2) == 2 && list && (bool)list);
}

typedef union { uint words[4]; ushort halves[8]; float reals[4]; } overlaid;
#define PUN(of) { \
    const int opaque = out[1] > 1000 ? 0 : 2; \
    (of).halves[opaque] = 7, (of).words[one] = 0x20000; \
    const ushort low = (of).halves[opaque]++; \
    const uint whole = (of).words[one]; \
    (of).reals[opaque / 2] = 1; \
    const uint real = (of).words[one]; \
    CHECK(low == 0 && whole == 0x20001 && real == 0x3f800000); \
}

TEST(members_of_a_union_overlay) {
    local overlaid shared;
    overlaid own;
    global overlaid *outside = (global overlaid *)(out + 8);
    local overlaid *pointed = &shared;
    PUN(shared);
    PUN(own);
    PUN(*outside);
    PUN(*pointed);
}

TEST(a_difference_is_a_long) {
    CHECK(min((long)(out + 3 * one - out), 5L) == 3 && max(-(long)((global void *)out - (global void *)(out + one)), 0L) == 4);
}

TEST(pointers_in_structs_and_arrays) {
    out[9] = 7;
    span whole = {4, out + 8};
    CHECK(*tail(whole).cells == 7 && tail(tail(whole)).length == 2 && sizeof whole == 16);
    link last = {3, 0}, chain[2] = {{one, &chain[1]}, {2, &last}};
    int sum = 0;
    for (const link *at = chain; at; at = at->next) sum += at->value;
    CHECK(sum == 6 && &chain[1] - chain == 1);
    int first = 1, second = 2, *both[2] = {&first, &second}, **at = both;
    swap(at, at + one);
    CHECK(*both[0] == 2 && **++at == 1 && at - both == 1);
    CHECK(*both[one]++ == 1 && both[1] == &first + 1);
}

TEST(pointers_as_other_types) {
    out[9] = 7;
    span whole = {4, out + 8};
    CHECK(through_void(&whole) == 7);
    union { global int *pointer; ulong bits; } same = {out + 8};
    same.bits += 4 * one;
    CHECK(*same.pointer == 7 && *(global int *)((size_t)out + 36) == 7 && ((size_t)out & 3) == 0);
    global int *shown = out;
    const void *bytes = &shown;
    (void)shown, (void)bytes;
    uint words[4] __attribute__((aligned(8))) = {1, 2, 3, 4};
    CHECK(((uint2 *)words)[one].y == 4 && ((uchar *)words)[4 * one] == 2);
}

typedef struct { global int *first; int after; } by_hand;
typedef struct { int before; global int *middle; int after; } by_distance;
TEST(offsets_of_members_after_pointers) {
    by_distance whole = {1, out, 2};
    CHECK((size_t)&((by_hand *)0)->after == 8);
    CHECK((char *)&whole.after - (char *)&whole.before == 16);
}

TEST(narrow_reads_pick_their_own_overloads) {
    global uchar *bytes = (global uchar *)(out + 8);
    short halves[2] = {0, -32768};
    bytes[0] = bytes[1] = 200;
    CHECK(add_sat(bytes[0], bytes[one]++) == 255 && upsample(bytes[0], bytes[one]) == 0xc8c9);
    CHECK(rotate(halves[one], (short)1) == 1 && clz(halves[1 - one]) == 16);
}

TEST(arrays_longer_than_they_say) {
    global open_ended *list = (global open_ended *)(out + 8);
    list->items[2 * one] = 5;
    CHECK(out[11] == 5 && ((global flexible *)list)->items[2 * one] == 5);
    local int tile[2][3];
    local int *flat = &tile[0][0];
    flat[4 * one] = 6;
    CHECK(tile[1][one] == 6 && (*(tile + one))[1] == 6);
    constant char *text = one ? "abc" : "";
    CHECK(text[3 * one] == 0 && "xyz"[one] == 'y');
}

TEST(order_of_evaluation) {
    global int *list = out + 8;
    int i = 0;
    list[i++] = 4, list[i++] = 5;
    CHECK(i == 2 && list[list[0] - 3] == 5 && (list[2] = list[3] = one) == 1);
    CHECK(list[0]++ == 4 && (list[0] *= 3) == 15 && (one < 0 && list[1 << 20]) == 0);
    CHECK((one ? list[1] : list[1 << 20] / (one - 1)) == 5);
}
