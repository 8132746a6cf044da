#include "check.cl"

TEST(conversions) {
    const float4 f = (float4)(2.5f, -2.5f, 3.5f, -0.2f) * one;
    SAME(convert_int4(f), (int4)(2, -2, 3, 0));
    SAME(convert_int4_rte(f), (int4)(2, -2, 4, 0));
    SAME(convert_int4_rtp(f), (int4)(3, -2, 4, 0));
    SAME(convert_int4_rtn(f), (int4)(2, -3, 3, -1));
    SAME(convert_uchar4_sat_rte(f * 100), (uchar4)(250, 0, 255, 0));
    SAME(convert_int4_sat((float4)(NAN, 3e9f, -3e9f, 2147483520.0f) * one), (int4)(0, INT_MAX, INT_MIN, 2147483520));
    CHECK(convert_char_sat(200u * one) == 127 && convert_ulong_sat(-5L * one) == 0);
    CHECK(convert_long_sat(ULONG_MAX * one) == LONG_MAX && convert_uchar(257 * one) == 1);
    const int odd = 16777217 * one;
    CHECK(convert_float_rtp(odd) == 16777218.0f && convert_float_rtn(odd) == 16777216.0f);
    CHECK(convert_float_rtz(-odd - 2) == -16777218.0f && convert_float_rtn(-odd) == -16777218.0f);
    CHECK(convert_float_rtz(INT_MAX * one) == 2147483520.0f && convert_float_rtp(ULONG_MAX * one) == 0x1p64f);
    CHECK(as_uint(1.0f * one) == 0x3f800000 && as_int(one > 0) == 1);
    SAME(as_uchar4(0x04030201 * one), (uchar4)(1, 2, 3, 4));
#ifdef cl_khr_fp64
    CHECK(convert_float_rtp(1 + 1e-10 * one) == 1 + FLT_EPSILON && convert_float_rtz(1e300 * one) == FLT_MAX);
    CHECK(convert_float_rtn(-1e-300 * one) < 0 && convert_double_rtz(LONG_MAX * one) < 0x1p63);
#endif
}

TEST(halves) {
    ushort bits[8] = {0};
    const float between = (1 + 0x1p-12f) * one;
    vstore_half(between, 0, (half *)bits);
    vstore_half_rtp(between, 1, (half *)bits);
    vstore_half2_rtn((float2)(between, -between), 1, (half *)bits);
    vstorea_half3_rtz((float3)(1e6f, -0.5f, 0x1p-24f) * one, 1, (half *)bits);
    SAME(vload8(0, bits), (ushort8)(0x3c00, 0x3c01, 0x3c00, 0xbc01, 0x7bff, 0xb800, 1, 0));
    SAME(vloada_half3(1, (half *)bits), (float3)(65504, -0.5f, 0x1p-24f));
}

