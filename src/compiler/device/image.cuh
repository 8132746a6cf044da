// The image functions. An image with textures is sampled by the texture units, and any other in
// software, by the formulas of OpenCL's specification.
//
// The format and the layout are known only at run time. Each access has the commonest cases in
// line, and calls a function for the rest: with all of them in line, darktable's kernels took over
// twice as long to build. Those functions take numbers and no struct, which would go through
// memory. With __CLCUDA_ONLY_TEXTURES__ no read needs one; see core/narrow.h.

template <int D, int A> CL_FUNCTION int cl_get_image_width(cl_image<D, A> image) {
    return image.size[0];
}

template <int D, int A> CL_FUNCTION int cl_get_image_height(cl_image<D, A> image) {
    return image.size[1];
}

CL_FUNCTION int cl_get_image_depth(cl_image<3> image) {
    return image.size[2];
}

template <int D> CL_FUNCTION ulong cl_get_image_array_size(cl_image<D, 1> image) {
    return uint(image.size[D]);
}

template <int D, int A> CL_FUNCTION int cl_get_image_channel_order(cl_image<D, A> image) {
    return image.order;
}

template <int D, int A> CL_FUNCTION int cl_get_image_channel_data_type(cl_image<D, A> image) {
    return image.type;
}

template <int A> CL_FUNCTION cl_vector<int, 2> cl_get_image_dim(cl_image<2, A> image) {
    return {{image.size[0], image.size[1]}};
}
CL_FUNCTION cl_vector<int, 4> cl_get_image_dim(cl_image<3> image) {
    return {{image.size[0], image.size[1], image.size[2], 0}};
}

// ---- Single pixels ----

template <int D, int A> CL_FUNCTION bool cl_is_inside(const cl_image<D, A> &image, const int *at) {
    bool is_inside = true;
#pragma unroll
    for (int d = 0; d < D + A; d++)
        is_inside &= uint(at[d]) < uint(image.size[d]);
    return is_inside;
}
template <int D, int A>
CL_FUNCTION ulong cl_pixel_index(const cl_image<D, A> &image, const int *at) {
    ulong index = 0;
#pragma unroll
    for (int d = D + A - 1; d >= 0; d--)
        index = index * uint(image.size[d]) + uint(at[d]);
    return index;
}
template <int D, int A>
CL_FUNCTION char *cl_pixel_address(const cl_image<D, A> &image, const int *at) {
    return image.memory + cl_pixel_index(image, at) * uint(image.pixel_bytes);
}

template <class T>
CL_OUT_OF_LINE cl_vector<T, 4> cl_load_any_format(const char *pixel, int order, int type,
                                                  int bytes) {
    return cl_arrange_color(cl_decode_channels<T>(cl_load_channels(pixel, order, bytes), type),
                            order);
}
// Of an image in plain memory.
template <class T, int D, int A>
CL_FUNCTION cl_vector<T, 4> cl_load_pixel(const cl_image<D, A> &image, const int *at) {
    const ulong index = cl_pixel_index(image, at);
    if constexpr (!cl_limits<T>::is_integer) {
        if (cl_has_format(image, CL_RGBA, CL_FLOAT))
            return ((const cl_vector<float, 4> *)image.memory)[index];
        if (cl_has_format(image, CL_R, CL_FLOAT))
            return {{((const float *)image.memory)[index], 0, 0, 1}};
    }
    return cl_load_any_format<T>(cl_pixel_address(image, at), image.order, image.type,
                                 image.pixel_bytes);
}

template <class T>
CL_OUT_OF_LINE void cl_store_any_format(char *pixel, int order, int type, int bytes, T red, T green,
                                        T blue, T alpha) {
    const cl_vector<T, 4> color = {{red, green, blue, alpha}};
    cl_store_channels(pixel, order, bytes, cl_encode_color(color, order, type));
}
template <int D, int A, class T>
CL_FUNCTION void cl_store_pixel(const cl_image<D, A> &image, const int *at, cl_vector<T, 4> c) {
    const ulong index = cl_pixel_index(image, at);
    if (!cl_limits<T>::is_integer && cl_has_format(image, CL_RGBA, CL_FLOAT))
        ((cl_vector<T, 4> *)image.memory)[index] = c;
    else if (!cl_limits<T>::is_integer && cl_has_format(image, CL_R, CL_FLOAT))
        ((T *)image.memory)[index] = c.s[0];
    else
        cl_store_any_format(cl_pixel_address(image, at), image.order, image.type, image.pixel_bytes,
                            c.s[0], c.s[1], c.s[2], c.s[3]);
}

