#include "stream/supplement.h"

#include "embedded.h"

#include <string.h>

static const char ask_for_narrow_warps[] = "CLCUDA_WARP_32";

typedef enum { UNKNOWN_MASKS = 0, NARROW_MASKS = 32, WIDE_MASKS = 64 } mask_bits;

typedef struct {
    clc_arena *arena;
    const clc_dialect *dialect;
    const clc_unit *unit;
    clc_files headers;
    clc_attempts *attempts;
    bool overrules; /* what the source seems to declare, and what is installed */
} planner;

/* ---- Names ---- */

/* How the source mentions what this line offers. */
static clc_mention mention_of(const planner *p, const char *line, const char *end) {
    const char *name = end;
    if (clc_starts_with(line, "#define ") || clc_starts_with(line, "__CLCUDA_PROMOTES(")) {
        name = end = line + strcspn(line, " (") + 1;
        while (clc_is_name_char(*end))
            end++;
    } else if (clc_starts_with(line, "typedef ")) {
        for (name = --end; clc_is_name_char(name[-1]);)
            name--;
    }
    return name < end ? clc_outline_mention(&p->unit->outline, name, (size_t)(end - name))
                      : CLC_NOT_MENTIONED;
}

static bool is_wanted(const planner *p, const char *supplement, bool overrules) {
    for (const char *line = supplement, *end; line && *line; line = end + (*end != '\0')) {
        end = line + strcspn(line, "\n");
        const clc_mention mention = mention_of(p, line, end);
        if (mention == CLC_USED || (mention == CLC_DECLARED && overrules))
            return true;
    }
    return false;
}

static void add_offers(const planner *p, const char *supplement, clc_text *out) {
    for (const char *line = supplement, *end; *line; line = end + (*end != '\0')) {
        end = line + strcspn(line, "\n");
        const clc_mention mention = mention_of(p, line, end);
        /* libcu++ has an __any of its own. */
        const bool may_harm = p->unit->outline.has_foreign_header && mention == CLC_NOT_MENTIONED &&
                              clc_starts_with(line, "#define __");
        if (!may_harm && (p->overrules || mention != CLC_DECLARED))
            clc_text_format(out, "%.*s\n", (int)(end - line), line);
    }
}

static void add_if_wanted(const planner *p, const char *supplement, clc_text *out) {
    if (is_wanted(p, supplement, p->overrules))
        add_offers(p, supplement, out);
}

static bool is_included(const planner *p, const char *standard_text) {
    const clc_strings *names = &p->unit->outline.standard_headers;
    for (size_t i = 0; i < names->count; i++)
        if (clc_standard_header(names->items[i]) == standard_text)
            return true;
    return false;
}

static void add_implied_headers(const planner *p, clc_text *out) {
    /* A toolkit's header may define the same macros, without asking. */
    if (p->unit->outline.has_foreign_header && !p->overrules)
        return;
    clc_text offers = {0};
    for (const char *const *name = clc_implied_headers; *name; name++) {
        const char *text = clc_standard_header(*name);
        if (p->overrules || !is_included(p, text))
            add_if_wanted(p, text, &offers);
    }
    clc_add_yielding_macros(out, clc_text_string(&offers));
    out->failed |= offers.failed;
    clc_text_free(&offers);
}

/* ---- Warps ---- */

static bool mentions(const planner *p, const char *name) {
    return clc_outline_mention(&p->unit->outline, name, strlen(name)) != CLC_NOT_MENTIONED;
}

static bool uses_warps_without_masks(const planner *p) {
    static const char *const names[] = {"__shfl",   "__shfl_up",  "__shfl_down", "__shfl_xor",
                                        "__ballot", "__ballot64", "__any",       "__all"};
    for (size_t i = 0; i < CLC_COUNT(names); i++)
        if (mentions(p, names[i]))
            return true;
    return false;
}

static bool wants_warps(const planner *p) {
    return is_wanted(p, p->dialect->warps, p->overrules) ||
           is_wanted(p, clc_embedded_warp_collectives_cuh, p->overrules);
}

