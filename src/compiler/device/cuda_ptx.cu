// The instructions that inline assembly may have on any device. parse/cxx_assembly.c calls the one
// that is named after an instruction, and after the special register that it reads.

#define __CLCUDA_REGISTER(name, value)                                                             \
    unsigned __clcuda_ptx_mov_u32_##name() __CLCUDA_IS(value);                                     \
    unsigned __clcuda_ptx_mov_s32_##name() __CLCUDA_IS(value);                                     \
    unsigned __clcuda_ptx_mov_b32_##name() __CLCUDA_IS(value)
__CLCUDA_REGISTER(laneid, __lane_id());
__CLCUDA_REGISTER(lanemask_eq, __lanemask_eq());
__CLCUDA_REGISTER(lanemask_lt, __lanemask_lt());
__CLCUDA_REGISTER(lanemask_gt, __lanemask_gt());
__CLCUDA_REGISTER(lanemask_le, ~__lanemask_gt());
__CLCUDA_REGISTER(lanemask_ge, ~__lanemask_lt());

// Of a field's start and length only a byte counts. Our shifts may pass the width.
unsigned __clcuda_ptx_bfe_u32(unsigned word, unsigned char start, unsigned char length)
    __CLCUDA_IS(word >> start & ~(~0U << length));
unsigned __clcuda_ptx_bfi_b32(unsigned field, unsigned word, unsigned char start,
                              unsigned char length)
    __CLCUDA_IS(word ^ ((word ^ field << start) & ~(~0U << length) << start));
unsigned __clcuda_ptx_bfind_u32(unsigned word) __CLCUDA_IS(31 - __clz(word));

#define __CLCUDA_FUNNEL(name, function)                                                            \
    unsigned __clcuda_ptx_shf_##name##_b32(unsigned low, unsigned high, unsigned by)               \
        __CLCUDA_IS(function(low, high, by))
__CLCUDA_FUNNEL(l_wrap, __funnelshift_l);
__CLCUDA_FUNNEL(r_wrap, __funnelshift_r);
__CLCUDA_FUNNEL(l_clamp, __funnelshift_lc);
__CLCUDA_FUNNEL(r_clamp, __funnelshift_rc);

unsigned __clcuda_ptx_vabsdiff4_u32_u32_u32_add(unsigned x, unsigned y, unsigned sum)
    __CLCUDA_IS(sum + __vsadu4(x, y));

// The top bit of a selector's digit spreads the sign of the byte that it chooses.
unsigned __clcuda_ptx_prmt_b32(unsigned low, unsigned high, unsigned selector) {
    const unsigned chosen = __byte_perm(low, high, selector);
    const unsigned signs = (chosen >> 7 & 0x01010101) * 255;
    const unsigned spread = __byte_perm(0, ~0U, selector >> 1 & 0x4444);
    return (chosen & ~spread) | (signs & spread);
}

unsigned __clcuda_ptx_lop3_b32(unsigned a, unsigned b, unsigned c, unsigned table) {
    unsigned result = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}
