/* What a device has of OpenCL C. Of the extensions and features that the library reports, only
 * those are passed on that need nothing of the API, or nothing but what this driver has. */
#include "platform.h"

#include <stdio.h>

#define VERSION(major, minor) CL_MAKE_VERSION(major, minor, 0)

static const cl_name_version extensions[] = {
    {VERSION(1, 0), "cl_khr_icd"},
    {VERSION(1, 0), "cl_khr_pci_bus_info"},
    {VERSION(1, 0), "cl_nv_device_attribute_query"},
    {VERSION(1, 0), "cl_amd_device_attribute_query"},
    {VERSION(1, 0), "cl_khr_byte_addressable_store"},
    {VERSION(1, 0), "cl_khr_fp16"},
    {VERSION(1, 0), "cl_khr_fp64"},
    {VERSION(1, 0), "cl_khr_3d_image_writes"},
    {VERSION(1, 0), "cl_khr_global_int32_base_atomics"},
    {VERSION(1, 0), "cl_khr_global_int32_extended_atomics"},
    {VERSION(1, 0), "cl_khr_local_int32_base_atomics"},
    {VERSION(1, 0), "cl_khr_local_int32_extended_atomics"},
    {VERSION(1, 0), "cl_khr_int64_base_atomics"},
    {VERSION(1, 0), "cl_khr_int64_extended_atomics"},
    {VERSION(1, 0), "cl_khr_extended_bit_ops"},
    {VERSION(1, 0), "cl_khr_integer_dot_product"},
    {VERSION(1, 0), "cl_ext_float_atomics"},
    {VERSION(1, 0), "cl_khr_subgroups"},
    {VERSION(1, 0), "cl_khr_subgroup_extended_types"},
    {VERSION(1, 0), "cl_khr_subgroup_non_uniform_vote"},
    {VERSION(1, 0), "cl_khr_subgroup_ballot"},
    {VERSION(1, 0), "cl_khr_subgroup_non_uniform_arithmetic"},
    {VERSION(1, 0), "cl_khr_subgroup_shuffle"},
    {VERSION(1, 0), "cl_khr_subgroup_shuffle_relative"},
    {VERSION(1, 0), "cl_khr_subgroup_clustered_reduce"},
    {VERSION(1, 0), "cl_khr_subgroup_rotate"},
};

#define FLOAT_ATOMICS(bits)                                                                        \
    {VERSION(3, 0), "__opencl_c_ext_fp" bits "_global_atomic_add"},                                \
        {VERSION(3, 0), "__opencl_c_ext_fp" bits "_global_atomic_min_max"},                        \
        {VERSION(3, 0), "__opencl_c_ext_fp" bits "_local_atomic_add"}, {                           \
        VERSION(3, 0), "__opencl_c_ext_fp" bits "_local_atomic_min_max"                            \
    }

static const cl_name_version features[] = {
    {VERSION(3, 0), "__opencl_c_int64"},
    {VERSION(3, 0), "__opencl_c_fp64"},
    {VERSION(3, 0), "__opencl_c_images"},
    {VERSION(3, 0), "__opencl_c_3d_image_writes"},
    {VERSION(3, 0), "__opencl_c_read_write_images"},
    {VERSION(3, 0), "__opencl_c_atomic_order_acq_rel"},
    {VERSION(3, 0), "__opencl_c_atomic_order_seq_cst"},
    {VERSION(3, 0), "__opencl_c_atomic_scope_device"},
    {VERSION(3, 0), "__opencl_c_atomic_scope_all_devices"},
    {VERSION(3, 0), "__opencl_c_generic_address_space"},
    {VERSION(3, 0), "__opencl_c_program_scope_global_variables"},
    {VERSION(3, 0), "__opencl_c_subgroups"},
    {VERSION(3, 0), "__opencl_c_work_group_collective_functions"},
    {VERSION(3, 0), "__opencl_c_integer_dot_product_input_4x8bit"},
    {VERSION(3, 0), "__opencl_c_integer_dot_product_input_4x8bit_packed"},
    FLOAT_ATOMICS("16"),
    FLOAT_ATOMICS("32"),
    FLOAT_ATOMICS("64"),
    {VERSION(3, 0), "__opencl_c_ext_fp16_global_atomic_load_store"},
    {VERSION(3, 0), "__opencl_c_ext_fp16_local_atomic_load_store"},
};

