/* Compiles a unit for CUDA or HIP, and finds out its kernels and their signatures.
 *
 * Only the compiler's output says which kernels exist, but a probe must name its kernel in the
 * input. So the first run probes those that a scan of the source expects, and a second run is
 * needed only when the output holds others. supplement.h has another reason to run again.
 * Several units of C++ are each compiled so, and then
 * linked. */
#include "object/object.h"
#include "stream/compiler.h"
#include "stream/probe.h"

#include <string.h>

typedef struct {
    clc_arena arena;
    const clc_unit *unit;
    clc_rtc_request request;
    clc_text *log;
    clc_rtc_result result;
    clc_attempt attempt;
    bool is_narrow; /* some unit has been built with narrow warps, so all must be */
    clc_probes probes;
    clc_strings names, symbols; /* the kernels in the result */
} build;

static size_t index_of(const clc_strings *list, const char *string, size_t from) {
    while (from < list->count && strcmp(list->items[from], string) != 0)
        from++;
    return from;
}

static clcuda_status add_kernel(build *b, const char *name, const char *symbol) {
    if (index_of(&b->names, name, 0) < b->names.count)
        return CLCUDA_OK;
    CLC_TRY(clc_strings_add(&b->arena, &b->names, name));
    return clc_strings_add(&b->arena, &b->symbols, symbol);
}

static clcuda_status list_kernels(build *b) {
    const clc_strings *instances = &b->unit->instances;
    clc_strings symbols = {0};
    clc_strings names = {0};
    b->names = b->symbols = (clc_strings){0};
    CLC_TRY(clc_object_kernels(b->result.code, &b->arena, &symbols));
    for (size_t i = 0; i < instances->count; i++) {
        if (index_of(&symbols, b->result.lowered.items[i], 0) == symbols.count) {
            clc_text_format(b->log, "error: the instance '%s' is not a kernel\n",
                            instances->items[i]);
            return CLC_FAIL(CLCUDA_ERROR_BUILD, "an instance is not a kernel");
        }
        CLC_TRY(add_kernel(b, instances->items[i], b->result.lowered.items[i]));
    }
    for (size_t i = 0; i < symbols.count; i++)
        CLC_TRY(clc_strings_add(&b->arena, &names, clc_source_name(&b->arena, symbols.items[i])));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!*name || index_of(&names, name, 0) < i)
            continue;
        if (index_of(&names, name, i + 1) == names.count)
            CLC_TRY(add_kernel(b, name, symbols.items[i]));
        else
            clc_text_format(b->log,
                            "warning: kernel '%s' is overloaded, so that name opens none of them\n",
                            name);
    }
    return CLCUDA_OK;
}

static clcuda_status run(build *b, const clc_strings *first, const clc_strings *second) {
    const clc_strings *lists[] = {first, second};
    b->probes.names = (clc_strings){0};
    for (size_t l = 0; l < CLC_COUNT(lists); l++)
        for (size_t i = 0; lists[l] && i < lists[l]->count; i++)
            CLC_TRY(clc_strings_add(&b->arena, &b->probes.names, lists[l]->items[i]));
    const char *text = clc_probe_text(&b->arena, b->attempt.prelude, b->unit, &b->probes);
    if (!text)
        return CLC_NO_MEMORY();
    clc_text_free(b->log);
    clc_unit unit = *b->unit;
    unit.headers = b->attempt.headers;
    CLC_TRY(clc_rtc_run(&b->request, &unit, text, &b->arena, b->log, &b->result));
    return list_kernels(b);
}

static bool all_probed(const build *b) {
    for (size_t i = 0; i < b->names.count; i++)
        if (index_of(&b->probes.names, b->names.items[i], 0) == b->probes.names.count)
            return false;
    return true;
}

static clcuda_status run_attempt(build *b) {
    const clcuda_status status = run(b, &b->unit->instances, &b->unit->likely);
    /* The scan may have been wrong, and the user's errors read better without its echoes. */
    if (status == CLCUDA_ERROR_BUILD &&
        clc_probe_is_blamed(clc_text_string(b->log), &b->probes.names))
        return run(b, NULL, NULL);
    return status;
}

