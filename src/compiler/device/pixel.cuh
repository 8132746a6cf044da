// What an image is, and how its pixels are stored.
//
// An image lies either in plain memory, row after row, or in the layout of the texture units, where
// only its surface and its textures reach it. Without CL_TEXTURES there is only the first kind.
//
// A pixel's *channels* are its stored numbers in the order of memory, each in the low bits of a
// word. Its *color* is what a kernel sees.

template <int Dimensions, int IsArray = 0> struct cl_image { // as in parameters.h
    char *memory;
    int size[3]; // the layers follow the last dimension
    int order, type, pixel_bytes;
    ulong surface;
    ulong nearest, nearest_with_border, linear, linear_with_border, linear_repeating;
};
enum { CL_R = 0x10b0, CL_A, CL_RG, CL_RGBA = 0x10b5, CL_BGRA, CL_INTENSITY = 0x10b8, CL_LUMINANCE };
enum { CL_SNORM8 = 0x10d0, CL_SNORM16, CL_UNORM8, CL_UNORM16 };
enum { CL_INT8 = 0x10d7, CL_INT16, CL_INT32, CL_UINT8, CL_UINT16, CL_UINT32, CL_HALF, CL_FLOAT };
enum { CL_NORMALIZED = 1, CL_CLAMP = 4, CL_REPEAT = 8, CL_MIRRORED = 16, CL_LINEAR = 32 };
typedef cl_vector<uint, 4> cl_channels;

template <class Image> CL_FUNCTION bool cl_has_format(const Image &image, int order, int type) {
    return (image.order << 16 | image.type) == (order << 16 | type);
}

CL_FUNCTION int cl_channel_bytes(int order, int pixel_bytes) {
    return pixel_bytes >> (order == CL_RGBA || order == CL_BGRA ? 2 : order == CL_RG);
}

// `words` start with the pixel's bytes.
CL_FUNCTION cl_channels cl_unpack_pixel(cl_channels words, int channel_bytes) {
    const uint first = words.s[0], second = words.s[1];
    if (channel_bytes == 1)
        return {{first, first >> 8, first >> 16, first >> 24}};
    if (channel_bytes == 2)
        return {{first, first >> 16, second, second >> 16}};
    return words;
}
CL_FUNCTION cl_channels cl_pack_pixel(cl_channels c, int channel_bytes) {
    if (channel_bytes == 1)
        return {{(c.s[0] & 255) | (c.s[1] & 255) << 8 | (c.s[2] & 255) << 16 | c.s[3] << 24}};
    if (channel_bytes == 2)
        return {{(c.s[0] & 0xffff) | c.s[1] << 16, (c.s[2] & 0xffff) | c.s[3] << 16}};
    return c;
}

CL_FUNCTION cl_channels cl_load_channels(const char *pixel, int order, int pixel_bytes) {
    cl_channels words = {};
    if (pixel_bytes == 16)
        words = *(const cl_channels *)pixel;
    else if (pixel_bytes == 8)
        words = {{((const uint *)pixel)[0], ((const uint *)pixel)[1]}};
    else
        words.s[0] = pixel_bytes == 4   ? *(const uint *)pixel
                     : pixel_bytes == 2 ? *(const ushort *)pixel
                                        : *(const uchar *)pixel;
    return cl_unpack_pixel(words, cl_channel_bytes(order, pixel_bytes));
}
CL_FUNCTION void cl_store_channels(char *pixel, int order, int pixel_bytes, cl_channels c) {
    const cl_channels words = cl_pack_pixel(c, cl_channel_bytes(order, pixel_bytes));
    if (pixel_bytes == 16)
        *(cl_channels *)pixel = words;
    else if (pixel_bytes == 8)
        *(cl_vector<uint, 2> *)pixel = {{words.s[0], words.s[1]}};
    else if (pixel_bytes == 4)
        *(uint *)pixel = words.s[0];
    else if (pixel_bytes == 2)
        *(ushort *)pixel = ushort(words.s[0]);
    else
        *(uchar *)pixel = uchar(words.s[0]);
}