/* Headers before 2023 lack these. */
enum {
    INTEGER_DOT_PRODUCT_CAPABILITIES = 0x1073,
    SINGLE_FP_ATOMIC_CAPABILITIES = 0x4231,
    DOUBLE_FP_ATOMIC_CAPABILITIES = 0x4232,
    HALF_FP_ATOMIC_CAPABILITIES = 0x4233
};

static const cl_name_version versions[] = {{VERSION(1, 0), "OpenCL C"},
                                           {VERSION(1, 1), "OpenCL C"},
                                           {VERSION(1, 2), "OpenCL C"},
                                           {VERSION(3, 0), "OpenCL C"}};

/* The least that the specification allows where there are such variables. */
enum { GLOBAL_VARIABLE_BYTES = 64 << 10 };

static bool has_word(const char *words, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + length, word))
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

/* The queries about them can be answered only where their size is known. */
bool icd_has_sub_groups(cl_device_id device) {
    return device->info->sub_group_size && has_word(device->info->extensions, "cl_khr_subgroups");
}

bool icd_has_c_feature(cl_device_id device, const char *feature) {
    return has_word(device->info->opencl_c_features, feature) &&
           (!strstr(feature, "subgroup") || icd_has_sub_groups(device));
}

static bool has_extension(cl_device_id device, const char *extension) {
    if (strcmp(extension, "cl_khr_icd") == 0)
        return true;
    if (strcmp(extension, "cl_khr_pci_bus_info") == 0)
        return *device->info->pci_address;
    if (strcmp(extension, "cl_nv_device_attribute_query") == 0)
        return icd_is_of_nvidia(device);
    if (strcmp(extension, "cl_amd_device_attribute_query") == 0)
        return icd_is_of_amd(device);
    return has_word(device->info->extensions, extension) &&
           (!strstr(extension, "subgroup") || icd_has_sub_groups(device));
}

static bool is_in(const cl_name_version *table, size_t count, const char *name) {
    while (count && strcmp(table[count - 1].name, name) != 0)
        count--;
    return count;
}

static bool is_passed_on(cl_device_id device, const char *name) {
    return is_in(features, ICD_COUNT(features), name)
               ? icd_has_c_feature(device, name)
               : is_in(extensions, ICD_COUNT(extensions), name) && has_extension(device, name);
}

char *icd_macro_options(cl_device_id device) {
    /* Clang may define that one for a driver that does not list it. */
    static const char always[] = "-D__OPENCL_VERSION__=300 -Ucl_khr_depth_images";
    char *words = NULL;
    if (asprintf(&words, "%s %s", device->info->extensions, device->info->opencl_c_features) < 0)
        return NULL;
    char *options = malloc(sizeof always + sizeof " -U" * strlen(words));
    char *end = options ? stpcpy(options, always) : NULL;
    char *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); end && word; word = strtok_r(NULL, " ", &rest))
        if (!is_passed_on(device, word))
            end = stpcpy(stpcpy(end, " -U"), word);
    free(words);
    return options;
}

static cl_int reply_extensions(icd_reply reply, cl_device_id device, bool with_versions) {
    cl_name_version present[ICD_COUNT(extensions)];
    size_t count = 0;
    for (size_t i = 0; i < ICD_COUNT(extensions); i++)
        if (has_extension(device, extensions[i].name))
            present[count++] = extensions[i];
    return with_versions ? icd_reply_bytes(reply, present, count * sizeof *present)
                         : icd_reply_names(reply, present, count);
}

static cl_int reply_features(icd_reply reply, cl_device_id device) {
    cl_name_version present[ICD_COUNT(features)];
    size_t count = 0;
    for (size_t i = 0; i < ICD_COUNT(features); i++)
        if (icd_has_c_feature(device, features[i].name))
            present[count++] = features[i];
    return icd_reply_bytes(reply, present, count * sizeof *present);
}

