#include "own_cache.h"

#include "support.h"

char cache_folder[512];
static char *usual_folder;

void use_own_cache(void) {
    static int made;
    const char *usual = getenv("CLCUDA_CACHE_DIR");
    usual_folder = usual ? strdup(usual) : NULL;
    snprintf(cache_folder, sizeof cache_folder, "%s/cache %d/nested", scratch_folder(), made++);
    setenv("CLCUDA_CACHE_DIR", cache_folder, 1);
    clcuda_cache_clear();
}

void restore_cache(void) {
    setenv("CLCUDA_CACHE_DIR", usual_folder ? usual_folder : "", 1);
    free(usual_folder);
    unsetenv("CLCUDA_CACHE");
    unsetenv("CLCUDA_CACHE_MIB");
}
