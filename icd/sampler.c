#include "sampler.h"

typedef struct {
    cl_bool is_normalised;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
} settings;

struct _cl_sampler {
    icd_object object;
    settings settings;
};

/* From CL_ADDRESS_NONE on. */
static const unsigned addressing_flags[] = {0, CLCUDA_SAMPLER_CLAMP_TO_EDGE, CLCUDA_SAMPLER_CLAMP,
                                            CLCUDA_SAMPLER_REPEAT, CLCUDA_SAMPLER_MIRRORED_REPEAT};

clcuda_arg icd_sampler_argument(cl_sampler sampler) {
    const settings *own = &sampler->settings;
    /* Without normalised coordinates OpenCL leaves repeating undefined, and the library refuses it.
     */
    const cl_addressing_mode addressing =
        own->addressing >= CL_ADDRESS_REPEAT && !own->is_normalised ? CL_ADDRESS_CLAMP_TO_EDGE
                                                                    : own->addressing;
    return clcuda_arg_sampler(addressing_flags[addressing - CL_ADDRESS_NONE] |
                              (own->is_normalised ? CLCUDA_SAMPLER_NORMALIZED : 0) |
                              (own->filter == CL_FILTER_LINEAR ? CLCUDA_SAMPLER_LINEAR : 0));
}

static cl_int create(cl_context context, settings wanted, cl_sampler *result) {
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    if (wanted.is_normalised > CL_TRUE ||
        wanted.addressing - CL_ADDRESS_NONE >= ICD_COUNT(addressing_flags) ||
        (wanted.filter != CL_FILTER_NEAREST && wanted.filter != CL_FILTER_LINEAR))
        return ICD_REFUSE(context, CL_INVALID_VALUE,
                          "no sampler has coordinates %u, addressing 0x%x and filter 0x%x",
                          wanted.is_normalised, wanted.addressing, wanted.filter);
    cl_sampler sampler = *result = icd_create(ICD_SAMPLER, sizeof *sampler, context, NULL);
    if (!sampler)
        return CL_OUT_OF_HOST_MEMORY;
    sampler->settings = wanted;
    return CL_SUCCESS;
}

cl_sampler clCreateSampler(cl_context context, cl_bool is_normalised, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *errcode_ret) {
    cl_sampler sampler = NULL;
    const cl_int code = create(context, (settings){is_normalised, addressing, filter}, &sampler);
    return icd_hand_over(sampler, code, errcode_ret);
}

static cl_int create_from_list(cl_context context, const cl_sampler_properties *list,
                               cl_sampler *result) {
    settings wanted = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    /* From CL_SAMPLER_NORMALIZED_COORDS on. Each turns NULL once it is given. */
    cl_uint *places[] = {&wanted.is_normalised, &wanted.addressing, &wanted.filter};
    size_t pairs = 0;
    for (const cl_sampler_properties *pair = list; pair && *pair; pair += 2, pairs++) {
        const cl_sampler_properties index = pair[0] - CL_SAMPLER_NORMALIZED_COORDS;
        if (index >= ICD_COUNT(places) || !places[index] || pair[1] > CL_UINT_MAX)
            return CL_INVALID_VALUE;
        *places[index] = (cl_uint)pair[1];
        places[index] = NULL;
    }
    ICD_TRY(create(context, wanted, result));
    return icd_keep_properties(*result, list, pairs, sizeof *list);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *properties,
                                         cl_int *errcode_ret) {
    cl_sampler sampler = NULL;
    const cl_int code = create_from_list(context, properties, &sampler);
    return icd_hand_over(sampler, code, errcode_ret);
}

cl_int clRetainSampler(cl_sampler sampler) {
    return icd_retain(sampler, ICD_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler) {
    return icd_release(sampler, ICD_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t capacity, void *value,
                        size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(sampler, ICD_SAMPLER));
    const settings *own = &sampler->settings;
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return ICD_REPLY(reply, cl_uint, sampler->object.references);
    case CL_SAMPLER_CONTEXT: return ICD_REPLY(reply, cl_context, sampler->object.context);
    case CL_SAMPLER_NORMALIZED_COORDS: return ICD_REPLY(reply, cl_bool, own->is_normalised);
    case CL_SAMPLER_ADDRESSING_MODE: return ICD_REPLY(reply, cl_addressing_mode, own->addressing);
    case CL_SAMPLER_FILTER_MODE: return ICD_REPLY(reply, cl_filter_mode, own->filter);
    case CL_SAMPLER_PROPERTIES:
        return icd_reply_bytes(reply, sampler->object.properties, sampler->object.property_bytes);
    default: return CL_INVALID_VALUE;
    }
}
