// The texture units. `at` has three coordinates in pixels, and a layer follows the last dimension.

#ifdef CL_TEXTURES
#ifdef __HIPCC_RTC__
typedef hipTextureObject_t cl_texture_object;
#else
typedef cudaTextureObject_t cl_texture_object;
#endif
template <class Texel, int D, int A>
CL_FUNCTION Texel cl_fetch_texel(cl_texture_object texture, const float *at, int layer) {
    if constexpr (D == 1 && A)
        return tex1DLayered<Texel>(texture, at[0], layer);
    else if constexpr (D == 1)
        return tex1D<Texel>(texture, at[0]);
    else if constexpr (A)
        return tex2DLayered<Texel>(texture, at[0], at[1], layer);
    else if constexpr (D == 2)
        return tex2D<Texel>(texture, at[0], at[1]);
    else
        return tex3D<Texel>(texture, at[0], at[1], at[2]);
}
template <class T> struct cl_texel { typedef uint4 type; };
template <> struct cl_texel<float> { typedef float4 type; };
// In the order of memory. Channels that the image lacks are undefined.
template <class T, int D, int A>
CL_FUNCTION cl_vector<T, 4> cl_fetch(ulong texture, const float *at, int layer) {
    const auto c =
        cl_fetch_texel<typename cl_texel<T>::type, D, A>(cl_texture_object(texture), at, layer);
    return {{T(c.x), T(c.y), T(c.z), T(c.w)}};
}
#ifndef __HIPCC_RTC__
// The same for a pixel inside a 2D image. An H200 fetches a third more so, but CUDA has no
// function.
template <class T> CL_FUNCTION cl_vector<T, 4> cl_fetch_pixel(ulong texture, int x, int y) {
    typename cl_texel<T>::type c;
    if constexpr (cl_limits<T>::is_integer)
        asm("tex.2d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
            : "=r"(c.x), "=r"(c.y), "=r"(c.z), "=r"(c.w)
            : "l"(texture), "r"(x), "r"(y));
    else
        asm("tex.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
            : "=f"(c.x), "=f"(c.y), "=f"(c.z), "=f"(c.w)
            : "l"(texture), "r"(x), "r"(y));
    return {{T(c.x), T(c.y), T(c.z), T(c.w)}};
}
#endif
#endif

