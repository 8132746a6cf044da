// Each kernel visits every element, and leaves each work-item's sum of what it found.

ulong mixed(ulong x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;
    x = (x ^ x >> 27) * 0x94d049bb133111ebUL;
    return x ^ x >> 31;
}

#define VISITOR(name, found)                                                                       \
    kernel void name(global uint *data, ulong count, global ulong *sums) {                         \
        ulong sum = 0;                                                                             \
        for (ulong i = get_global_id(0); i < count; i += get_global_size(0))                       \
            sum += found;                                                                          \
        sums[get_global_id(0)] = sum;                                                              \
    }

VISITOR(fill, (data[i] = (uint)mixed(i)))
VISITOR(wrong_sums, (data[i] != (i ? data[i - 1] + (uint)mixed(i - 1) : 0)))
VISITOR(descents, (i && data[i] < data[i - 1]))
VISITOR(fingerprint, mixed(data[i] + 1UL))
