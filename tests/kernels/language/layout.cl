// Objects that lie where C++ would not put them: packed, with a lowered alignment, or of size 0.
// They are in global memory, where a GPU faults on a misaligned access.
#include "check.cl"

#define PLACE(type, bytes) ((global type *)((global char *)(out + 16) + (bytes) * one))

typedef struct { int x; float2 y; } inner;
typedef struct __attribute__((packed)) {
    char tag;
    float4 sum;
    int count, list[2];
    inner part;
    global int *next;
} record;
typedef struct { char a; int b __attribute__((packed)); char c; long d; } mixed;

typedef int4 loose4 __attribute__((aligned(4)));
typedef long loose_long __attribute__((aligned(1)));
typedef inner loose_inner __attribute__((aligned(2)));
typedef int loose_row[2] __attribute__((aligned(1)));
typedef struct { char a; loose4 v; } holds_loose;

typedef struct {} nothing;
typedef struct { nothing first; int x; nothing many[3]; char y; } holds_nothing;
typedef struct { int count; short items[]; } flexible;

constant mixed fixed = {1, 2, 3, 4};
constant record fixed_record = {1, (float4)(2, 3, 4, 5), 6, {7, 8}, {9, (float2)(10, 11)}};
constant int *constant second_of_list = &fixed_record.list[1];
constant holds_nothing sparse = {{}, 5, {}, 6};
typedef union { char first[2]; int2 pair; ushort grid[2][2]; inner part; } choice;
constant choice choices[] = {{{1, 2}}, {.pair = (int2)(3, 4)}, {.grid[1] = {5, 6}}, {.part.x = 7}, {}};

TEST(packed_members) {
    global record *r = PLACE(record, 0);
    CHECK(sizeof(record) == 53 && __alignof__(record) == 1);
    r->sum = (float4)(1, 2, 3, 4);
    r->sum += (float)one;
    r->sum.yw = r->sum.wy;
    r->sum.xz *= 2;
    r->sum.x++;
    r->sum[one] -= 1;
    SAME(r->sum, (float4)(5, 4, 8, 3));
    r->count = 6;
    r->list[one] = r->count++;
    r->list[one] <<= 2;
    CHECK(r->count == 7 && r->list[1] == 24 && *PLACE(uchar, 25) == 24);
    r->part = (inner){8, (float2)(9, 10)};
    r->part.y.y += 1;
    const inner copy = r->part;
    CHECK(copy.x == 8 && copy.y.y == 11);
    r->next = out;
    CHECK(++r->next == out + 1);
    r[one] = r[0];
    volatile global record *shaky = r + one;
    shaky->sum += 1;
    shaky->count -= 2;
    CHECK(r[1].sum.z == 9 && r[1].count == 5);
    record own = {1, (float4)(one)};
    own.sum.zw += 2;
    CHECK(own.sum.w == 3 && own.count == 0);
    CHECK(__alignof__(__typeof__(own.sum)) == 16 && __alignof__(__typeof__(own.list)) == 4);
    CHECK(__alignof__(__typeof__(own.list[0])) == 4 && __alignof__(__typeof__(own.part.y)) == 8);
}

TEST(packed_beside_padded) {
    constant mixed *m = &fixed + (one - 1);
    CHECK(sizeof(mixed) == 16 && m->b == 2 && m->c == 3 && m->d == 4);
    CHECK((constant char *)&m->d - (constant char *)m == 8);
}

typedef struct __attribute__((packed, aligned(4))) { uint skips; struct { ulong n; } sum; } tally;
ulong sum_unless_skipped(tally a, tally b) { return b.skips ? 0 : a.sum.n + b.sum.n; }

// Only one member of the first value is used, and it lies off its alignment.
TEST(packed_by_value) {
    global tally *tallies = PLACE(tally, 0);
    for (int i = 0; i < 4 * one; i++)
        tallies[i].skips = 0, tallies[i].sum.n = i + 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK(sum_unless_skipped(tallies[2 * one], tallies[3 * one]) == 7);
}

TEST(packed_constants) {
    CHECK((constant char *)second_of_list - &fixed_record.tag == 25);
    CHECK(fixed_record.sum.y == 3 && fixed_record.list[one] == 8 && fixed_record.part.x == 9);
    const inner copy = fixed_record.part;
    CHECK(copy.y.x == 10 && fixed_record.part.y.y == 11);
}

TEST(lowered_alignment) {
    for (int i = 0; i < 12; i++)
        *PLACE(int, 4 * i) = i;
    global loose4 *v = PLACE(loose4, 4);
    SAME(v[one], (int4)(5, 6, 7, 8));
    *v += v[1];
    v->lo = v->hi;
    SAME(vload4(0, PLACE(int, 4)), (int4)(10, 12, 10, 12));
    *PLACE(loose_long, 65) = 1L << 40;
    CHECK(--*PLACE(loose_long, 65) == 0xffffffffffL && *PLACE(uchar, 69) == 0xff);
    PLACE(loose_inner, 82)->y = (float2)(1, 2);
    PLACE(loose_inner, 82)->x = 3;
    const inner copy = *PLACE(loose_inner, 82);
    CHECK(copy.x == 3 && copy.y.y == 2);
    (*PLACE(loose_row, 101))[one] = 9;
    CHECK(*PLACE(uchar, 105) == 9);
    CHECK(__alignof__(loose4) == 4 && sizeof(holds_loose) == 20);
    PLACE(holds_loose, 128)[one].v = 7;
    CHECK(*PLACE(int, 152) == 7);
}

TEST(size_zero) {
    CHECK(sizeof(nothing) == 0 && sizeof(holds_nothing) == 8);
    CHECK(sizeof(flexible) == 4);
    global holds_nothing *h = PLACE(holds_nothing, 0);
    h->x = -one;
    h->y = 3;
    h->first = h->many[2];
    h->many[one] = (one ? *h : h[1]).first;
    CHECK(h->x == -1 && h->y == 3 && (global char *)&h->many[2] == &h->y);
    global nothing *p = &h->first;
    p++;
    CHECK(p + one == &h->first);
    CHECK((&sparse)[one - 1].x == 5 && (&sparse)[one - 1].y == 6);
    PLACE(flexible, 32)->items[2 + one] = 5;
    CHECK(*PLACE(short, 42) == 5);
#ifndef ON_INTELS_RUNTIME
    typedef struct { char c; long none[0]; char d; } holds_none;
    PLACE(holds_none, 16)->d = 4;
    CHECK(sizeof(int[0]) == 0 && sizeof(holds_none) == 16 && *PLACE(char, 24) == 4);
    union { uchar bytes[8]; uint words[0]; } key = {{7, 0, 0, 0, 8}};
    CHECK(key.words[one] == 8);
#endif
}

TEST(constant_unions) {
    constant choice *c = choices + (one - 1);
    CHECK(c[0].first[1] == 2 && c[1].pair.y == 4 && c[2].grid[1][1] == 6 && c[2].grid[0][1] == 0);
    CHECK(c[3].part.x == 7 && c[4].first[0] == 0);
    choice own = c[1];
    CHECK(own.pair.x == 3);
}
