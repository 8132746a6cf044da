// Images, sampled in software from plain memory by the formulas of OpenCL's specification. That
// gives every format and sampler on every GPU, those with no texture units included.
//
// A format is known only at run time. Each access has the commonest ones in line, and calls a
// function for the rest: with all of them in line, darktable's kernels took over twice as long to
// build.

template <int Dimensions> struct cl_image { // as in parameters.h
    char *memory;
    int size[3];
    int order, type, pixel_bytes;
};
enum { CL_R = 0x10b0, CL_A, CL_RG, CL_RGBA = 0x10b5, CL_BGRA, CL_INTENSITY = 0x10b8, CL_LUMINANCE };
enum { CL_SNORM8 = 0x10d0, CL_SNORM16, CL_UNORM8, CL_UNORM16 };
enum { CL_INT8 = 0x10d7, CL_INT16, CL_INT32, CL_UINT8, CL_UINT16, CL_UINT32, CL_HALF, CL_FLOAT };
enum { CL_NORMALIZED = 1, CL_CLAMP = 4, CL_REPEAT = 8, CL_MIRRORED = 16, CL_LINEAR = 32 };

template <int D> CL_FUNCTION int cl_get_image_width(cl_image<D> image) {
    return image.size[0];
}

template <int D> CL_FUNCTION int cl_get_image_height(cl_image<D> image) {
    return image.size[1];
}

CL_FUNCTION int cl_get_image_depth(cl_image<3> image) {
    return image.size[2];
}

template <int D> CL_FUNCTION int cl_get_image_channel_order(cl_image<D> image) {
    return image.order;
}

template <int D> CL_FUNCTION int cl_get_image_channel_data_type(cl_image<D> image) {
    return image.type;
}

CL_FUNCTION cl_vector<int, 2> cl_get_image_dim(cl_image<2> image) {
    return {{image.size[0], image.size[1]}};
}
CL_FUNCTION cl_vector<int, 4> cl_get_image_dim(cl_image<3> image) {
    return {{image.size[0], image.size[1], image.size[2], 0}};
}

template <int D> CL_FUNCTION bool cl_is_inside(const cl_image<D> &image, const int *at) {
    bool is_inside = true;
#pragma unroll
    for (int d = 0; d < D; d++)
        is_inside &= uint(at[d]) < uint(image.size[d]);
    return is_inside;
}
template <int D> CL_FUNCTION ulong cl_pixel_index(const cl_image<D> &image, const int *at) {
    ulong index = 0;
#pragma unroll
    for (int d = D - 1; d >= 0; d--)
        index = index * uint(image.size[d]) + uint(at[d]);
    return index;
}
template <int D> CL_FUNCTION bool cl_has_format(const cl_image<D> &image, int order, int type) {
    return (image.order << 16 | image.type) == (order << 16 | type);
}