/* If none compiles, the shortest log has the fewest errors that are not the user's. */
static clcuda_status find_attempt(build *b) {
    clc_attempts attempts;
    CLC_TRY(clc_plan_attempts(&b->arena, b->request.dialect, b->unit, b->is_narrow, &attempts));
    const char *shortest = NULL;
    clc_fault fault = {0};
    for (size_t i = 0; i < attempts.count; i++) {
        b->attempt = attempts.items[i];
        const clcuda_status status = run_attempt(b);
        if (status != CLCUDA_ERROR_BUILD)
            return status;
        if (b->attempt.is_bare || (shortest && strlen(shortest) <= b->log->length))
            continue;
        fault = *clc_pending_fault();
        shortest = clc_arena_string(&b->arena, clc_text_string(b->log));
        if (!shortest)
            return CLC_NO_MEMORY();
    }
    clc_text_free(b->log);
    clc_text_add(b->log, shortest ? shortest : "");
    *clc_pending_fault() = fault;
    return CLCUDA_ERROR_BUILD;
}

/* NVRTC refuses all that is not marked for the device, be it only a host function's prototype, and
 * names the option that lets it pass. Other compilers need none. */
static clcuda_status find_attempt_and_option(build *b) {
    static const char option[] = "-default-device";
    const clcuda_status status = find_attempt(b);
    clc_strings *options = &b->request.options;
    if (status != CLCUDA_ERROR_BUILD || !strstr(clc_text_string(b->log), "using -default-device") ||
        index_of(options, option, 0) < options->count)
        return status;
    CLC_TRY(clc_strings_add(&b->arena, options, option));
    return find_attempt(b);
}

static clcuda_status probe_all(build *b) {
    const clc_strings names = b->names;
    clcuda_status status = run(b, &names, NULL);
    if (status == CLCUDA_ERROR_BUILD && b->unit->outline.namespaces.count) {
        b->probes.search_namespaces = true;
        status = run(b, &names, NULL);
        b->probes.search_namespaces = false;
    }
    return status;
}

static clcuda_status compile_cxx(build *b, clc_code *code) {
    const clc_unit *unit = b->unit;
    CLC_TRY(find_attempt_and_option(b));
    b->is_narrow |= b->attempt.is_narrow;
    if (!all_probed(b))
        CLC_TRY(probe_all(b));
    for (size_t i = 0; i < b->names.count; i++)
        CLC_TRY(clc_probe_read(b->result.code,
                               b->probes.first + index_of(&b->probes.names, b->names.items[i], 0),
                               b->names.items[i], b->symbols.items[i], unit, code));
    return CLCUDA_OK;
}

/* Leaves out the compiler's excerpts, which show the translation and not the user's source. */
static void add_complaints(clc_text *log, const char *whole) {
    for (const char *line = whole, *end; *line; line = end + (*end != '\0')) {
        end = line + strcspn(line, "\n");
        const char *word = line;
        while (word < end && !clc_starts_with(word, "error") && !clc_starts_with(word, "fatal"))
            word++;
        if (word < end && *line != ' ' && !clc_starts_with(line, "static "))
            clc_text_format(log, "%.*s\n", (int)(end - line), line);
    }
}

/* The front end knows the kernels, and has done the warning. */
static clcuda_status compile_translation(build *b, clc_code *code) {
    const clc_unit *unit = b->unit;
    clc_text log = {0};
    const clcuda_status status =
        clc_rtc_run(&b->request, unit, unit->text, &b->arena, &log, &b->result);
    if (status)
        add_complaints(b->log, clc_text_string(&log));
    else
        clc_text_add(b->log, clc_text_string(&log));
    clc_text_free(&log);
    CLC_TRY(status);
    return clc_kernel_list_add_all(&code->arena, &code->kernels, &unit->kernels);
}

static clcuda_status keep(clc_arena *arena, clc_bytes from, clc_bytes *to) {
    to->size = clc_object_is_text(from) ? strlen(from.data) : from.size;
    to->data = clc_arena_copy(arena, from.data, to->size);
    return to->data ? CLCUDA_OK : CLC_NO_MEMORY();
}