static void add_warps(const planner *p, mask_bits bits, clc_text *out) {
    const bool is_narrow = bits == NARROW_MASKS;
    if (!is_narrow && !wants_warps(p))
        return;
    clc_text_format(out, "#define CLCUDA_MASK_BITS %d\n#define CLCUDA_CUTS_MASKS %d\n", (int)bits,
                    mentions(p, ask_for_narrow_warps));
    add_offers(p, p->dialect->warps, out);
    add_offers(p, clc_embedded_warp_collectives_cuh, out);
    if (is_narrow) /* all of it: a local variable called warpSize says nothing of the rest */
        clc_text_add(out, p->dialect->narrow_warps);
}

/* ---- Headers ---- */

static const clc_stand_in *own_stand_in(const planner *p, const char *name) {
    static const clc_stand_in none;
    for (size_t i = 0; i < p->dialect->stand_in_count; i++)
        if (clc_has_word(p->dialect->stand_ins[i].names, name))
            return &p->dialect->stand_ins[i];
    return &none;
}

static void add_texts(const clc_stand_in *stand_in, clc_text *out) {
    for (size_t i = 0; i < CLC_COUNT(stand_in->texts) && stand_in->texts[i]; i++)
        clc_text_add(out, stand_in->texts[i]);
}

static const char *standard_header(const planner *p, const char *name) {
    const clc_stand_in *own = own_stand_in(p, name);
    const char *standard = clc_standard_header(name);
    const bool may_be_installed = own->installed && (p->unit->outline.has_foreign_header ||
                                                     (!own->only_beside_foreign && !p->overrules));
    const bool is_replaced = may_be_installed && !own->only_beside_foreign;
    clc_text text = {0};
    if (may_be_installed)
        clc_text_format(&text, "#if __has_include(<%s>)\n#include <%s>\n#%s\n", own->installed,
                        own->installed, is_replaced ? "else" : "endif");
    clc_text_line_directive(&text, 1, name);
    clc_add_yielding_macros(&text, standard ? standard : "");
    add_texts(own, &text);
    clc_text_add(&text, is_replaced ? "#endif\n" : "");
    clc_text_add(&text, clc_standard_addition(name));
    return clc_text_finish(&text, p->arena);
}

static clcuda_status add_header(clc_arena *arena, clc_files *headers, clc_file header) {
    if (!header.name || !header.text)
        return CLC_NO_MEMORY();
    for (size_t i = 0; i < headers->count; i++)
        if (strcmp(headers->items[i].name, header.name) == 0)
            return CLCUDA_OK;
    return clc_files_add(arena, headers, header);
}

static clcuda_status list_headers(const planner *p, bool is_bare, clc_files *headers) {
    *headers = (clc_files){0};
    for (size_t i = 0; i < p->unit->headers.count; i++)
        CLC_TRY(clc_files_add(p->arena, headers, p->unit->headers.items[i]));
    const clc_strings *names = &p->unit->outline.standard_headers;
    for (size_t i = 0; i < names->count; i++) {
        const char *text = is_bare ? clc_arena_format(p->arena, "#include <%s>\n", names->items[i])
                                   : standard_header(p, names->items[i]);
        const char *name = clc_arena_format(p->arena, CLC_STANDARD_PREFIX "%s", names->items[i]);
        CLC_TRY(add_header(p->arena, headers, (clc_file){name, text}));
        const char *installed = own_stand_in(p, names->items[i])->installed;
        if (p->unit->outline.has_computed_include && !is_bare &&
            !(installed && strcmp(installed, names->items[i]) == 0))
            CLC_TRY(add_header(p->arena, headers, (clc_file){names->items[i], text}));
    }
    /* Installed headers include these two. */
    clc_text integers = {0};
    clc_text_add(&integers, clc_embedded_installed_integers_cuh);
    clc_add_yielding_macros(&integers, clc_standard_header("stdint.h"));
    CLC_TRY(add_header(p->arena, headers,
                       (clc_file){"stdint.h", clc_text_finish(&integers, p->arena)}));
    return add_header(p->arena, headers, (clc_file){"hip/hip_runtime.h", "\n"});
}