// ---- Sampling in software ----

// A coordinate in pixels.
CL_FUNCTION float cl_unfold(float s, int size, uint sampler) {
    if (sampler & CL_REPEAT)
        s -= cl_floor(s);
    else if (sampler & CL_MIRRORED)
        s = cl_fabs(s - 2 * cl_rint(0.5f * s));
    return sampler & CL_NORMALIZED ? s * size : s;
}
CL_FUNCTION int cl_address(int i, int size, uint sampler) {
    if (sampler & CL_REPEAT)
        return i < 0 ? i + size : i >= size ? i - size : i;
    return sampler & CL_CLAMP ? i : cl_clamp(i, 0, size - 1);
}
CL_FUNCTION int cl_whole_coordinate(float u) {
    return int(cl_clamp(u, -2.0f, 0x1p30f));
}
template <int D, int A, class C>
CL_FUNCTION int cl_layer_of(const cl_image<D, A> &image, const C *place) {
    if constexpr (!A)
        return 0;
    else if constexpr (cl_limits<C>::is_integer)
        return cl_clamp(place[D], 0, image.size[D] - 1);
    else
        return cl_clamp(cl_whole_coordinate(cl_rint(place[D])), 0, image.size[D] - 1);
}
template <class T, class C> CL_FUNCTION bool cl_blends(uint sampler) {
    return !cl_limits<T>::is_integer && !cl_limits<C>::is_integer && (sampler & CL_LINEAR);
}

// `load` gives the color of a pixel inside the image.
template <class T, int D, int A, class C, class Load>
CL_FUNCTION cl_vector<T, 4> cl_sample(const cl_image<D, A> &image, uint sampler, const C *place,
                                      Load load) {
    const bool blends = cl_blends<T, C>(sampler);
    int low[D], at[D + 1];
    float weight[D];
#pragma unroll
    for (int d = 0; d < D; d++) {
        const float u = cl_unfold(place[d], image.size[d], sampler) - (blends ? 0.5f : 0);
        low[d] = cl_limits<C>::is_integer ? int(place[d]) : cl_whole_coordinate(cl_floor(u));
        weight[d] = u - cl_floor(u);
        at[d] = cl_address(low[d], image.size[d], sampler);
    }
    at[D] = cl_layer_of(image, place);
    const auto color_here = [&]() -> cl_vector<T, 4> {
        const int order = image.order; // the border is opaque where there is no alpha
        if ((sampler & (CL_CLAMP | CL_REPEAT)) && !cl_is_inside(image, at))
            return {{0, 0, 0, T(order == CL_R || order == CL_RG || order == CL_LUMINANCE)}};
        return load(at);
    };
    if (!blends)
        return color_here();
    // All the loads are under way before the first is needed.
    cl_vector<T, 4> corners[1 << D], sum = {};
#pragma unroll
    for (int corner = 0; corner < 1 << D; corner++) {
#pragma unroll
        for (int d = 0; d < D; d++)
            at[d] = cl_address(low[d] + (corner >> d & 1), image.size[d], sampler);
        corners[corner] = color_here();
    }
#pragma unroll
    for (int corner = 0; corner < 1 << D; corner++) {
        float share = 1;
#pragma unroll
        for (int d = 0; d < D; d++)
            share *= corner >> d & 1 ? weight[d] : 1 - weight[d];
#pragma unroll
        for (int i = 0; i < 4; i++)
            sum.s[i] += share * corners[corner].s[i];
    }
    return sum;
}

// ---- Choosing between the texture units and software ----

#ifdef CL_TEXTURES
// Five textures serve every sampler, since coordinates are scaled and mirrored here.
template <class T, class C, class Image>
CL_FUNCTION ulong cl_texture_for(Image image, uint sampler) {
    const ulong nearest = sampler & CL_CLAMP ? +image.nearest_with_border : +image.nearest;
    const ulong linear = sampler & CL_CLAMP ? +image.linear_with_border : +image.linear;
    return !cl_blends<T, C>(sampler) ? nearest
           : sampler & CL_REPEAT     ? +image.linear_repeating
                                     : linear;
}
template <class T, int D, int A, class C>
CL_FUNCTION cl_vector<T, 4> cl_sample_texture(const cl_image<D, A> &image, ulong texture,
                                              uint sampler, const C *place) {
#ifndef __HIPCC_RTC__
    if constexpr (cl_limits<C>::is_integer && D == 2 && !A)
        if (!(sampler & (CL_CLAMP | CL_REPEAT)))
            return cl_fetch_pixel<T>(texture, cl_address(place[0], image.size[0], 0),
                                     cl_address(place[1], image.size[1], 0));
#endif
    float at[3] = {};
#pragma unroll
    for (int d = 0; d < D; d++) {
        const int size = image.size[d];
        const float u = cl_unfold(place[d], size, sampler);
        const float whole = cl_limits<C>::is_integer ? float(place[d]) : cl_floor(u);
        if (cl_blends<T, C>(sampler))
            at[d] = sampler & CL_REPEAT ? place[d] : u;
        else if (sampler & CL_REPEAT)
            at[d] = cl_address(cl_whole_coordinate(whole), size, sampler) + 0.5f;
        else // the middle of the pixel, however the hardware rounds
            at[d] = whole + 0.5f;
    }
    return cl_fetch<T, D, A>(texture, at, cl_layer_of(image, place));
}