// From the order of memory to red, green, blue and alpha.
template <class T> CL_FUNCTION cl_vector<T, 4> cl_arrange_color(cl_vector<T, 4> c, int order) {
    const T first = c.s[0], grey = order >= CL_INTENSITY ? first : 0;
    if (order == CL_RGBA)
        return c;
    if (order == CL_BGRA)
        return {{c.s[2], c.s[1], first, c.s[3]}};
    return {{order == CL_A ? 0 : first, order == CL_RG ? c.s[1] : grey, grey,
             order == CL_A || order == CL_INTENSITY ? first : 1}};
}

template <class To, class From, class Convert>
CL_FUNCTION cl_vector<To, 4> cl_each_channel(cl_vector<From, 4> c, Convert convert) {
    return {{To(convert(c.s[0])), To(convert(c.s[1])), To(convert(c.s[2])), To(convert(c.s[3]))}};
}

template <class Stored, int Scale, class T>
CL_FUNCTION cl_vector<T, 4> cl_decode_as(cl_channels c) {
    return cl_each_channel<T>(c, [](uint bits) {
        if constexpr (Scale == 1)
            return Stored(bits);
        else if constexpr (cl_limits<Stored>::is_signed)
            return cl_max(Stored(bits) * (1.0f / Scale), -1.0f);
        else
            return Stored(bits) * (1.0f / Scale);
    });
}
// A type that does not suit T is undefined, and reads as zeros.
template <class T> CL_FUNCTION cl_vector<T, 4> cl_decode_channels(cl_channels c, int type) {
    if constexpr (cl_limits<T>::is_integer) {
        switch (type) {
        case CL_INT8: return cl_decode_as<schar, 1, T>(c);
        case CL_UINT8: return cl_decode_as<uchar, 1, T>(c);
        case CL_INT16: return cl_decode_as<short, 1, T>(c);
        case CL_UINT16: return cl_decode_as<ushort, 1, T>(c);
        case CL_INT32:
        case CL_UINT32: return cl_decode_as<T, 1, T>(c);
        }
    } else {
        switch (type) {
        case CL_FLOAT: return cl_as<cl_vector<T, 4>>(c);
        case CL_HALF: return cl_each_channel<T>(c, [](uint h) { return cl_from_half(ushort(h)); });
        case CL_UNORM8: return cl_decode_as<uchar, 255, T>(c);
        case CL_UNORM16: return cl_decode_as<ushort, 65535, T>(c);
        case CL_SNORM8: return cl_decode_as<schar, 127, T>(c);
        case CL_SNORM16: return cl_decode_as<short, 32767, T>(c);
        }
    }
    return {};
}

template <class Stored, int Scale, class T>
CL_FUNCTION cl_channels cl_encode_as(cl_vector<T, 4> c) {
    return cl_each_channel<uint>(
        c, [](T x) { return cl_to_integer_sat<Stored, cl_to_nearest>(T(x * Scale)); });
}
// A signed channel's sign fills its word.
template <class T> CL_FUNCTION cl_channels cl_encode_color(cl_vector<T, 4> c, int order, int type) {
    if (order == CL_BGRA)
        c = {{c.s[2], c.s[1], c.s[0], c.s[3]}};
    if (order == CL_A)
        c.s[0] = c.s[3];
    if constexpr (cl_limits<T>::is_integer) {
        switch (type) {
        case CL_INT8: return cl_encode_as<schar, 1>(c);
        case CL_UINT8: return cl_encode_as<uchar, 1>(c);
        case CL_INT16: return cl_encode_as<short, 1>(c);
        case CL_UINT16: return cl_encode_as<ushort, 1>(c);
        }
    } else {
        switch (type) {
        case CL_HALF:
            return cl_each_channel<uint>(c, [](float x) { return cl_to_half<cl_to_nearest>(x); });
        case CL_UNORM8: return cl_encode_as<uchar, 255>(c);
        case CL_UNORM16: return cl_encode_as<ushort, 65535>(c);
        case CL_SNORM8: return cl_encode_as<schar, 127>(c);
        case CL_SNORM16: return cl_encode_as<short, 32767>(c);
        }
    }
    return cl_as<cl_channels>(c);
}