/* ---- The order of attempts ---- */

static bool are_alike(const planner *p, const clc_attempt *a, const clc_attempt *b) {
    if (a->headers.count != b->headers.count)
        return false;
    for (size_t i = p->unit->headers.count; i < a->headers.count; i++)
        if (strcmp(a->headers.items[i].text, b->headers.items[i].text) != 0)
            return false;
    return strcmp(a->prelude, b->prelude) == 0;
}

static void keep_if_new(const planner *p, clc_attempt attempt) {
    for (size_t i = 0; i < p->attempts->count; i++) {
        clc_attempt *earlier = &p->attempts->items[i];
        if (are_alike(p, earlier, &attempt)) {
            earlier->is_bare &= attempt.is_bare;
            return;
        }
    }
    p->attempts->items[p->attempts->count++] = attempt;
}

static clcuda_status add_bare_attempt(const planner *p) {
    clc_attempt attempt = {.prelude = "", .is_bare = true};
    CLC_TRY(list_headers(p, true, &attempt.headers));
    keep_if_new(p, attempt);
    return CLCUDA_OK;
}

/* A prelude that is NULL has run out of memory. */
static clcuda_status add_with_prelude(const planner *p, const char *prelude, mask_bits bits) {
    if (!prelude)
        return CLC_NO_MEMORY();
    keep_if_new(p, (clc_attempt){prelude, p->headers, .is_narrow = bits == NARROW_MASKS});
    return CLCUDA_OK;
}

static clcuda_status add_attempt(const planner *p, mask_bits bits) {
    clc_text text = {0};
    add_implied_headers(p, &text);
    add_if_wanted(p, clc_embedded_portable_names_cuh, &text);
    add_if_wanted(p, p->dialect->names, &text);
    add_warps(p, bits, &text);
    const char *prelude = clc_text_finish(&text, p->arena);
    CLC_TRY(add_with_prelude(p, prelude, bits));
    const char *promotions = p->dialect->promotions;
    if (!is_wanted(p, promotions, true))
        return CLCUDA_OK;
    return add_with_prelude(p, clc_arena_format(p->arena, "%s%s", promotions, prelude), bits);
}

/* A mask of the wrong size does not compile, and that leads on to the next. The order matters only
 * where no mask is passed: HIP's own functions then keep the device's warps, and so does a source
 * that asks for their size and calls none of CUDA's. */
static clcuda_status add_each_width(const planner *p, bool must_be_narrow) {
    if (must_be_narrow)
        return add_attempt(p, NARROW_MASKS);
    if (!p->dialect->narrow_warps || !wants_warps(p))
        return add_attempt(p, UNKNOWN_MASKS);
    if (uses_warps_without_masks(p)) {
        CLC_TRY(add_attempt(p, WIDE_MASKS));
        return add_attempt(p, NARROW_MASKS);
    }
    if (is_wanted(p, p->dialect->narrow_warps, true))
        CLC_TRY(add_attempt(p, UNKNOWN_MASKS));
    CLC_TRY(add_attempt(p, NARROW_MASKS));
    return add_attempt(p, WIDE_MASKS);
}

clcuda_status clc_plan_attempts(clc_arena *arena, const clc_dialect *dialect, const clc_unit *unit,
                                bool must_be_narrow, clc_attempts *attempts) {
    planner p = {arena, dialect, unit, .attempts = attempts};
    attempts->count = 0;
    must_be_narrow =
        dialect->narrow_warps && (must_be_narrow || mentions(&p, ask_for_narrow_warps));
    CLC_TRY(list_headers(&p, false, &p.headers));
    if (unit->reads_more && !must_be_narrow) /* files that the scan has not seen */
        CLC_TRY(add_bare_attempt(&p));
    CLC_TRY(add_each_width(&p, must_be_narrow));
    p.overrules = true;
    CLC_TRY(list_headers(&p, false, &p.headers));
    CLC_TRY(add_each_width(&p, must_be_narrow));
    return must_be_narrow ? CLCUDA_OK : add_bare_attempt(&p);
}