template <class Image> CL_FUNCTION bool cl_is_in_plain_memory(const Image &image) {
#ifdef __CLCUDA_ONLY_TEXTURES__
    return false;
#else
    return image.memory;
#endif
}

// An image's format in one word, with whether its pixels are behind a surface.
template <class Image> CL_FUNCTION uint cl_brief_format(const Image &image) {
    return (image.order - CL_R) | (image.type - CL_SNORM8) << 8 | image.pixel_bytes << 16 |
           !cl_is_in_plain_memory(image) << 24;
}
template <class Image> CL_FUNCTION ulong cl_pixels_of(const Image &image) {
    return ulong(image.memory) | image.surface;
}
template <int D, int A>
CL_FUNCTION cl_image<D, A> cl_image_from(ulong pixels, uint format, int width, int height,
                                         int depth) {
    return {(char *)pixels,           {width, height, depth},
            CL_R + int(format & 255), CL_SNORM8 + int(format >> 8 & 255),
            int(format >> 16 & 255),  pixels};
}
CL_FUNCTION bool cl_is_behind_surface(uint format) {
#ifdef __CLCUDA_ONLY_TEXTURES__
    return true;
#else
    return format >> 24;
#endif
}

template <class T, int D, int A>
CL_OUT_OF_LINE cl_vector<T, 4> cl_load_from_surface(ulong surface, uint format, int x, int y,
                                                    int z) {
    const cl_image<D, A> image = cl_image_from<D, A>(surface, format, 0, 0, 0);
    const int at[] = {x, y, z};
    return cl_arrange_color(cl_decode_channels<T>(cl_surface_load(image, at), image.type),
                            image.order);
}
// `pixels` is the texture, if `is_texture`.
template <class T, int D, int A, class C>
CL_OUT_OF_LINE cl_vector<T, 4> cl_read_any_image(ulong pixels, bool is_texture, uint format,
                                                 int width, int height, int depth, uint sampler,
                                                 C x, C y, C z) {
    const cl_image<D, A> image = cl_image_from<D, A>(pixels, format, width, height, depth);
    const C place[] = {x, y, z};
    if (is_texture)
        return cl_arrange_color(cl_sample_texture<T>(image, pixels, sampler, place), image.order);
    return cl_sample<T>(image, sampler, place, [&](const int *at) {
        return cl_is_behind_surface(format)
                   ? cl_load_from_surface<T, D, A>(pixels, format, at[0], D + A > 1 ? at[1] : 0,
                                                   D + A > 2 ? at[2] : 0)
                   : cl_load_pixel<T>(image, at);
    });
}
template <class T, int D, int A, class C>
CL_FUNCTION cl_vector<T, 4> cl_read_color(const cl_image<D, A> &image, uint sampler,
                                          const C *place) {
    const ulong texture = cl_texture_for<T, C>(image, sampler);
    const int order = image.order;
#ifndef __CLCUDA_ONLY_TEXTURES__
    if (!__builtin_expect((texture != 0) & (order <= CL_RGBA) & (order != CL_A), 1))
        return cl_read_any_image<T, D, A>(texture ? texture : cl_pixels_of(image), texture != 0,
                                          cl_brief_format(image), image.size[0], image.size[1],
                                          image.size[2], sampler, place[0], place[1], place[2]);
#endif
    // No channel moves in these orders, so the hardware is asked only for those that are used.
    const cl_vector<T, 4> c = cl_sample_texture<T>(image, texture, sampler, place);
    return {{c.s[0], order == CL_R ? 0 : c.s[1], order == CL_RGBA ? c.s[2] : 0,
             order == CL_RGBA ? c.s[3] : 1}};
}