static clcuda_status configure(build *b) {
    const clc_options *options = &b->unit->options;
    clc_rtc_request *request = &b->request;
    request->options = (clc_strings){0};
    for (size_t i = 0; i < options->folders.count; i++)
        CLC_TRY(clc_strings_add(&b->arena, &request->options,
                                clc_arena_format(&b->arena, "-I%s", options->folders.items[i])));
    if (b->unit->takes_only_textures)
        CLC_TRY(clc_strings_add(&b->arena, &request->options, "-D__CLCUDA_ONLY_TEXTURES__"));
    CLC_TRY(request->compiler->configure(&b->arena, b->unit, request));
    for (size_t i = 0; i < options->other.count; i++)
        CLC_TRY(clc_strings_add(&b->arena, &request->options, options->other.items[i]));
    return CLCUDA_OK;
}

static clcuda_status compile_alone(build *b, clc_code *code) {
    CLC_TRY(configure(b));
    CLC_TRY(b->unit->is_translated ? compile_translation(b, code) : compile_cxx(b, code));
    if (!b->result.machine_code.size)
        return keep(&code->arena, b->result.code, &code->image);
    CLC_TRY(keep(&code->arena, b->result.code, &code->listing));
    return keep(&code->arena, b->result.machine_code, &code->image);
}

static clcuda_status compile_object(build *b, const clc_unit *unit, clc_code *code,
                                    clc_link_object *object) {
    clc_text *whole_log = b->log;
    clc_text log = {0}; /* which each run starts anew */
    b->unit = unit;
    b->log = &log;
    clcuda_status status = configure(b);
    if (!status)
        status = compile_cxx(b, code);
    b->probes.first += b->probes.names.count;
    *object = (clc_link_object){unit->name, b->result.code, b->result.machine_code};
    b->log = whole_log;
    clc_text_add(whole_log, clc_text_string(&log));
    clc_text_free(&log);
    return status;
}

/* It goes on past a unit with errors, so that the log has those of all. `agree` says whether all
 * have warps of one size. */
static clcuda_status compile_objects(build *b, clc_code *code, clc_link_object *objects,
                                     bool *agree) {
    const clc_unit *main_unit = b->unit;
    const size_t count = 1 + main_unit->further_count;
    bool first_is_narrow = false;
    clcuda_status status = CLCUDA_OK;
    for (size_t i = 0; i < count && (!status || status == CLCUDA_ERROR_BUILD); i++) {
        b->request.unit_number = i;
        const clc_unit unit = clc_unit_at(main_unit, i);
        const clcuda_status own = compile_object(b, &unit, code, &objects[i]);
        status = own ? own : status;
        first_is_narrow |= !i && b->is_narrow;
    }
    b->unit = main_unit;
    *agree = first_is_narrow == b->is_narrow;
    return status;
}

static clcuda_status compile_and_link(build *b, clc_code *code) {
    const size_t count = 1 + b->unit->further_count;
    clc_link_object *objects = clc_arena_alloc(&b->arena, count * sizeof *objects);
    if (!objects)
        return CLC_NO_MEMORY();
    b->request.is_relocatable = true;
    const size_t earlier_log = b->log->length;
    for (bool agree = false; !agree;) {
        code->kernels.count = 0;
        b->log->length = earlier_log;
        CLC_TRY(compile_objects(b, code, objects, &agree));
    }
    clc_link_job job = {&b->request, objects, count, .arena = &b->arena, .log = b->log};
    CLC_TRY(b->request.compiler->link(&job));
    clc_kernel_list_drop_namesakes(&code->kernels, b->log);
    return keep(&code->arena, job.image, &code->image);
}

clcuda_status clc_stream_find_compiler(const clc_stream_driver *driver,
                                       const clc_device_spec *device) {
    clc_rtc_request request = {.device = device};
    CLC_TRY(driver->compiler(device, &request.compiler));
    clc_arena arena = {0};
    const clcuda_status status = request.compiler->configure(&arena, &(clc_unit){0}, &request);
    clc_arena_free(&arena);
    return status;
}

clcuda_status clc_stream_compile(const clc_stream_driver *driver, const clc_stream_context *context,
                                 const clc_device_spec *device, const clc_unit *unit,
                                 clc_code *code, clc_text *log) {
    build b = {.unit = unit, .request = {.device = device, .context = context}, .log = log};
    CLC_TRY(driver->compiler(device, &b.request.compiler));
    const clcuda_status status =
        unit->further_count ? compile_and_link(&b, code) : compile_alone(&b, code);
    clc_arena_free(&b.arena);
    return status;
}
