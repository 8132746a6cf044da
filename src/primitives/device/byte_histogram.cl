// Histograms of bytes whose bin depends on nothing else but their channel. A group counts each
// value, and only then asks for its bin. The shape counts bytes, which are loaded as words.
//   LOCAL_BINS  room for bins in local memory
//   COLUMNS     counts for each value, which the work-items and the channels share out. With 32,
//               each lane of a sub-group has a bank to itself.
#include "bins.cl"
#include "tally.cl"

#ifdef CHANNELS
#define PIXEL CHANNELS
#else
#define PIXEL 1
#endif
#define VALUES 256
#define COPIES (COLUMNS / PIXEL) // of each channel's counts
#define WORDS ((ITEMS + 3) / 4)

// The place is worked out in bytes, which spares a GPU a shift for each.
FUNCTION void clc_count_byte(uint value, clc_index index, local uint *table) {
    const uint column = ID % COLUMNS / PIXEL % COPIES * PIXEL + (uint)(index % PIXEL);
    clc_tally((local uint *)((local uchar *)table + 4 * column + 4 * COLUMNS * value));
}

// Neighbours share a copy, and so take its channels in different orders.
FUNCTION void clc_count_word(uint word, clc_index index, local uint *table) {
    EACH (turn, 4) {
        const uint byte = PIXEL % 2 ? turn : turn ^ ID % 4;
        clc_count_byte(word >> 8 * byte & 255, index + byte, table);
    }
}

// The first word has the bytes from `index` on.
FUNCTION void clc_count_words(global const uint *words, uint count, clc_index index,
                              local uint *table) {
    uint at = ID;
    for (; at + (WORDS - 1) * GROUP < count; at += WORDS * GROUP) {
        uint held[WORDS];
        EACH (k, WORDS)
            held[k] = (words + at)[k * GROUP];
        EACH (k, WORDS)
            clc_count_word(held[k], index + 4 * (at + k * GROUP), table);
    }
    NO_VECTORS for (; at < count; at += GROUP) clc_count_word(words[at], index + 4 * at, table);
}

KERNEL clc_histogram(INPUT(in), OUTPUT(out), uint bins, RULE_PARAMETERS, ulong count, ulong span,
                     global clc_workspace *work) {
    local uint table[VALUES * COLUMNS], counts[LOCAL_BINS + 1];
    local uint ticket;
    for (uint i = ID; i < VALUES * COLUMNS; i += GROUP)
        table[i] = 0;
    for (uint bin = ID; bin <= bins; bin += GROUP)
        counts[bin] = 0;
    SYNC();

    global const uchar *bytes = OPEN(const uchar, in);
    const clc_index first = GROUP_ID * span;
    const uint length = (uint)(SPAN_END(count, span) - first);
    const uint head = min((uint)(0 - in_offset - first) % 4, length);
    const uint words = (length - head) / 4;
    in_offset += first + head;
    clc_count_words(OPEN(const uint, in), words, first + head, table);
    NO_VECTORS for (uint odd = ID; odd < length - 4 * words; odd += GROUP) {
        const clc_index index = first + odd + (odd < head ? 0 : 4 * words);
        clc_count_byte(bytes[index], index, table);
    }
    SYNC();

    NO_VECTORS for (uint i = ID; i < VALUES * PIXEL; i += GROUP) {
        const uint value = i / PIXEL, channel = i % PIXEL;
        uint sum = 0, copy = value % COPIES; // neighbours start in different banks
        EACH (turn, COPIES) {
            sum += table[value * COLUMNS + copy * PIXEL + channel];
            copy = (copy ? copy : COPIES) - 1; // as a remainder, Oclgrind 21 would get it wrong
        }
        if (sum)
            atomic_add(&counts[clc_bin((clc_input)value, channel, bins, RULE)], sum);
    }
    SYNC();
    clc_hand_in_counts(counts, bins, OPEN(ulong, out), work, &ticket);
}
