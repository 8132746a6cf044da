/* An entry is a digest and then the words. The digest is of the words and the key together, so an
 * entry that is damaged, or copied from another device's, counts as none. */
#include "primitives/remembered.h"

#include "core/cache.h"
#include "core/handles.h"

#include <clcuda/tuner.h>
#include <string.h>

/* With no words it is the key. */
static clc_digest digest_of(const clcuda_device *device, const char *words) {
    const clcuda_device_info *info = &device->spec.info;
    const uint64_t parts[] = {clc_hash_string("shapes " CLCUDA_VERSION),
                              (uint64_t)info->backend,
                              clc_hash_string(device->spec.target),
                              clc_hash_string(info->name),
                              clc_hash_string(info->driver_version),
                              info->compute_units,
                              clc_hash_string(words)};
    return clc_hash_wide(parts, sizeof parts);
}

static void recall(const clcuda_device *device, char words[CLCUDA_SHAPES_BYTES]) {
    clc_text entry = {0};
    clc_digest digest;
    *words = '\0';
    if (clc_cache_is_on() && clc_cache_find(digest_of(device, NULL), &entry) && !entry.failed &&
        entry.length > sizeof digest && entry.length < sizeof digest + CLCUDA_SHAPES_BYTES) {
        const char *kept = entry.data + sizeof digest;
        digest = digest_of(device, kept);
        if (memcmp(&digest, entry.data, sizeof digest) == 0 &&
            !clc_check_shape_words(&device->spec, kept))
            clc_copy_cut(words, CLCUDA_SHAPES_BYTES, kept);
    }
    clc_text_free(&entry);
}

clcuda_status clc_tuning_for_device(const clcuda_device *device, clc_tuning *tuning) {
    char words[CLCUDA_SHAPES_BYTES];
    recall(device, words);
    return clc_choose_tuning(&device->spec, words, tuning);
}

static clcuda_status store(const clcuda_device *device, const clc_text *words) {
    if (words->length >= CLCUDA_SHAPES_BYTES)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "the shapes take %zu bytes, and the limit is %d",
                        words->length, CLCUDA_SHAPES_BYTES - 1);
    const clc_digest digest = digest_of(device, clc_text_string(words));
    clc_text entry = {.failed = words->failed};
    clc_text_append(&entry, &digest, sizeof digest);
    clc_text_add(&entry, clc_text_string(words));
    const bool is_whole = !entry.failed;
    const bool is_stored = is_whole && clc_cache_is_on() &&
                           clc_cache_put(digest_of(device, NULL), entry.data, entry.length);
    clc_text_free(&entry);
    if (!is_whole)
        return CLC_NO_MEMORY();
    return is_stored ? CLCUDA_OK
                     : CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                                "shapes are kept in the compile cache, which is off or cannot be "
                                "written; see `clcuda cache info`");
}

/* Whether one of `words` has the same name and size as `word`. */
static bool is_replaced(const char *word, const char *words) {
    const size_t head_length = strcspn(word, "=") + 1;
    for (size_t length = 0; clc_next_word(&words, &length);)
        if (strncmp(word, words, head_length) == 0)
            return true;
    return false;
}

static void add_words(clc_text *text, const char *words, const char *unless_in) {
    for (size_t length = 0; clc_next_word(&words, &length);)
        if (!is_replaced(words, unless_in))
            clc_text_format(text, "%s%.*s", text->length ? "," : "", (int)length, words);
}

static clcuda_status remember(const clcuda_device *device, const char *earlier, const char *words) {
    clc_text all = {0};
    add_words(&all, earlier, words);
    add_words(&all, words, NULL);
    const clcuda_status status = store(device, &all);
    clc_text_free(&all);
    return status;
}

clcuda_status clc_remember_more_shapes(const clcuda_device *device, const char *words) {
    char earlier[CLCUDA_SHAPES_BYTES];
    recall(device, earlier);
    return remember(device, earlier, words);
}

clcuda_status clcuda_primitives_remember_shapes(clcuda_device *device, const char *words) {
    CLC_TRY(CLC_REPORT(clc_require(device, "device")));
    CLC_TRY(CLC_REPORT(clc_check_shape_words(&device->spec, words)));
    return CLC_REPORT(remember(device, NULL, words));
}

clcuda_status clcuda_primitives_recall_shapes(clcuda_device *device,
                                              char words[CLCUDA_SHAPES_BYTES]) {
    CLC_TRY(CLC_REPORT(clc_require(device, "device")));
    CLC_TRY(CLC_REPORT(clc_require_pointer(words, "the place for the words")));
    recall(device, words);
    return CLCUDA_OK;
}
