// Extensions that OpenCL drivers may lack, and inline assembly.
#include "check.cl"

TEST(bit_fields) {
    CHECK(bit_reverse((uchar)one) == 128 && bit_reverse((short)one) == SHRT_MIN && bit_reverse(6L * one) == 3L << 61);
    SAME(bitfield_insert((uint2)(0, ~0U), (uint2)(0x1ff, 0), 4 * one, 8), (uint2)(0xff0, 0xfffff00f));
    CHECK(bitfield_insert(5, 9, 0, 32 * one) == 9 && bitfield_insert(5, 9, 32 * one, 0) == 5);
    CHECK(bitfield_insert((char)0, (char)1, 7 * one, 1) == -128 && bitfield_insert(0L, -1L, 60, 4 * one) == -1L << 60);
    CHECK(bitfield_extract_signed(0xf0U, 4, 4 * one) == -1 && bitfield_extract_signed(0x70, 4, 4 * one) == 7);
    CHECK(bitfield_extract_signed((uchar)0x80, 0, 8 * one) == -128 && bitfield_extract_signed(-1L, 64, one - 1) == 0);
    CHECK(bitfield_extract_unsigned((char)-1, 2, 6 * one) == 63 && bitfield_extract_unsigned(-1L, 0, 64 * one) == ULONG_MAX);
    SAME(bitfield_extract_signed((ushort2)(0x8000, 0x4000), 14, 2 * one), (short2)(-2, 1));
    CHECK(bitfield_extract_unsigned(-1, 32 * one, 0) == 0 && sizeof bitfield_extract_signed((char)1, 0, 1) == 1);
}

TEST(dot_products_of_bytes) {
    const uchar4 high = (uchar4)(255 * one, 2, 3, 200);
    const char4 low = (char4)(-128 * one, 5, -6, 7);
    CHECK(dot(high, high) == 105038 && dot(low, low) == 16494);
    CHECK(dot(high, low) == -31248 && dot(low, high) == -31248);
    CHECK(dot_4x8packed_uu_uint(as_uint(high), as_uint(high)) == 105038);
    CHECK(dot_4x8packed_ss_int(as_uint(low), as_uint(low)) == 16494);
    CHECK(dot_4x8packed_us_int(as_uint(high), as_uint(low)) == -31248);
    CHECK(dot_4x8packed_su_int(as_uint(low), as_uint(high)) == -31248);
    CHECK(dot_acc_sat(high, high, UINT_MAX - 5) == UINT_MAX && dot_acc_sat(high, low, 48) == -31200);
    CHECK(dot_acc_sat_4x8packed_su_int(as_uint(low), as_uint(high), INT_MIN + 9) == INT_MIN);
    CHECK(dot_acc_sat_4x8packed_ss_int(as_uint(low), as_uint(low), INT_MAX - 9) == INT_MAX);
    CHECK(dot((float2)(one, 2), (float2)(3, 4)) == 11 && dot(one, 2) == 2);
}

TEST(amds_alignments) {
    CHECK(amd_bitalign(0x12345678U, 0x9abcdef0U, 36 * one) == 0x89abcdef && amd_bitalign(1, 2, one - 1) == 2);
    SAME(amd_bytealign((uint2)(0x12345678), (uint2)(0x9abcdef0), (uint2)(one, 7)), (uint2)(0x789abcde, 0x3456789a));
}

constant float4 color = (float4)(1, 2, 3, 4).wzyx / 2 + 1;
constant int4 masks = (int4)(1, 2, 3, 4) > 2 ? (int4)(8) << 33 : ~(int4)(0);
constant uchar8 joined[] = {(uchar8)(convert_uchar4(masks).zwxy, (uchar3)(1, 2, 3).hi.x, (uchar3)(9) << 9)};

TEST(constants_that_clang_cannot_work_out) {
    SAME(color, (float4)(3, 2.5f, 2, 1.5f));
    SAME(masks, (int4)(-1, -1, 16, 16));
    SAME(joined[one - 1], (uchar8)(16, 16, 255, 255, 3, 18, 18, 18));
    char sized[(int)(2.5f * 2) + (size_t)&((struct { long first, second; } *)0)->second];
    CHECK(sizeof sized == 13);
}

// Older programs have functions of their own by these names.
static int dot_acc_sat_4x8packed_us_int(long a, long b, long c) { return 1; }
static __attribute__((overloadable)) int dot_acc_sat_4x8packed_uu_uint(float a, float b, float c) { return 2; }
constant float HALF_MAX = 3;
typedef float atomic_float;

TEST(the_programs_own_names_come_first) {
    const atomic_float generic = 4, pipe = 5;
    CHECK(dot_acc_sat_4x8packed_us_int(1U, 1U, one) == 1 && dot_acc_sat_4x8packed_uu_uint(1U, 1U, 9U) == 2);
    CHECK(HALF_MAX + generic + pipe == 12);
}

// clang takes a swizzle's lanes to be neighbours here.
TEST(lanes_of_a_swizzle_are_targets) {
    int4 v = (int4)(1, 2, 3, 4);
    int at = 0;
    v.xy[one] = 20, v.wx[at++] += 40, v.zyx[0]++, v.hi.yx[one] *= 2;
    SAME(v, (int4)(1, 20, 8, 44));
    CHECK(at == 1 && v.wzy[2 * one] == 20 && (v + 1).zw[one] == 45);
    global int2 *pair = (global int2 *)out + 1;
    (*pair).yx[one - 1] = 7;
    CHECK(out[3] == 7 && out[2] == 0);
}

TEST(overflow_of_mixed_signs_and_dead_loops) {
    long l;
    CHECK(!__builtin_mul_overflow(1UL << 63, -one, &l) && l == LONG_MIN && __builtin_mul_overflow(ULONG_MAX, -one, &l) && l == 1);
    int never_defined(void);
    while (0) never_defined();
}

// The host executor has no assembler for AMD.
#if defined(__CLCUDA_HIP__) && defined(ON_AMD)
#if __CLCUDA_SHUFFLE_WIDTH__ == 32
#define V_SUB "v_sub_nc_u32"
#else
#define V_SUB "v_sub_u32"
#endif
#define SUBTRACT(to, a, b) __asm__ __volatile__(V_SUB " %[result], %[left], %2" : [result] "=v"(to) : [left] "v"(a), "v"(b))
#elif __CLCUDA_SHUFFLE_WIDTH__ == 32 && !defined(ON_AMD)
#define SUBTRACT(to, a, b) asm volatile("sub.u32 " "%[result], %[left], %2;" : [result] "=r"(to) : [left] "r"(a), "r"(b) : "memory")
#else
#define SUBTRACT(to, a, b) to = (a) - (b)
#endif

TEST(assembly) {
    uint4 lanes = 0;
    uint list[2] = {0};
    SUBTRACT(lanes.z, 9, one);
    SUBTRACT(list[one], lanes.z, one < 2);
    SAME(lanes, (uint4)(0, 0, 8, 0));
    CHECK(list[0] == 0 && list[1] == 7);
}
