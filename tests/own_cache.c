#include "own_cache.h"

#include "support.h"

#include <dirent.h>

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

size_t find_cache_entries(char *path, size_t room) {
    DIR *folder = opendir(cache_folder);
    ck_assert_ptr_nonnull(folder);
    size_t count = 0;
    for (const struct dirent *file = NULL; (file = readdir(folder)) != NULL;) {
        const char *ending = strrchr(file->d_name, '.');
        if (ending && strcmp(ending, ".clcuda") == 0 && count++ == 0)
            snprintf(path, room, "%s/%s", cache_folder, file->d_name);
    }
    closedir(folder);
    ck_assert_uint_gt(count, 0);
    return count;
}
