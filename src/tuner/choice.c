/* Keeps a tuning's result in the compile cache. The key cannot hold the files that a variant
 * includes, since only the front end finds them. So the entry has a digest of all that the winner
 * was built from, which a later reading of it must match. That also shows a damaged entry. */
#include "core/cache.h"
#include "tuner/tuner.h"

#include <string.h>

typedef struct {
    uint64_t point;
    clc_digest inputs;
} choice;

/* A container with no code has the back end, the target and all of the sources. */
static void add_sources(clc_text *text, clcuda_program *program) {
    clc_arena arena = {0};
    clc_bytes container = {0};
    const clc_origin origin = clc_origin_of(program);
    if (clc_container_write(&arena, &origin, &(clc_code){0}, &program->sources, &container))
        text->failed = true;
    clc_text_append(text, container.data, container.size);
    clc_arena_free(&arena);
}

static bool finish_digest(clc_text *text, clc_digest *digest) {
    const bool is_whole = !text->failed;
    *digest = clc_hash_wide(text->data, text->length);
    clc_text_free(text);
    return is_whole;
}

static void add_string(clc_text *text, const char *string) {
    clc_text_append(text, string ? string : "", string ? strlen(string) + 1 : 1);
}

static bool make_key(const clc_tuner *tuner, clc_digest *key) {
    const clcuda_tuning *asked = tuner->asked;
    const clcuda_context *context = tuner->program->context;
    const clcuda_device_info *device = clc_info(context);
    clcuda_program *unbuilt = NULL;
    if (!clc_cache_is_on() || clc_program_copy_unbuilt(tuner->program, &unbuilt))
        return false;
    clc_text text = {0};
    clc_text_format(&text, "tuning %s\n%s\n%s\n%u %d %zu\n", CLCUDA_VERSION, device->name,
                    device->driver_version, device->compute_units, context->is_checked,
                    asked->knob_count);
    for (const clcuda_knob *knob = asked->knobs; knob < asked->knobs + asked->knob_count; knob++) {
        clc_text_format(&text, "%s %zu\n", knob->macro ? knob->macro : "", knob->count);
        clc_text_append(&text, knob->values, knob->count * sizeof *knob->values);
    }
    add_string(&text, asked->problem);
    add_sources(&text, unbuilt);
    for (const char *const *option = asked->options; option && *option; option++)
        add_string(&text, *option);
    clcuda_program_release(unbuilt);
    return finish_digest(&text, key);
}

/* The front end leaves the files that it reads in the sources, and no compiler need run. */
static clcuda_status read_variant(const clc_tuner *tuner, size_t point, clcuda_program *unbuilt) {
    clc_sources *sources = &unbuilt->sources;
    sources->options = (clc_strings){0};
    CLC_TRY(clc_tuner_options(tuner, point, &sources->arena, &sources->options));
    clc_unit unit;
    const clcuda_status status = clc_unit_prepare(
        sources, &unbuilt->context->device->spec.capabilities, &unit, &unbuilt->log);
    clc_arena_free(&unit.arena);
    return status;
}

static bool describe(const clc_tuner *tuner, size_t point, choice *result) {
    clcuda_program *unbuilt = NULL;
    if (clc_program_copy_unbuilt(tuner->program, &unbuilt))
        return false;
    clc_text text = {.failed = read_variant(tuner, point, unbuilt) != CLCUDA_OK};
    clc_text_format(&text, "%zu\n", point);
    add_sources(&text, unbuilt);
    clcuda_program_release(unbuilt);
    result->point = point;
    return finish_digest(&text, &result->inputs);
}

bool clc_recall_choice(const clc_tuner *tuner, size_t *point) {
    clc_digest key;
    clc_text entry = {0};
    choice kept = {.point = UINT64_MAX};
    if (make_key(tuner, &key) && clc_cache_find(key, &entry) && entry.length == sizeof kept)
        memcpy(&kept, entry.data, sizeof kept);
    clc_text_free(&entry);
    choice now;
    *point = kept.point;
    return kept.point < tuner->points && describe(tuner, kept.point, &now) &&
           memcmp(&now, &kept, sizeof kept) == 0;
}

void clc_remember_choice(const clc_tuner *tuner, size_t point) {
    clc_digest key;
    choice made;
    if (make_key(tuner, &key) && describe(tuner, point, &made))
        (void)clc_cache_put(key, &made, sizeof made);
}
