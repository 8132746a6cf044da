// Kernels that spend their time in integer builtins and conversions. All take (out, in, n).

// n dependent rounds on two words, which the input's bits seed.
#define ROUNDS(name, round)                                                                        \
    kernel void name(global uint *out, global const uint *in, int n) {                             \
        const size_t id = get_global_id(0);                                                        \
        uint x = in[id] * 0x9e3779b1, y = in[id + get_global_size(0)] * 0x85ebca6b;                \
        for (int i = 0; i < n; i++) {                                                              \
            const uint next = round;                                                               \
            x = y + 0x61c88647;                                                                    \
            y = next;                                                                              \
        }                                                                                          \
        out[id] = x ^ y;                                                                           \
    }

ROUNDS(saturate_floats, as_uint(convert_uchar4_sat(convert_float4(as_uchar4(x)) * 1.5f - 64)) ^ y)
ROUNDS(saturate_rounded, as_uint(convert_short2_sat_rte(convert_float2(as_short2(x)) * 1.25f)) + y)
ROUNDS(saturate_integers,
       as_uint(convert_uchar4_sat(convert_int4(as_uchar4(x)) * 2 - convert_int4(as_uchar4(y)))))
ROUNDS(directed_rounding, as_uint(convert_float_rtz(x)) + convert_int_rtp((int)y * 0.25f))
ROUNDS(saturate_bytes,
       as_uint(add_sat(as_uchar4(x), as_uchar4(y))) ^ as_uint(sub_sat(as_uchar4(y), as_uchar4(x))))
ROUNDS(saturate_words,
       add_sat((int)x, (int)y) ^ sub_sat(x, y) ^ mad_sat((int)x >> 15, 77777, (int)y))
ROUNDS(byte_differences,
       as_uint(abs_diff(as_uchar4(x), as_uchar4(y))) + as_uint(rhadd(as_uchar4(x), as_uchar4(y))))
ROUNDS(high_products, mul_hi(x, 0xd2511f53U) ^ mad_hi((int)x, (int)y, i) ^ x * 0xcd9e8d57)
ROUNDS(short_products, mad24(x >> 8, y >> 20, x) + mul24(y >> 8, 251U))
ROUNDS(bit_counts, rotate(x, popcount(y)) + clz(x) + abs((int)y))
ROUNDS(limits,
       clamp((int)x, -(1 << 30), 1 << 30) + min(x, y) + hadd(x, y) + upsample((ushort)x, (ushort)y))
ROUNDS(quotients, x / (y >> 20 | 1) + y % 1000 + x)
ROUNDS(shuffle_bytes, as_uint(shuffle2(as_uchar4(x), as_uchar4(y), as_uchar4(x ^ y))) + x)

// The rounds of a hash like SHA-256.
kernel void hash_32(global uint *out, global const uint *in, int n) {
    uint s[8];
    for (int i = 0; i < 8; i++)
        s[i] = in[get_global_id(0) + i * get_global_size(0)];
    for (int i = 0; i < n; i += 8) {
#pragma unroll
        for (int r = 0; r < 8; r++) {
            const uint a = s[-r & 7], e = s[4 - r & 7];
            const uint t = s[7 - r] + (rotate(e, 26U) ^ rotate(e, 21U) ^ rotate(e, 7U)) +
                           bitselect(s[6 - r & 7], s[5 - r & 7], e) + i;
            s[3 - r & 7] += t;
            s[7 - r] = t + (rotate(a, 30U) ^ rotate(a, 19U) ^ rotate(a, 10U)) +
                       bitselect(a, s[1 - r & 7], a ^ s[2 - r & 7]);
        }
    }
    out[get_global_id(0)] = s[0] ^ s[4];
}

// Like MD5, on vectors, as password crackers run it.
kernel void hash_vectors(global uint4 *out, global const uint4 *in, int n) {
    uint4 a = in[get_global_id(0)], b = a.yzwx * 3, c = a.zwxy * 5, d = a.wxyz * 7;
    for (int i = 0; i < n; i += 4) {
        a = b + rotate(a + bitselect(d, c, b) + i, (uint4)7);
        d = a + rotate(d + bitselect(c, b, a) + 0x7f4a7c15, (uint4)12);
        c = d + rotate(c + (d ^ a ^ b) + i, (uint4)17);
        b = c + rotate(b + (d ^ (c | ~a)) + 0x1ce4e5b9, (uint4)22);
    }
    out[get_global_id(0)] = a ^ b ^ c ^ d;
}

// Like BLAKE2b.
kernel void hash_64(global ulong *out, global const ulong *in, int n) {
    ulong a = in[get_global_id(0)], b = a * 3, c = a * 5, d = a * 7;
    for (int i = 0; i < n; i += 2) {
        d = rotate(d ^ (a += b + i), 32UL);
        b = rotate(b ^ (c += d), 40UL);
        d = rotate(d ^ (a += b), 48UL);
        b = rotate(b ^ (c += d), 1UL);
    }
    out[get_global_id(0)] = bitselect(a, b, c ^ d);
}
