// The stand-ins for CUDA and HIP know this kernel, and do the same on the host.
kernel void mix_in(global uchar *to, global const uchar *from, uint count, uint salt) {
    const size_t i = get_global_id(0);
    if (i < count)
        to[i] = (uchar)(to[i] * 3 + from[i] + salt);
}
