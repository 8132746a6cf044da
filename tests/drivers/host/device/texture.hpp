// Texture units, as CUDA's programming guide describes them: weights have 8 bits. An object of the
// wrong kind or shape stops the kernel, and a channel that the array lacks reads as rubbish.
#pragma once

#include "../../texture.h"
#include "half.hpp"
#include "vectors.hpp"

namespace executor {

struct texel {
    unsigned words[4];
};

inline const stand_in_view &view_of(unsigned long long handle, bool is_surface, int dimensions,
                                    bool is_layered) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the stand-in's handles are pointers
    const auto &view = *reinterpret_cast<const stand_in_view *>(handle);
    if (!view.array || bool(view.is_surface) != is_surface ||
        view.array->dimensions != dimensions || bool(view.array->is_layered) != is_layered)
        __builtin_trap();
    return view;
}

// Null outside the array.
inline unsigned char *pixel_at(const stand_in_array &array, long x, long y, long z) {
    const long *size = array.size;
    if (x < 0 || x >= size[0] || y < 0 || y >= size[1] || z < 0 || z >= size[2])
        return nullptr;
    return array.pixels + ((z * size[1] + y) * size[0] + x) * array.channels * array.channel_bytes;
}

inline unsigned read_channel(const stand_in_array &array, const unsigned char *stored,
                             bool scales) {
    const int unused = 32 - 8 * array.channel_bytes;
    unsigned word = 0;
    __builtin_memcpy(&word, stored, array.channel_bytes);
    if (array.format == FORMAT_HALF)
        return __builtin_bit_cast(unsigned, from_half(word));
    const bool is_signed = array.format & FORMAT_SIGNED;
    if (is_signed)
        word = int(word << unused) >> unused;
    if (!scales || !unused)
        return word;
    const float scaled = float(int(word)) / float(~0U >> (unused + is_signed));
    return __builtin_bit_cast(unsigned, scaled < -1 ? -1.0F : scaled);
}

inline texel read_texel(const stand_in_array &array, const unsigned char *pixel, bool scales) {
    texel result = {{0x4a5a5a5a, 0x4a5a5a5a, 0x4a5a5a5a, 0x4a5a5a5a}};
    for (long i = 0; i < array.channels; i++)
        result.words[i] = pixel ? read_channel(array, pixel + i * array.channel_bytes, scales) : 0;
    return result;
}

inline long address(long i, long size, int mode) {
    const long folded = (i % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case ADDRESS_WRAP: return folded % size;
    case ADDRESS_MIRROR: return folded < size ? folded : 2 * size - 1 - folded;
    case ADDRESS_CLAMP: return i < 0 ? 0 : i < size ? i : size - 1;
    default: return i;
    }
}

inline texel sample(const stand_in_view &view, float3 place, int layer) {
    const stand_in_array &array = *view.array;
    const float given[] = {place.x, place.y, place.z};
    long low[3] = {0, 0, address(layer, array.size[2], ADDRESS_CLAMP)};
    float weight[3] = {};
    for (int d = 0; d < array.dimensions; d++) {
        const float u = given[d] * (view.is_normalized ? float(array.size[d]) : 1);
        const float bounded = __builtin_fminf(__builtin_fmaxf(u, -1e9F), 1e9F);
        const long fixed = long(__builtin_floor(bounded * 256.0 + (view.is_linear ? -127.5 : 0)));
        low[d] = fixed >> 8;
        weight[d] = float(fixed & 255) / 256;
    }
    float sum[4] = {};
    for (int corner = 0; corner < 1 << array.dimensions; corner++) {
        long at[] = {low[0], low[1], low[2]};
        float share = 1;
        for (int d = 0; d < array.dimensions; d++) {
            at[d] = address(low[d] + (corner >> d & 1), array.size[d], view.addressing);
            share *= corner >> d & 1 ? weight[d] : 1 - weight[d];
        }
        const texel here =
            read_texel(array, pixel_at(array, at[0], at[1], at[2]), !view.keeps_integers);
        if (!view.is_linear)
            return here;
        for (int i = 0; i < 4; i++)
            sum[i] += share * __builtin_bit_cast(float, here.words[i]);
    }
    return __builtin_bit_cast(texel, sum);
}

template <class T, class = void> inline constexpr unsigned long channel_bytes = sizeof(T);
template <class T>
inline constexpr unsigned long channel_bytes<T, decltype(void(T::x))> = sizeof(T::x);

template <class T, class Handle>
T fetch(Handle texture, int dimensions, bool is_layered, float3 place, int layer = 0) {
    const texel all =
        sample(view_of((unsigned long long)texture, false, dimensions, is_layered), place, layer);
    T result;
    auto *bytes = reinterpret_cast<unsigned char *>(&result);
    for (unsigned long i = 0; i < sizeof result / channel_bytes<T>; i++)
        __builtin_memcpy(bytes + i * channel_bytes<T>, &all.words[i], channel_bytes<T>);
    return result;
}

namespace ptx {

// The hardware applies no addressing mode to whole coordinates.
template <class T>
void fetch_pixel(T &red, T &green, T &blue, T &alpha, unsigned long long texture, int x, int y) {
    const stand_in_view &view = view_of(texture, false, 2, false);
    const unsigned char *pixel = pixel_at(*view.array, x, y, 0);
    if (!pixel)
        __builtin_trap();
    const texel all = read_texel(*view.array, pixel, !view.keeps_integers);
    T *const channels[] = {&red, &green, &blue, &alpha};
    for (int i = 0; i < 4; i++)
        *channels[i] = __builtin_bit_cast(T, all.words[i]);
}
template <class... Operands> void tex_2d_v4_f32_s32(Operands &...operands) {
    fetch_pixel(operands...);
}
template <class... Operands> void tex_2d_v4_u32_s32(Operands &...operands) {
    fetch_pixel(operands...);
}

} // namespace ptx
} // namespace executor

template <class T, class Handle> T tex1D(Handle texture, float x) {
    return executor::fetch<T>(texture, 1, false, {x});
}
template <class T, class Handle> T tex2D(Handle texture, float x, float y) {
    return executor::fetch<T>(texture, 2, false, {x, y});
}
template <class T, class Handle> void tex2D(T *texel, Handle texture, float x, float y) {
    *texel = tex2D<T>(texture, x, y);
}
template <class T, class Handle> T tex3D(Handle texture, float x, float y, float z) {
    return executor::fetch<T>(texture, 3, false, {x, y, z});
}
template <class T, class Handle> T tex1DLayered(Handle texture, float x, int layer) {
    return executor::fetch<T>(texture, 1, true, {x}, layer);
}
template <class T, class Handle> T tex2DLayered(Handle texture, float x, float y, int layer) {
    return executor::fetch<T>(texture, 2, true, {x, y}, layer);
}

#ifdef __HIPCC_RTC__
#include "surface_amd.hpp"
#else
#include "surface_nvidia.hpp"
#endif
