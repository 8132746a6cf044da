#include "compiler/predefined.h"

#include "compiler/device/library.h"
#include "compiler/parse/parse.h"
#include "embedded.h"

/* If a function that is handed a __local variable is not inlined, PoCL 3 may give it other memory.
 */
void clc_define_inline(const clc_capabilities *device, clc_text *text) {
    clc_text_format(text, "#define __CLCUDA_INLINE__ static inline %s\n",
                    device->cannot_inline_structs ? "" : "__attribute__((always_inline))");
}

clcuda_status clc_define_back_end(const clc_capabilities *device, clc_unit *unit) {
    clc_text text = {0};
    clc_text_format(&text, "#define __CLCUDA__ 1\n#define %s 1\n", device->family_macro);
    if (device->shuffle_lanes)
        clc_text_format(&text, "#define __CLCUDA_SHUFFLE_WIDTH__ %u\n", device->shuffle_lanes);
    const unsigned version = clc_options_version(&unit->options);
    if (device->sub_groups_since && version >= device->sub_groups_since)
        clc_text_format(&text, "#define __CLCUDA_DRIVER_SUB_GROUPS__ %u\n",
                        device->sub_groups_since);
    clc_define_inline(device, &text);
    clc_text_add(&text,
                 unit->is_checked
                     ? "#define clcuda_assert(condition) __clcuda_assert((condition), #condition)\n"
                     : CLC_UNCHECKED_ASSERT);
    clc_text_add(&text, unit->options.definitions);
    unit->options.definitions = clc_text_finish(&text, &unit->arena);
    return unit->options.definitions ? CLCUDA_OK : CLC_NO_MEMORY();
}

void clc_define_words(clc_text *text, const char *words) {
    for (const char *at = words; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        const int name = (int)strcspn(at, "= "), rest = (int)strcspn(at, " ") - name;
        clc_text_format(text, "#define %.*s %.*s\n", name, at, rest ? rest - 1 : 1,
                        rest ? at + name + 1 : "1");
    }
}

const char *clc_predefine(const clc_capabilities *device, bool for_driver, clc_unit *unit) {
    const clc_options *options = &unit->options;
    const unsigned version = clc_options_version(options);
    clc_text text = {0};
    clc_text_add(&text, clc_embedded_predefined_cl);
    clc_text_add(&text, clc_embedded_predefined_half_cl);
    clc_define_words(&text, device->extensions);
    if (version >= 200) {
        clc_text_add(&text, clc_embedded_predefined_2_0_cl);
        clc_define_words(&text, device->features);
    }
    /* Programs take the device's version for the language's, so a translation makes them one. */
    clc_text_format(&text, "#define __OPENCL_VERSION__ %u\n",
                    for_driver      ? device->opencl_version
                    : version < 120 ? 120
                                    : version);
    /* Which version a driver takes by default is its own affair. */
    if (options->language_version || !for_driver || unit->is_checked)
        clc_text_format(&text, "#define __OPENCL_C_VERSION__ %u\n", version);
    if (for_driver && unit->is_checked && version < 200) /* as drivers' compilers do */
        clc_text_add(&text, "#define CL_VERSION_2_0 200\n#define CL_VERSION_3_0 300\n");
    if (for_driver && unit->is_checked)
        clc_text_add(&text, "#undef NAN\n#define NAN __clcuda_drivers_nan()\n");
    if (device->has_images)
        clc_text_add(&text, "#define __IMAGE_SUPPORT__ 1\n");
    if (options->flags & CLC_BUILD_FAST_MATH)
        clc_text_add(&text, "#define __FAST_RELAXED_MATH__ 1\n");
    return clc_text_finish(&text, &unit->arena);
}

unsigned clc_undefined_value(const char *name) {
    static const char question[] = "__has_builtin_";
    if (clc_starts_with(name, "__has_builtin___builtin_")) {
        const char *builtin = name + strlen(question);
        return clt_is_intrinsic(builtin) || clt_library_prototype(builtin, 0);
    }
    /* Some programs take these, if defined, to mean that the language is that late. Others compare
     * its version with them. */
    return strcmp(name, "CL_VERSION_2_0") == 0   ? 200
           : strcmp(name, "CL_VERSION_3_0") == 0 ? 300
                                                 : 0;
}
