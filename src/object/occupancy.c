/* How many warps or waves the registers of one scheduler hold. The figures are from the table of
 * compute capabilities in CUDA's programming guide, and from LLVM's AMDGPU target. */
#include "base/size.h"
#include "object/object.h"

uint32_t clc_occupancy_percent(const char *architecture, uint32_t registers) {
    static const struct {
        const char *prefix;     /* the first that fits counts */
        uint32_t file, granule; /* in registers for each lane */
        uint32_t most;
    } schedulers[] = {
        {"sm_75", 512, 8, 8},      {"sm_80", 512, 8, 16},     {"sm_8", 512, 8, 12},
        {"sm_11", 512, 8, 12},     {"sm_12", 512, 8, 12},     {"sm_", 512, 8, 16},
        {"gfx90a", 512, 8, 8},     {"gfx94", 512, 8, 8},      {"gfx95", 512, 8, 8},
        {"gfx9", 256, 4, 10},      {"gfx8", 256, 4, 10},      {"gfx101", 1024, 8, 20},
        {"gfx103", 1024, 16, 16},  {"gfx1100", 1536, 24, 16}, {"gfx1101", 1536, 24, 16},
        {"gfx1151", 1536, 24, 16}, {"gfx11", 1024, 16, 16},   {"gfx120", 1536, 24, 16},
    };
    for (size_t i = 0; registers && i < CLC_COUNT(schedulers); i++) {
        if (!clc_starts_with(architecture, schedulers[i].prefix))
            continue;
        const size_t granules = 1 + (registers - 1) / schedulers[i].granule;
        const size_t held = schedulers[i].file / (granules * schedulers[i].granule);
        return (uint32_t)(100 * clc_smaller(held, schedulers[i].most) / schedulers[i].most);
    }
    return 0;
}
