// Texture objects. Only a cast here makes an image or a sampler of one; see pass/texture.c.
#ifdef __CLCUDA_IMAGES__

template <class T> auto __clcuda_channel(T texel, int) -> decltype(texel.x);
template <class T> T __clcuda_channel(T texel, long);

template <class T, class Color> T __clcuda_texel(Color color) {
    typedef decltype(__clcuda_channel(T(), 0)) Channel;
    const Channel channels[] = {(Channel)color.x, (Channel)color.y, (Channel)color.z,
                                (Channel)color.w};
    T texel;
    for (int i = 0; i < sizeof(T) / sizeof(Channel); i++)
        ((Channel *)&texel)[i] = channels[i];
    return texel;
}

#define __CLCUDA_READ(letters, place)                                                              \
    __clcuda_texel<T>(                                                                             \
        __opencl_read_image##letters((Image)texture, (__opencl_sampler_t)texture, place))
template <class T, class Image, class Place>
T __clcuda_fetch(cudaTextureObject_t texture, Place at) {
    typedef decltype(__clcuda_channel(T(), 0)) Channel;
    static_assert(sizeof(Channel) <= 4 && sizeof(T) <= 4 * sizeof(Channel),
                  "a texture has up to four channels of up to 32 bits");
    if constexpr ((Channel)0.5f != 0)
        return __CLCUDA_READ(f, at);
    else if constexpr ((Channel)-1 < 0)
        return __CLCUDA_READ(i, at);
    else
        return __CLCUDA_READ(ui, at);
}

__opencl_float4 __clcuda_place(float x, float y, float z) {
    __opencl_float4 place;
    place.x = x, place.y = y, place.z = z, place.w = 0;
    return place;
}

#define __CLCUDA_TEXTURE(name, shape, place, ...)                                                  \
    template <class T>                                                                             \
    T name(cudaTextureObject_t texture, __VA_ARGS__)                                               \
        __CLCUDA_IS(__clcuda_fetch<T, __opencl_image##shape##_t>(texture, place));                 \
    template <class T>                                                                             \
    void name(T *texel, cudaTextureObject_t texture, __VA_ARGS__)                                  \
        __CLCUDA_IS((void)(*texel = __clcuda_fetch<T, __opencl_image##shape##_t>(texture, place)))
__CLCUDA_TEXTURE(tex1D, 1d, x, float x);
__CLCUDA_TEXTURE(tex2D, 2d, __clcuda_place(x, y, 0).xy, float x, float y);
__CLCUDA_TEXTURE(tex3D, 3d, __clcuda_place(x, y, z), float x, float y, float z);
__CLCUDA_TEXTURE(tex1DLayered, 1d_array, __clcuda_place(x, layer, 0).xy, float x, int layer);
__CLCUDA_TEXTURE(tex2DLayered, 2d_array, __clcuda_place(x, y, layer), float x, float y, int layer);

#endif