template <class Stored, class T, class Decode>
CL_FUNCTION cl_vector<T, 4> cl_load_channels(const char *pixel, int order, Decode decode) {
    const bool swap = sizeof(Stored) == 1 && order == CL_BGRA; // which only bytes can have
    if (order == CL_RGBA || swap) {
        const cl_vector<Stored, 4> c = *(const cl_vector<Stored, 4> *)pixel;
        return {{decode(swap ? c.s[2] : c.s[0]), decode(c.s[1]), decode(swap ? c.s[0] : c.s[2]),
                 decode(c.s[3])}};
    }
    const T first = decode(*(const Stored *)pixel), grey = order >= CL_INTENSITY ? first : 0;
    return {{order == CL_A ? 0 : first, order == CL_RG ? decode(((const Stored *)pixel)[1]) : grey,
             grey, order == CL_A || order == CL_INTENSITY ? first : 1}};
}
// A type that does not suit T is undefined, and reads as zeros.
template <class T>
CL_OUT_OF_LINE cl_vector<T, 4> cl_load_any_format(const char *p, int order, int type) {
    const auto keep = [](auto c) { return T(c); };
    if constexpr (cl_limits<T>::is_integer) {
        switch (type) {
        case CL_INT8: return cl_load_channels<schar, T>(p, order, keep);
        case CL_UINT8: return cl_load_channels<uchar, T>(p, order, keep);
        case CL_INT16: return cl_load_channels<short, T>(p, order, keep);
        case CL_UINT16: return cl_load_channels<ushort, T>(p, order, keep);
        case CL_INT32:
        case CL_UINT32: return cl_load_channels<T, T>(p, order, keep);
        }
    } else {
        switch (type) {
        case CL_FLOAT: return cl_load_channels<float, T>(p, order, keep);
        case CL_HALF:
            return cl_load_channels<ushort, T>(p, order, [](ushort c) { return cl_from_half(c); });
        case CL_UNORM8:
            return cl_load_channels<uchar, T>(p, order, [](float c) { return c * (1 / 255.0f); });
        case CL_UNORM16:
            return cl_load_channels<ushort, T>(p, order,
                                               [](float c) { return c * (1 / 65535.0f); });
        case CL_SNORM8:
            return cl_load_channels<schar, T>(
                p, order, [](float c) { return cl_max(c * (1 / 127.0f), -1.0f); });
        case CL_SNORM16:
            return cl_load_channels<short, T>(
                p, order, [](float c) { return cl_max(c * (1 / 32767.0f), -1.0f); });
        }
    }
    return {};
}
template <class T, int D>
CL_FUNCTION cl_vector<T, 4> cl_load_pixel(const cl_image<D> &image, const int *at, bool may_leave) {
    const int order = image.order;
    if (may_leave && !cl_is_inside(image, at)) // the border is opaque where there is no alpha
        return {{0, 0, 0, T(order == CL_R || order == CL_RG || order == CL_LUMINANCE)}};
    const ulong index = cl_pixel_index(image, at);
    if constexpr (!cl_limits<T>::is_integer) {
        if (cl_has_format(image, CL_RGBA, CL_FLOAT))
            return ((const cl_vector<float, 4> *)image.memory)[index];
        if (cl_has_format(image, CL_R, CL_FLOAT))
            return {{((const float *)image.memory)[index], 0, 0, 1}};
    }
    return cl_load_any_format<T>(image.memory + index * uint(image.pixel_bytes), order, image.type);
}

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
template <class T, int D, class C, int N>
CL_FUNCTION cl_vector<T, 4> cl_sample(const cl_image<D> &image, uint sampler,
                                      cl_vector<C, N> place) {
    const bool blends =
        !cl_limits<T>::is_integer && !cl_limits<C>::is_integer && (sampler & CL_LINEAR);
    int low[D], at[D];
    float weight[D];
#pragma unroll
    for (int d = 0; d < D; d++) {
        const float u = cl_unfold(place.s[d], image.size[d], sampler) - (blends ? 0.5f : 0);
        const float below = cl_clamp(cl_floor(u), -2.0f, 0x1p30f);
        low[d] = cl_limits<C>::is_integer ? int(place.s[d]) : int(below);
        weight[d] = u - cl_floor(u);
        at[d] = cl_address(low[d], image.size[d], sampler);
    }
    const bool may_leave = sampler & (CL_CLAMP | CL_REPEAT);
    if (!blends)
        return cl_load_pixel<T>(image, at, may_leave);
    // All the loads are under way before the first is needed.
    cl_vector<T, 4> corners[1 << D], sum = {};
#pragma unroll
    for (int corner = 0; corner < 1 << D; corner++) {
#pragma unroll
        for (int d = 0; d < D; d++)
            at[d] = cl_address(low[d] + (corner >> d & 1), image.size[d], sampler);
        corners[corner] = cl_load_pixel<T>(image, at, may_leave);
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

template <class Stored, class T, class Encode>
CL_FUNCTION void cl_store_channels(char *pixel, int order, cl_vector<T, 4> c, Encode encode) {
    const bool swap = sizeof(Stored) == 1 && order == CL_BGRA;
    if (order == CL_RGBA || swap) {
        *(cl_vector<Stored, 4> *)pixel = {{encode(swap ? c.s[2] : c.s[0]), encode(c.s[1]),
                                           encode(swap ? c.s[0] : c.s[2]), encode(c.s[3])}};
        return;
    }
    *(Stored *)pixel = encode(order == CL_A ? c.s[3] : c.s[0]);
    if (order == CL_RG)
        ((Stored *)pixel)[1] = encode(c.s[1]);
}
template <class Stored, int Scale, class T>
CL_FUNCTION void cl_store_scaled(char *pixel, int order, cl_vector<T, 4> c) {
    cl_store_channels<Stored>(pixel, order, c, [](T x) {
        return cl_to_integer_sat<Stored, cl_to_nearest>(T(x * Scale));
    });
}
template <class T>
CL_OUT_OF_LINE void cl_store_any_format(char *p, int order, int type, T red, T green, T blue,
                                        T alpha) {
    const cl_vector<T, 4> c = {{red, green, blue, alpha}};
    if constexpr (cl_limits<T>::is_integer) {
        switch (type) {
        case CL_INT8: return cl_store_scaled<schar, 1>(p, order, c);
        case CL_UINT8: return cl_store_scaled<uchar, 1>(p, order, c);
        case CL_INT16: return cl_store_scaled<short, 1>(p, order, c);
        case CL_UINT16: return cl_store_scaled<ushort, 1>(p, order, c);
        case CL_INT32:
        case CL_UINT32: return cl_store_scaled<T, 1>(p, order, c);
        }
    } else {
        switch (type) {
        case CL_FLOAT: return cl_store_channels<float>(p, order, c, [](float x) { return x; });
        case CL_HALF:
            return cl_store_channels<ushort>(p, order, c,
                                             [](float x) { return cl_to_half<cl_to_nearest>(x); });
        case CL_UNORM8: return cl_store_scaled<uchar, 255>(p, order, c);
        case CL_UNORM16: return cl_store_scaled<ushort, 65535>(p, order, c);
        case CL_SNORM8: return cl_store_scaled<schar, 127>(p, order, c);
        case CL_SNORM16: return cl_store_scaled<short, 32767>(p, order, c);
        }
    }
}
template <int D, int N, class T>
CL_FUNCTION void cl_store_pixel(const cl_image<D> &image, cl_vector<int, N> place,
                                cl_vector<T, 4> c) {
    if (!cl_is_inside(image, place.s))
        return;
    const ulong index = cl_pixel_index(image, place.s);
    if (!cl_limits<T>::is_integer && cl_has_format(image, CL_RGBA, CL_FLOAT))
        ((cl_vector<T, 4> *)image.memory)[index] = c;
    else if (!cl_limits<T>::is_integer && cl_has_format(image, CL_R, CL_FLOAT))
        ((T *)image.memory)[index] = c.s[0];
    else
        cl_store_any_format(image.memory + index * uint(image.pixel_bytes), image.order, image.type,
                            c.s[0], c.s[1], c.s[2], c.s[3]);
}

template <int D, class V>
CL_FUNCTION auto cl_read_imagef(cl_image<D> image, uint sampler, V place) {
    return cl_sample<float>(image, sampler, place);
}
template <int D, class V> CL_FUNCTION auto cl_read_imagef(cl_image<D> image, V place) {
    return cl_sample<float>(image, 0, place);
}

template <int D, class V>
CL_FUNCTION void cl_write_imagef(cl_image<D> image, V place, cl_vector<float, 4> color) {
    cl_store_pixel(image, place, color);
}

template <int D, class V>
CL_FUNCTION auto cl_read_imagei(cl_image<D> image, uint sampler, V place) {
    return cl_sample<int>(image, sampler, place);
}
template <int D, class V> CL_FUNCTION auto cl_read_imagei(cl_image<D> image, V place) {
    return cl_sample<int>(image, 0, place);
}

template <int D, class V>
CL_FUNCTION void cl_write_imagei(cl_image<D> image, V place, cl_vector<int, 4> color) {
    cl_store_pixel(image, place, color);
}

template <int D, class V>
CL_FUNCTION auto cl_read_imageui(cl_image<D> image, uint sampler, V place) {
    return cl_sample<uint>(image, sampler, place);
}
template <int D, class V> CL_FUNCTION auto cl_read_imageui(cl_image<D> image, V place) {
    return cl_sample<uint>(image, 0, place);
}

template <int D, class V>
CL_FUNCTION void cl_write_imageui(cl_image<D> image, V place, cl_vector<uint, 4> color) {
    cl_store_pixel(image, place, color);
}

template <class... Arguments> CL_FUNCTION auto cl_read_imageh(Arguments... arguments) {
    return cl_fp16_converted<half>(cl_read_imagef(arguments...));
}

template <int D, class V>
CL_FUNCTION void cl_write_imageh(cl_image<D> image, V place, cl_vector<half, 4> color) {
    cl_store_pixel(image, place, cl_fp16_converted<float>(color));
}
