// Batched copy. Each range is cut into chunks at the output's multiples of CHUNK bytes. One kernel
// counts each range's chunks, a scan numbers them, and then every group copies as many as the next,
// however long or short the ranges are.
#include "ranges.cl"
#include "segments.cl"

// Gives a count more than there are ranges, for the scan to leave the total in.
KERNEL clc_count_chunks(RANGE_PARAMETERS, OUTPUT(chunks), ulong out_offset, ulong span) {
    const clc_ranges ranges = RANGES;
    const ulong end = SPAN_END(count + 1, span);
    NO_VECTORS for (ulong index = GROUP_ID * span + ID; index < end; index += GROUP) {
        ulong chunks = 0;
        if (index < count) {
            const clc_range range = clc_range_at(&ranges, index);
            if (range.length)
                chunks = ((out_offset + range.to) % CHUNK + range.length + CHUNK - 1) / CHUNK;
        }
        OPEN(ulong, chunks)[index] = chunks;
    }
}

#if ALIGNED
// `to` is aligned, and `from` is `skew` bytes past such an address.
FUNCTION void clc_copy_whole_chunk(global const uchar *from, global uchar *to, uint skew) {
    if (skew == 0)
        *(global uint4 *)to = *(global const uint4 *)from;
    else if (skew % sizeof(uint) == 0)
        *(global uint4 *)to = vload4(0, (global const uint *)from);
    else
        *(global uint4 *)to = as_uint4(vload16(0, from));
}
#endif

FUNCTION void clc_copy_chunk(INPUT(in), OUTPUT(out), clc_range range, ulong chunk) {
    const ulong lead = (out_offset + range.to) % CHUNK;
    const ulong first = sub_sat(chunk * CHUNK, lead);
    const ulong length = min((chunk + 1) * CHUNK - lead, range.length) - first;
    global const uchar *from = OPEN(const uchar, in) + (range.from + first);
    global uchar *to = OPEN(uchar, out) + (range.to + first);
#if ALIGNED
    if (length == CHUNK) {
        clc_copy_whole_chunk(from, to, (uint)(in_offset + range.from + first) % CHUNK);
        return;
    }
#endif
    for (size_t i = 0; i < length; i++)
        to[i] = from[i];
}

// `offsets` has the number of each range's first chunk.
KERNEL clc_copy_chunks(RANGE_PARAMETERS, INPUT(offsets), INPUT(in), OUTPUT(out)) {
    const clc_ranges ranges = RANGES;
    const ulong segment_count = count;
    const clc_segments all = SEGMENTS;
    const ulong chunks = all.offsets[count];
    const ulong span = ((chunks + GROUP_COUNT - 1) / GROUP_COUNT + TILE - 1) / TILE * TILE;
    clc_index found = 0, known = 0; // the chunk's range, and that of `range`, counted from 1
    clc_range range = {0, 0, 0};
    EACH_TILE (first, chunks, span) {
        const clc_tile tile = clc_tile_at(first, chunks);
        const clc_segments near = {all.offsets,
                                   clc_offsets_up_to(all, first + tile.valid - 1, found)};
        for (uint i = ID; i < tile.valid; i += GROUP) {
            found = clc_offsets_up_to(near, first + i, found);
            if (found != known)
                range = clc_range_at(&ranges, found - 1);
            known = found;
            const ulong chunk = first + i - all.offsets[found - 1];
            clc_copy_chunk(in_root, in_offset, out_root, out_offset, range, chunk);
        }
    }
}
