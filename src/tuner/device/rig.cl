// Makes the inputs that shapes are tried on, and sums up their results. rig.c defines the patterns.

uint clc_mix(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// Each SEGMENT_BLOCK elements are SEGMENTS_IN_BLOCK segments, of 1, 2, 4 and so on.
uint clc_offset_of(uint segment) {
    return segment / SEGMENTS_IN_BLOCK * SEGMENT_BLOCK + (1u << segment % SEGMENTS_IN_BLOCK) - 1;
}

// What is true of all `count` elements is true of the first few too.
uint clc_word_of(uint pattern, uint i, uint word, uint count, uint bytes, uint seed) {
    const uint noise = clc_mix(i * 4 + word + seed * 0x9e3779b9u);
    if (pattern == RANDOM)
        return noise;
    if (word)
        return 0;
    if (pattern == RUNS)
        return (i + clc_mix(i / 16) % 16) / 16;
    if (pattern == ASCENDING)
        return (uint)(((ulong)i << 32 | noise) / count) >> (bytes < 4 ? 32 - 8 * bytes : 0);
    if (pattern == COLUMNS)
        return i - noise % min(i + 1, 65536u);
    return pattern == OFFSETS ? clc_offset_of(i) : clc_offset_of(i + 1) - clc_offset_of(i);
}

kernel void clc_make_input(global uchar *out, uint count, uint bytes, uint pattern, uint seed) {
    const uint i = (uint)get_global_id(0);
    for (uint at = 0; i < count && at < bytes; at += 4) {
        const uint word = clc_word_of(pattern, i, at / 4, count, bytes, seed);
        for (uint part = 0; part < min(bytes, 4u); part++)
            out[(size_t)i * bytes + at + part] = (uchar)(word >> 8 * part);
    }
}

// `bytes` may end inside a word, whose rest does not count.
kernel void clc_sum_up(global const uint *words, uint bytes, global uint *sums) {
    const uint id = (uint)get_global_id(0);
    uint sum = 0;
    for (uint i = id * SUMMED_WORDS; i < (id + 1) * SUMMED_WORDS && i * 4 < bytes; i++) {
        const uint mask = bytes - i * 4 < 4 ? (1u << 8 * (bytes - i * 4)) - 1 : ~0u;
        sum += clc_mix((words[i] & mask) + clc_mix(i));
    }
    atomic_add(&sums[id % SUM_COUNT], sum);
}
