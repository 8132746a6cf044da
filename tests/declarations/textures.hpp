// What stream/texture_calls.h says of both vendors, given the one in hand's names for it.
#ifndef TEXTURES_HPP
#define TEXTURES_HPP

#include "abi.hpp"
#include "stream/texture_calls.h"

#define TEXTURE(field, name) CHECK_CALL(clc_texture_calls, field, name)

#define CHECK_TEXTURE_STRUCTS(shape, resource, mode)                                               \
    CHECK_VALUE(sizeof(shape), sizeof(clc_array_shape))                                            \
    CHECK_PLACE(shape, Height, clc_array_shape, height)                                            \
    CHECK_PLACE(shape, Depth, clc_array_shape, depth)                                              \
    CHECK_PLACE(shape, Format, clc_array_shape, format)                                            \
    CHECK_PLACE(shape, NumChannels, clc_array_shape, channels)                                     \
    CHECK_PLACE(shape, Flags, clc_array_shape, flags)                                              \
    CHECK_VALUE(sizeof(resource), sizeof(clc_array_resource))                                      \
    CHECK_PLACE(resource, res.array.hArray, clc_array_resource, array)                             \
    CHECK_VALUE(sizeof(mode), sizeof(clc_texture_mode))                                            \
    CHECK_PLACE(mode, filterMode, clc_texture_mode, filter)                                        \
    CHECK_PLACE(mode, flags, clc_texture_mode, flags)

#define CHECK_TEXTURE_VALUES(prefix)                                                               \
    CHECK_VALUE(prefix##_AD_FORMAT_UNSIGNED_INT8, CLC_ARRAY_UINT8)                                 \
    CHECK_VALUE(prefix##_AD_FORMAT_UNSIGNED_INT16, CLC_ARRAY_UINT16)                               \
    CHECK_VALUE(prefix##_AD_FORMAT_UNSIGNED_INT32, CLC_ARRAY_UINT32)                               \
    CHECK_VALUE(prefix##_AD_FORMAT_SIGNED_INT8, CLC_ARRAY_INT8)                                    \
    CHECK_VALUE(prefix##_AD_FORMAT_SIGNED_INT16, CLC_ARRAY_INT16)                                  \
    CHECK_VALUE(prefix##_AD_FORMAT_SIGNED_INT32, CLC_ARRAY_INT32)                                  \
    CHECK_VALUE(prefix##_AD_FORMAT_HALF, CLC_ARRAY_HALF)                                           \
    CHECK_VALUE(prefix##_AD_FORMAT_FLOAT, CLC_ARRAY_FLOAT)                                         \
    CHECK_VALUE(prefix##_RESOURCE_TYPE_ARRAY, CLC_RESOURCE_ARRAY)                                  \
    CHECK_VALUE(prefix##_TR_ADDRESS_MODE_WRAP, CLC_ADDRESS_WRAP)                                   \
    CHECK_VALUE(prefix##_TR_ADDRESS_MODE_CLAMP, CLC_ADDRESS_CLAMP)                                 \
    CHECK_VALUE(prefix##_TR_ADDRESS_MODE_MIRROR, CLC_ADDRESS_MIRROR)                               \
    CHECK_VALUE(prefix##_TR_ADDRESS_MODE_BORDER, CLC_ADDRESS_BORDER)                               \
    CHECK_VALUE(prefix##_TR_FILTER_MODE_POINT, CLC_FILTER_POINT)                                   \
    CHECK_VALUE(prefix##_TR_FILTER_MODE_LINEAR, CLC_FILTER_LINEAR)                                 \
    CHECK_VALUE(prefix##_TRSF_READ_AS_INTEGER, CLC_TEXTURE_KEEPS_INTEGERS)                         \
    CHECK_VALUE(prefix##_TRSF_NORMALIZED_COORDINATES, CLC_TEXTURE_NORMALIZED)

#endif