// In each rounding mode, at a tie, at both ends of the range, and beyond them.
TEST(saturation) {
    const float4 near = (float4)(2.5f, -0.5f, NAN, 126.25f) * one;
    const float4 far = (float4)(-INFINITY, -3e19f, 3e19f, INFINITY) * one;
#define SATURATES(T, low, high)                                                                    \
    SAME(convert_##T##4_sat(near), (T##4)(2, 0, 0, 126));                                          \
    SAME(convert_##T##4_sat_rte(near + 1), (T##4)(4, 0, 0, 127));                                  \
    SAME(convert_##T##4_sat_rtp(near), (T##4)(3, 0, 0, 127));                                      \
    SAME(convert_##T##4_sat_rtn(near), (T##4)(2, low ? -1 : 0, 0, 126));                           \
    SAME(convert_##T##4_sat_rte(far), (T##4)(low, low, high, high));                               \
    SAME(convert_##T##2_sat((float2)(low - 0.75f, high + 0.75f) * one), (T##2)(low, high));        \
    SAME(convert_##T##2_sat((long2)(LONG_MIN, -one)), (T##2)(low, low ? -1 : 0));                  \
    SAME(convert_##T##2_sat((ulong2)(ULONG_MAX, one)), (T##2)(high, 1));                           \
    SAME(convert_##T##2_sat((char2)(-128, 127 * one)), (T##2)(low ? -128 : 0, 127));               \
    CHECK(convert_##T##_sat(UINT_MAX * one) == (high < UINT_MAX ? high : UINT_MAX))
    SATURATES(char, -128, 127);
    SATURATES(uchar, 0, 255);
    SATURATES(short, -32768, 32767);
    SATURATES(ushort, 0, 65535);
    SATURATES(int, INT_MIN, INT_MAX);
#ifndef ON_INTELS_RUNTIME
    SATURATES(uint, 0, UINT_MAX);
#endif
#ifndef ON_NVIDIAS_OPENCL // whose own conversions fail one of these
    SATURATES(long, LONG_MIN, LONG_MAX);
    SATURATES(ulong, 0, ULONG_MAX);
#endif
}

// Arrays in global memory that start at each distance from an aligned address.
TEST(loose_vectors) {
    global uchar *bytes = (global uchar *)(out + 16);
    const uchar16 count = (uchar16)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    for (int shift = 0; shift <= 16 * one; shift++) {
        vstore16((uchar16)0, 2, bytes);
        vstore16(count, 1, bytes + shift);
        CHECK(bytes[16 + shift] == 1 && bytes[31 + shift] == 16 && bytes[32 + shift % 16] == shift / 16);
        SAME(vload8(3, bytes + shift), count.hi);
        SAME(vload2(9, bytes + shift), count.s23);
    }
    for (int shift = 0; shift <= 4 * one; shift++) {
        vstore8(convert_int8(count.lo), 1, out + 32 + shift);
        SAME(vload4(3, out + 32 + shift), (int4)(5, 6, 7, 8));
        SAME(vload3(3, out + 32 + shift), (int3)(2, 3, 4));
        vstore_half4((float4)(1, 2, 3, shift), 1, (global half *)bytes + shift);
        SAME(vload_half2(3, (global half *)bytes + shift), (float2)(3, shift));
    }
}

// CUDA keeps these in another memory, since every work-item has the same index.
constant struct entry { char tag; float4 color; short row[2]; } entries[2] = {{1}, {2, (float4)(3, 4, 5, 6), {7, 8}}};
constant int far_number = 9;
constant int *constant addresses[2] = {0, &far_number};
TEST(uniform_tables) {
    const struct entry copy = entries[one];
    CHECK(copy.tag == 2 && entries[one].color.z == 5 && entries[one].row[one] == 8);
    CHECK(*addresses[one] == 9);
}

TEST(geometry) {
    const float3 a = (float3)(3, 0, 4) * one;
    CHECK(dot(a, a) == 25 && dot(2.0f, 3.0f * one) == 6);
    SAME(cross((float4)(a, 9), (float4)(0, 1, 0, 9)), (float4)(-4, 0, 3, 0));
    NEAR(length(a), 5.0f);
    NEAR(length(a * 1e30f), 5e30f);
    NEAR(length(a * 1e-30f), 5e-30f);
    NEAR(distance(a, -a), 10.0f);
    NEAR(normalize(a * 1e30f).z, 0.8f);
#ifndef ON_INTELS_RUNTIME
    SAME(normalize(a * 0), 0.0f);
#endif
    CHECK(fabs(fast_normalize(a).x - 0.6f) + fabs(fast_length(a) - 5) + fast_distance(a, a) < 0.01f);
}

TEST(selection) {
    const int4 mask = (int4)(-one, 1, 0, INT_MIN);
    SAME(select((float4)(1), (float4)(2), mask), (float4)(2, 1, 1, 2));
    CHECK(select(1, 2, one) == 2 && any(mask) && !all(mask) && !any(one));
    SAME(isless((float2)(0, 2), (float2)(one)), (int2)(-1, 0));
    CHECK(isless(0.0f, 1.0f * one) == 1 && bitselect(1.0f, -2.0f, -0.0f * one) == -1);
    SAME(shuffle2(mask, mask + 5, (uint2)(13, 2)), (int2)(6, 0));
    SAME(clamp(mask, 0, 1) + max(mask, 0), (int4)(0, 2, 0, 0));
    SAME(mix((float2)(0), (float2)(4, 8), 0.25f * one) + step(0.5f, (float2)(0, 1)), (float2)(1, 3));
}

TEST(fast_math) {
    const float x = 0.5f * one;
#define ROUGH(a, b) CHECK(fabs((a) - (b)) < 2e-3f)
    ROUGH(native_sin(x) + half_cos(x) + native_tan(x), 0.479426f + 0.877583f + 0.546302f);
    ROUGH(native_exp(x) + native_exp2(x) + half_exp10(x), 1.648721f + 1.414214f + 3.162278f);
    ROUGH(native_log(x) + half_log2(x) + native_log10(x), -0.693147f - 1 - 0.301030f);
    ROUGH(native_sqrt(x) + native_rsqrt(x) + native_recip(x), 0.707107f + 1.414214f + 2);
    ROUGH(native_divide(x, 4.0f) + native_powr(x, 3.0f) + half_powr(x, 2.0f), 0.5f);
    CHECK(isnan(nan(1u * one)) && mad24(one, -3, 1) == -2);
}

TEST(group_copies) {
    local int near[4];
    for (int i = 0; i < 8; i++)
        out[8 + i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    prefetch(out + 8, 8);
    event_t done = async_work_group_strided_copy(near, out + 8, 4, 2, 0);
    wait_group_events(1, &done);
    SAME(vload4(0, near), (int4)(0, 2, 4, 6));
    done = async_work_group_strided_copy(out + 9, near, 3, 3, 0);
    done = async_work_group_copy(out + 4, near, 4, done);
    wait_group_events(1, &done);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    CHECK(out[9] == 0 && out[12] == 2 && out[15] == 4 && out[10] == 2 && out[7] == 6);
}

TEST(work_items_beyond_the_range) {
    CHECK(get_work_dim() == 1 && get_global_size(1) == 1 && get_num_groups(2) == 1);
    CHECK(get_global_id(one) == 0 && get_local_size(2 * one) == 1 && get_global_offset(2) == 0);
}

#pragma OPENCL FP_CONTRACT OFF
TEST(no_contraction) {
    const float x = 1 + 0x1p-13f * one;
    CHECK(x * x - (1 + 0x1p-12f) == 0 && fma(x, x, -(1 + 0x1p-12f)) == 0x1p-26f);
}