template <int D, int A, class T>
CL_OUT_OF_LINE void cl_write_any_image(ulong pixels, uint format, int width, int height, int x,
                                       int y, int z, T red, T green, T blue, T alpha) {
    const cl_image<D, A> image = cl_image_from<D, A>(pixels, format, width, height, 0);
    const int at[] = {x, y, z};
    const cl_channels c =
        cl_encode_color(cl_vector<T, 4>{{red, green, blue, alpha}}, image.order, image.type);
    if (cl_is_behind_surface(format))
        cl_surface_store(image, at, c);
    else
        cl_store_channels(cl_pixel_address(image, at), image.order, image.pixel_bytes, c);
}
template <int Order, int Type, int Bytes, int D, int A, class T>
CL_FUNCTION bool cl_write_if_format(const cl_image<D, A> &image, const int *at, cl_vector<T, 4> c) {
    if (cl_limits<T>::is_integer || cl_is_in_plain_memory(image) ||
        !cl_has_format(image, Order, Type))
        return false;
    cl_surface_store(cl_image<D, A>{nullptr, {}, Order, Type, Bytes, image.surface}, at,
                     cl_encode_color(c, Order, Type));
    return true;
}
template <int D, int A, class T>
CL_FUNCTION void cl_write_color(const cl_image<D, A> &image, const int *at, cl_vector<T, 4> c) {
    if (!cl_write_if_format<CL_RGBA, CL_FLOAT, 16>(image, at, c) &&
        !cl_write_if_format<CL_R, CL_FLOAT, 4>(image, at, c) &&
        !cl_write_if_format<CL_RGBA, CL_UNORM8, 4>(image, at, c))
        cl_write_any_image<D, A>(cl_pixels_of(image), cl_brief_format(image), image.size[0],
                                 image.size[1], at[0], at[1], at[2], c.s[0], c.s[1], c.s[2],
                                 c.s[3]);
}
#else
template <class T, int D, int A, class C>
CL_FUNCTION cl_vector<T, 4> cl_read_color(const cl_image<D, A> &image, uint sampler,
                                          const C *place) {
    return cl_sample<T>(image, sampler, place,
                        [&](const int *at) { return cl_load_pixel<T>(image, at); });
}
template <int D, int A, class T>
CL_FUNCTION void cl_write_color(const cl_image<D, A> &image, const int *at, cl_vector<T, 4> c) {
    cl_store_pixel(image, at, c);
}
#endif

// ---- The builtins ----

// Four coordinates, of type int or float.
template <class C, int N> CL_FUNCTION cl_vector<C, 4> cl_coordinates(cl_vector<C, N> place) {
    return {{place.s[0], place.s[1], N > 2 ? place.s[N / 2] : 0}};
}
template <class C> CL_FUNCTION cl_vector<int, 4> cl_coordinates(C x) {
    return {{int(x)}};
}
CL_FUNCTION cl_vector<float, 4> cl_coordinates(float x) {
    return {{x}};
}

template <class T, class Image, class V>
CL_FUNCTION cl_vector<T, 4> cl_read_image(const Image &image, uint sampler, V place) {
    const auto at = cl_coordinates(place);
    return cl_read_color<T>(image, sampler, at.s);
}
template <class T, class Image, class V>
CL_FUNCTION cl_vector<T, 4> cl_read_image(const Image &image, V place) {
    return cl_read_image<T>(image, 0, place);
}

template <class Image, class V, class T>
CL_FUNCTION void cl_write_image(Image image, V place, cl_vector<T, 4> color) {
    const cl_vector<int, 4> at = cl_coordinates(place);
    if (cl_is_inside(image, at.s))
        cl_write_color(image, at.s, color);
}

template <class... Arguments> CL_FUNCTION auto cl_read_imagef(Arguments... arguments) {
    return cl_read_image<float>(arguments...);
}

template <class... Arguments> CL_FUNCTION auto cl_read_imagei(Arguments... arguments) {
    return cl_read_image<int>(arguments...);
}

template <class... Arguments> CL_FUNCTION auto cl_read_imageui(Arguments... arguments) {
    return cl_read_image<uint>(arguments...);
}

template <class... Arguments> CL_FUNCTION auto cl_read_imageh(Arguments... arguments) {
    return cl_fp16_converted<half>(cl_read_imagef(arguments...));
}

template <class Image, class V>
CL_FUNCTION void cl_write_imageh(Image image, V place, cl_vector<half, 4> color) {
    cl_write_image(image, place, cl_fp16_converted<float>(color));
}
