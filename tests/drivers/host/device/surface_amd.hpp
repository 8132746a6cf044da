// AMD's surfaces, which move a word for each channel, and a half as a float. Part of texture.hpp.
#pragma once

#include "texture.hpp"

using hipTextureObject_t = struct __hip_texture *;

namespace executor {

using image_words = float __attribute__((ext_vector_type(4)));
using image_descriptor = __attribute__((address_space(4))) unsigned *;

inline image_words load_image(image_descriptor image, int dimensions, bool is_layered, int3 at) {
    const stand_in_array &array =
        *view_of((unsigned long long)image, true, dimensions, is_layered).array;
    return __builtin_bit_cast(image_words,
                              read_texel(array, pixel_at(array, at.x, at.y, at.z), false));
}

// The hardware clamps an integer to its channel.
inline unsigned narrowed(const stand_in_array &array, unsigned word) {
    if (array.format == FORMAT_HALF)
        return to_half(__builtin_bit_cast(float, word));
    const bool is_signed = array.format & FORMAT_SIGNED;
    const long top = ~0U >> (32 - 8 * array.channel_bytes + is_signed);
    const long number = is_signed ? long(int(word)) : long(word);
    return number > top ? top : number < -top - 1 ? -top - 1 : number;
}

inline void store_image(image_descriptor image, int dimensions, bool is_layered, int3 at,
                        image_words words) {
    const stand_in_array &array =
        *view_of((unsigned long long)image, true, dimensions, is_layered).array;
    unsigned char *pixel = pixel_at(array, at.x, at.y, at.z);
    for (long i = 0; pixel && i < array.channels; i++) {
        const unsigned word = narrowed(array, __builtin_bit_cast(texel, words).words[i]);
        __builtin_memcpy(pixel + i * array.channel_bytes, &word, array.channel_bytes);
    }
}

} // namespace executor

#define EXECUTOR_IMAGE(name, dimensions, is_layered, ...)                                          \
    template <class Place>                                                                         \
    auto __ockl_image_load_##name(executor::image_descriptor image, Place at) {                    \
        return executor::load_image(image, dimensions, is_layered, {__VA_ARGS__});                 \
    }                                                                                              \
    template <class Place>                                                                         \
    void __ockl_image_store_##name(executor::image_descriptor image, Place at,                     \
                                   executor::image_words words) {                                  \
        executor::store_image(image, dimensions, is_layered, {__VA_ARGS__}, words);                \
    }
EXECUTOR_IMAGE(1D, 1, false, at)
EXECUTOR_IMAGE(2D, 2, false, at.x, at.y)
EXECUTOR_IMAGE(3D, 3, false, at.x, at.y, at.z)
EXECUTOR_IMAGE(1Da, 1, true, at.x, 0, at.y)
EXECUTOR_IMAGE(2Da, 2, true, at.x, at.y, at.z)
