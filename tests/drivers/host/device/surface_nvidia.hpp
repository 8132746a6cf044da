// NVIDIA's surfaces, which move a pixel's bytes. Part of texture.hpp.
#pragma once

#include "texture.hpp"

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeTrap = 2 };

namespace executor {

// Null outside the array, where the mode allows that.
template <class T>
T *surface_pixel(cudaSurfaceObject_t surface, int dimensions, bool is_layered, int3 at, int mode) {
    const stand_in_array &array = *view_of(surface, true, dimensions, is_layered).array;
    unsigned char *pixel = pixel_at(array, at.x < 0 ? -1 : at.x / int(sizeof(T)), at.y, at.z);
    if (array.channels * array.channel_bytes != int(sizeof(T)) || at.x % int(sizeof(T)) ||
        (!pixel && mode == cudaBoundaryModeTrap))
        __builtin_trap();
    return reinterpret_cast<T *>(pixel);
}

} // namespace executor

#define EXECUTOR_SURFACE(name, dimensions, is_layered, y_is, z_is, ...)                            \
    template <class T>                                                                             \
    T surf##name##read(cudaSurfaceObject_t surface, __VA_ARGS__,                                   \
                       int mode = cudaBoundaryModeTrap) {                                          \
        const auto *pixel =                                                                        \
            executor::surface_pixel<T>(surface, dimensions, is_layered, {x, y_is, z_is}, mode);    \
        return pixel ? *pixel : T{};                                                               \
    }                                                                                              \
    template <class T>                                                                             \
    void surf##name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__,                      \
                           int mode = cudaBoundaryModeTrap) {                                      \
        if (auto *pixel = executor::surface_pixel<T>(surface, dimensions, is_layered,              \
                                                     {x, y_is, z_is}, mode))                       \
            *pixel = value;                                                                        \
    }
EXECUTOR_SURFACE(1D, 1, false, 0, 0, int x)
EXECUTOR_SURFACE(2D, 2, false, y, 0, int x, int y)
EXECUTOR_SURFACE(3D, 3, false, y, z, int x, int y, int z)
EXECUTOR_SURFACE(1DLayered, 1, true, 0, layer, int x, int layer)
EXECUTOR_SURFACE(2DLayered, 2, true, y, layer, int x, int y, int layer)
