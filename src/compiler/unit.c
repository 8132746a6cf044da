#include "compiler/compiler.h"

#include "compiler/cxx.h"
#include "compiler/preparation.h"

static clcuda_status prepare(clc_sources *sources, const clc_capabilities *device, clc_unit *unit,
                             clc_reader *reader) {
    clcuda_language language = sources->language;
    if (language == CLCUDA_LANGUAGE_DETECT)
        CLC_TRY(clc_detect_language(reader, sources, &language));
    const bool is_left_to_device =
        device->language == language && !unit->is_checked && !unit->shifts_buffers;
    if (language == CLCUDA_LANGUAGE_CUDA_CXX)
        return is_left_to_device ? clc_prepare_cxx(reader, sources, unit)
                                 : clc_prepare_cuda_c(reader, sources, device, unit);
    if (sources->instances.count)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "'%s' is OpenCL C, which has no templates, so it has no instance '%s'",
                        sources->main.name, sources->instances.items[0]);
    return is_left_to_device ? clc_prepare_for_driver(reader, sources, device, unit)
                             : clc_prepare_translation(reader, sources, device, unit);
}

static void add_diagnostics(const clc_reader *reader, clcuda_status status, clc_text *log) {
    clc_text_add(log, clc_text_string(&reader->log));
    if ((status == CLCUDA_ERROR_BUILD || status == CLCUDA_ERROR_LIMIT) && !reader->error_count)
        clc_text_format(log, "%s\n", clc_pending_fault()->message);
}

static clcuda_status attempt(clc_sources *sources, const clc_capabilities *device, clc_unit *unit,
                             clc_text *log, bool *twins_clash) {
    unit->name = sources->main.name;
    unit->instances = sources->instances;
    unit->shifts_buffers = sources->shifts_buffers;
    unit->spares_registers = sources->spares_registers;
    unit->further = clc_arena_alloc(&unit->arena, sources->units.count * sizeof *unit->further);
    if (!unit->further)
        return CLC_NO_MEMORY();
    CLC_TRY(clc_options_parse(&unit->arena, &sources->options, sources->sealed, &unit->options));
    for (size_t i = 0; i < unit->options.other.count; i++) {
        const char *option = unit->options.other.items[i];
        unit->reads_more |=
            strstr(option, "include") || clc_starts_with(option, "-i") || *option != '-';
    }
    unit->is_checked =
        !unit->why_unchecked && sources->checking != CLC_CHECK_NEVER &&
        (sources->checking == CLC_CHECK_ALWAYS || (unit->options.flags & CLC_BUILD_CHECKED));
    clc_reader reader = {0};
    const clcuda_status status = prepare(sources, device, unit, &reader);
    add_diagnostics(&reader, status, log);
    sources->stack_bytes = unit->stack_bytes;
    *twins_clash = unit->has_twins && reader.met_redefinition;
    clc_reader_free(&reader);
    return status;
}

/* Forgets the attempt that has failed. */
static void start_again(clc_unit *unit, clc_text *log, size_t earlier_log) {
    clc_arena_free(&unit->arena);
    *unit = (clc_unit){.merges_twins = unit->merges_twins};
    log->length = earlier_log;
    clc_text_add(log, "");
}

clcuda_status clc_unit_prepare(clc_sources *sources, const clc_capabilities *device, clc_unit *unit,
                               clc_text *log) {
    *unit = (clc_unit){0};
    const size_t earlier_log = log->length;
    for (;;) {
        bool twins_clash = false;
        const clcuda_status status = attempt(sources, device, unit, log, &twins_clash);
        if (twins_clash && !unit->merges_twins) {
            /* Two files with the same text and "#pragma once" are two files. But where reading both
             * defines a thing twice, they are copies of one, as when two libraries each bring the
             * same header. */
            unit->merges_twins = true;
            start_again(unit, log, earlier_log);
        } else if (status && status != CLCUDA_ERROR_OUT_OF_HOST_MEMORY && unit->is_checked) {
            /* An OpenCL driver may take what we cannot, and without checks the text is smaller. */
            const char *message = clc_pending_fault()->message;
            start_again(unit, log, earlier_log);
            unit->why_unchecked =
                clc_arena_format(&unit->arena, "%.*s", (int)strcspn(message, "\n"), message);
            if (!unit->why_unchecked)
                return CLC_NO_MEMORY();
        } else {
            return status;
        }
    }
}

clcuda_status clc_unit_isolate(clc_sources *sources, const clc_capabilities *device, clc_unit *unit,
                               clc_text *log) {
    *unit = (clc_unit){.name = sources->main.name};
    CLC_TRY(clc_options_parse(&unit->arena, &sources->options, false, &unit->options));
    clc_reader reader = {0};
    const clcuda_status status = clc_prepare_in_isolation(&reader, sources, device, unit);
    add_diagnostics(&reader, status, log);
    clc_reader_free(&reader);
    return status;
}

static clcuda_status parse_declarations(clc_reader *reader, clc_sources *sources,
                                        const clc_capabilities *device, clc_unit *unit) {
    clcuda_language language = sources->language;
    if (language == CLCUDA_LANGUAGE_DETECT)
        CLC_TRY(clc_detect_language(reader, sources, &language));
    if (language != CLCUDA_LANGUAGE_OPENCL_C)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "'%s' is C++, and declarations are read only from OpenCL C",
                        sources->main.name);
    CLC_TRY(clc_options_parse(&unit->arena, &sources->options, true, &unit->options));
    unit->options.flags |= CLC_BUILD_NO_WARNINGS;
    const clcuda_status status = clc_prepare_translation(reader, sources, device, unit);
    if (status != CLCUDA_ERROR_BUILD)
        return status;
    const char *log = clc_text_string(&reader->log);
    return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "only the driver's compiler can read '%s': %.*s",
                    sources->main.name, (int)strcspn(log, "\n"), log);
}

clcuda_status clc_read_declarations(const clc_sources *sources, const clc_capabilities *device,
                                    clc_declarations *declarations) {
    clc_sources as_built = *sources;
    as_built.arena = (clc_arena){0};
    as_built.sealed = true;
    clc_unit unit = {.name = sources->main.name,
                     .declarations = declarations,
                     .is_only_parsed = true,
                     .merges_twins = true};
    clc_reader reader = {0};
    const clcuda_status status = parse_declarations(&reader, &as_built, device, &unit);
    clc_reader_free(&reader);
    clc_arena_free(&unit.arena);
    clc_arena_free(&as_built.arena);
    return status;
}

clc_unit clc_unit_at(const clc_unit *unit, size_t number) {
    clc_unit result = *unit;
    if (number) {
        const clc_further_unit *own = &unit->further[number - 1];
        result.name = own->name;
        result.text = own->text;
        result.likely = own->likely;
        result.instances = (clc_strings){0};
    }
    return result;
}