static cl_device_atomic_capabilities atomics_of(cl_device_id device) {
    static const struct {
        const char *feature;
        cl_device_atomic_capabilities bit;
    } optional[] = {{"__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
                    {"__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
                    {"__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE},
                    {"__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES}};
    cl_device_atomic_capabilities bits =
        CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    for (size_t i = 0; i < ICD_COUNT(optional); i++)
        bits |= icd_has_c_feature(device, optional[i].feature) ? optional[i].bit : 0;
    return bits;
}

static cl_int reply_dot_products(icd_reply reply, cl_device_id device) {
    if (!has_extension(device, "cl_khr_integer_dot_product"))
        return CL_INVALID_VALUE;
    const cl_bitfield packed = 1;
    const cl_bitfield unpacked = 2;
    const bool has_both = icd_has_c_feature(device, "__opencl_c_integer_dot_product_input_4x8bit");
    return ICD_REPLY(reply, cl_bitfield, packed | (has_both ? unpacked : 0));
}

/* Each operation has a bit for global memory, and 16 places up one for local memory. */
static cl_int reply_float_atomics(icd_reply reply, cl_device_id device, int width) {
    static const char *const spaces[] = {"global", "local"};
    static const char *const operations[] = {"load_store", "add", "min_max"};
    if (!has_extension(device, "cl_ext_float_atomics"))
        return CL_INVALID_VALUE;
    cl_bitfield bits = 0;
    for (size_t space = 0; space < ICD_COUNT(spaces); space++) {
        for (size_t i = 0; i < ICD_COUNT(operations); i++) {
            char feature[CL_NAME_VERSION_MAX_NAME_SIZE];
            snprintf(feature, sizeof feature, "__opencl_c_ext_fp%d_%s_atomic_%s", width,
                     spaces[space], operations[i]);
            /* The language itself loads and stores all but half. */
            if (icd_has_c_feature(device, feature) || (!i && width != 16))
                bits |= (cl_bitfield)1 << (16 * space + i);
        }
    }
    return ICD_REPLY(reply, cl_bitfield, bits);
}

cl_int icd_reply_about_language(icd_reply reply, cl_device_id device, cl_device_info name) {
    const clcuda_device_info *info = device->info;
    const cl_device_fp_config least = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    /* What cl_khr_fp64 asks for. Only conversions can choose how they round. */
    const cl_device_fp_config of_double =
        least | CL_FP_FMA | CL_FP_DENORM | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
    const bool has_double = has_extension(device, "cl_khr_fp64");
    const bool has_half = has_extension(device, "cl_khr_fp16");
    const bool has_variables =
        icd_has_c_feature(device, "__opencl_c_program_scope_global_variables");
    switch (name) {
    case CL_DEVICE_EXTENSIONS: return reply_extensions(reply, device, false);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return reply_extensions(reply, device, true);
    case CL_DEVICE_OPENCL_C_FEATURES: return reply_features(reply, device);
    case CL_DEVICE_OPENCL_C_VERSION: return icd_reply_text(reply, "OpenCL C 1.2 clcuda");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: /* an older driver underneath lacks the last */
        return icd_reply_bytes(reply, versions,
                               sizeof versions - (*info->opencl_c_features ? 0 : sizeof *versions));
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ICD_REPLY(reply, cl_device_fp_config, info->float_config);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ICD_REPLY(reply, cl_device_fp_config, has_double ? of_double : 0);
    case CL_DEVICE_HALF_FP_CONFIG: /* unlike double's, this query comes with the extension */
        return has_half ? ICD_REPLY(reply, cl_device_fp_config, least) : CL_INVALID_VALUE;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return ICD_REPLY(reply, cl_uint, has_double);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return ICD_REPLY(reply, cl_uint, has_half);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
        return ICD_REPLY(reply, cl_device_atomic_capabilities, atomics_of(device));
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
        return ICD_REPLY(reply, cl_device_atomic_capabilities,
                         atomics_of(device) | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
        return ICD_REPLY(reply, size_t, has_variables ? GLOBAL_VARIABLE_BYTES : 0);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return ICD_REPLY(
            reply, cl_uint,
            icd_has_sub_groups(device) ? (cl_uint)info->max_group_size / info->sub_group_size : 0);
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
        return ICD_REPLY(reply, cl_bool, icd_has_sub_groups(device));
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
        return ICD_REPLY(reply, cl_bool, info->has_non_uniform_groups);
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
        return ICD_REPLY(reply, cl_bool,
                         icd_has_c_feature(device, "__opencl_c_generic_address_space"));
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
        return ICD_REPLY(reply, cl_bool,
                         icd_has_c_feature(device, "__opencl_c_work_group_collective_functions"));
    case INTEGER_DOT_PRODUCT_CAPABILITIES: return reply_dot_products(reply, device);
    case HALF_FP_ATOMIC_CAPABILITIES: return reply_float_atomics(reply, device, 16);
    case SINGLE_FP_ATOMIC_CAPABILITIES: return reply_float_atomics(reply, device, 32);
    case DOUBLE_FP_ATOMIC_CAPABILITIES: return reply_float_atomics(reply, device, 64);
    default: return icd_reply_as_vendor(reply, device, name);
    }
}