#if defined(CL_TEXTURES) && defined(__HIPCC_RTC__)
// AMD's surfaces give and take a word for each channel, and a half as a float. ROCm 6's functions
// for layers address a mipmap's levels instead, so these call what lies below them.
typedef int cl_image_place2 __attribute__((ext_vector_type(2)));
typedef int cl_image_place4 __attribute__((ext_vector_type(4)));
typedef float cl_image_words __attribute__((ext_vector_type(4)));
typedef __attribute__((address_space(4))) uint *cl_image_descriptor;
template <int D, int A>
CL_FUNCTION cl_channels cl_surface_load(const cl_image<D, A> &image, const int *at) {
    const cl_image_descriptor surface = (cl_image_descriptor)image.surface;
    cl_image_words words;
    if constexpr (D == 1 && A)
        words = __ockl_image_load_1Da(surface, cl_image_place2{at[0], at[1]});
    else if constexpr (D == 1)
        words = __ockl_image_load_1D(surface, at[0]);
    else if constexpr (A)
        words = __ockl_image_load_2Da(surface, cl_image_place4{at[0], at[1], at[2], 0});
    else if constexpr (D == 2)
        words = __ockl_image_load_2D(surface, cl_image_place2{at[0], at[1]});
    else
        words = __ockl_image_load_3D(surface, cl_image_place4{at[0], at[1], at[2], 0});
    return image.type == CL_HALF
               ? cl_encode_color(cl_as<cl_vector<float, 4>>(words), CL_RGBA, CL_HALF)
               : cl_as<cl_channels>(words);
}
template <int D, int A>
CL_FUNCTION void cl_surface_store(const cl_image<D, A> &image, const int *at, cl_channels c) {
    const cl_image_descriptor surface = (cl_image_descriptor)image.surface;
    const cl_image_words words = image.type == CL_HALF
                                     ? cl_as<cl_image_words>(cl_decode_channels<float>(c, CL_HALF))
                                     : cl_as<cl_image_words>(c);
    if constexpr (D == 1 && A)
        __ockl_image_store_1Da(surface, cl_image_place2{at[0], at[1]}, words);
    else if constexpr (D == 1)
        __ockl_image_store_1D(surface, at[0], words);
    else if constexpr (A)
        __ockl_image_store_2Da(surface, cl_image_place4{at[0], at[1], at[2], 0}, words);
    else if constexpr (D == 2)
        __ockl_image_store_2D(surface, cl_image_place2{at[0], at[1]}, words);
    else
        __ockl_image_store_3D(surface, cl_image_place4{at[0], at[1], at[2], 0}, words);
}
#elif defined(CL_TEXTURES)
// NVIDIA's surfaces give and take a pixel's bytes, and count a row in bytes.
template <class Pixel, int D, int A>
CL_FUNCTION Pixel cl_surface_get(const cl_image<D, A> &image, const int *at) {
    const int x = at[0] * int(sizeof(Pixel));
    if constexpr (D == 1 && A)
        return surf1DLayeredread<Pixel>(image.surface, x, at[1], cudaBoundaryModeZero);
    else if constexpr (D == 1)
        return surf1Dread<Pixel>(image.surface, x, cudaBoundaryModeZero);
    else if constexpr (A)
        return surf2DLayeredread<Pixel>(image.surface, x, at[1], at[2], cudaBoundaryModeZero);
    else if constexpr (D == 2)
        return surf2Dread<Pixel>(image.surface, x, at[1], cudaBoundaryModeZero);
    else
        return surf3Dread<Pixel>(image.surface, x, at[1], at[2], cudaBoundaryModeZero);
}
template <class Pixel, int D, int A>
CL_FUNCTION void cl_surface_put(const cl_image<D, A> &image, const int *at, Pixel pixel) {
    const int x = at[0] * int(sizeof(Pixel));
    if constexpr (D == 1 && A)
        surf1DLayeredwrite(pixel, image.surface, x, at[1], cudaBoundaryModeZero);
    else if constexpr (D == 1)
        surf1Dwrite(pixel, image.surface, x, cudaBoundaryModeZero);
    else if constexpr (A)
        surf2DLayeredwrite(pixel, image.surface, x, at[1], at[2], cudaBoundaryModeZero);
    else if constexpr (D == 2)
        surf2Dwrite(pixel, image.surface, x, at[1], cudaBoundaryModeZero);
    else
        surf3Dwrite(pixel, image.surface, x, at[1], at[2], cudaBoundaryModeZero);
}
template <int D, int A>
CL_FUNCTION cl_channels cl_surface_load(const cl_image<D, A> &image, const int *at) {
    cl_channels words = {};
    if (image.pixel_bytes == 16) {
        const uint4 pixel = cl_surface_get<uint4>(image, at);
        words = {{pixel.x, pixel.y, pixel.z, pixel.w}};
    } else if (image.pixel_bytes == 8) {
        const uint2 pixel = cl_surface_get<uint2>(image, at);
        words = {{pixel.x, pixel.y}};
    } else {
        words.s[0] = image.pixel_bytes == 4   ? cl_surface_get<uint>(image, at)
                     : image.pixel_bytes == 2 ? cl_surface_get<ushort>(image, at)
                                              : cl_surface_get<uchar>(image, at);
    }
    return cl_unpack_pixel(words, cl_channel_bytes(image.order, image.pixel_bytes));
}
template <int D, int A>
CL_FUNCTION void cl_surface_store(const cl_image<D, A> &image, const int *at, cl_channels c) {
    const cl_channels words = cl_pack_pixel(c, cl_channel_bytes(image.order, image.pixel_bytes));
    if (image.pixel_bytes == 16)
        cl_surface_put(image, at, uint4{words.s[0], words.s[1], words.s[2], words.s[3]});
    else if (image.pixel_bytes == 8)
        cl_surface_put(image, at, uint2{words.s[0], words.s[1]});
    else if (image.pixel_bytes == 4)
        cl_surface_put(image, at, words.s[0]);
    else if (image.pixel_bytes == 2)
        cl_surface_put(image, at, ushort(words.s[0]));
    else
        cl_surface_put(image, at, uchar(words.s[0]));
}
#endif
