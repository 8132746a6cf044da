// vload, vstore and their forms for halves.

// The lanes of one vload or vstore, with as much alignment as one instruction can use.
template <class T, int Lanes> struct cl_packet_size {
    static constexpr int bytes = sizeof(T) * Lanes, alignment = bytes < 16 ? bytes & -bytes : 16;
};
template <class T, int Lanes> struct alignas(cl_packet_size<T, Lanes>::alignment) cl_packet {
    T s[Lanes];
};
// Those functions need only a lane's alignment, but most arrays have a packet's, and then NVIDIA's
// GPUs move it at once. AMD's need no alignment for that. The test of the address space is settled
// by the compiler, which can then keep a private array in registers.
template <int Lanes, class T> CL_FUNCTION bool cl_holds_packets(const T *array) {
#ifdef __HIPCC_RTC__
    return false;
#else
    return Lanes != 1 && Lanes != 3 && __isGlobal(array) &&
           ulong(array) % alignof(cl_packet<T, Lanes>) == 0;
#endif
}

template <int Lanes, int Stride, class T>
CL_FUNCTION cl_packet<T, Lanes> cl_load_packet(ulong offset, const T *from) {
    if (cl_holds_packets<Lanes>(from))
        return ((const cl_packet<T, Lanes> *)from)[offset];
    cl_packet<T, Lanes> packet;
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        packet.s[i] = from[offset * Stride + i];
    return packet;
}

template <int Stride, class T, int Lanes>
CL_FUNCTION void cl_store_packet(cl_packet<T, Lanes> packet, ulong offset, T *to) {
    if (cl_holds_packets<Lanes>(to)) {
        ((cl_packet<T, Lanes> *)to)[offset] = packet;
        return;
    }
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        to[offset * Stride + i] = packet.s[i];
}

template <class V, int Lanes, int Stride, class T>
CL_FUNCTION V cl_load_lanes(ulong offset, T *from) {
    const auto packet = cl_load_packet<Lanes, Stride>(offset, from);
    V result = {};
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        result.s[i] = packet.s[i];
    return result;
}

template <class V, int Lanes, int Stride, class T>
CL_FUNCTION void cl_store_lanes(V data, ulong offset, T *to) {
    cl_packet<T, Lanes> packet;
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        packet.s[i] = data.s[i];
    cl_store_packet<Stride>(packet, offset, to);
}

template <class V, int Lanes, int Stride, class H>
CL_FUNCTION V cl_load_halves(ulong offset, H *from) {
    const auto packet = cl_load_packet<Lanes, Stride>(offset, (const ushort *)from);
    V result = {};
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        cl_lane(result, i) = cl_from_half(packet.s[i]);
    return result;
}

template <class V, int Lanes, int Stride, cl_rounding Mode, class H>
CL_FUNCTION void cl_store_halves(V data, ulong offset, H *to) {
    cl_packet<ushort, Lanes> packet;
#pragma unroll
    for (int i = 0; i < Lanes; i++)
        packet.s[i] = cl_to_half<Mode>(cl_lane(data, i));
    cl_store_packet<Stride>(packet, offset, (ushort *)to);
}
