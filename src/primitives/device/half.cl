// A half is kept as its bits and computed with as a float, which needs no extension of a device.
#pragma once

__CLCUDA_INLINE__ float clc_widen(ushort clc_bits) {
    return vload_half(0, (const half *)&clc_bits);
}

__CLCUDA_INLINE__ ushort clc_narrow(float clc_real) {
    ushort clc_bits;
    vstore_half_rte(clc_real, 0, (half *)&clc_bits);
    return clc_bits;
}
