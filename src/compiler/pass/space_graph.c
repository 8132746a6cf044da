/* Unknown spaces, and the objects whose pointers point into them, as sets that merge. Chains of
 * pointers are as long as the source likes, so nothing here recurses. */
#include "compiler/pass/space.h"

clt_space *clt_new_space(clt_solver *solver) {
    return CLC_NEW(solver->tree->reader, clt_space);
}

clt_space *clt_known_space(clt_solver *solver, unsigned qualifiers, clt_mention origin) {
    clt_space *space = clt_new_space(solver);
    space->known = clt_space_bit(qualifiers);
    space->seen[CLT_ORIGIN] = origin;
    return space;
}

clt_space *clt_fixed_space(clt_solver *solver, unsigned qualifiers, clt_mention origin) {
    clt_space *space = clt_known_space(solver, qualifiers, origin);
    space->is_fixed = true;
    return space;
}

clt_space *clt_loosened(clt_solver *solver, clt_space *space) {
    space = clt_find_space(space);
    if (!space->is_fixed)
        return space;
    clt_space *loose = clt_known_space(solver, space->known, space->seen[CLT_ORIGIN]);
    loose->seen[CLT_MADE_UP] = space->seen[CLT_MADE_UP];
    return loose;
}

clt_contents *clt_new_contents(clt_solver *solver) {
    return CLC_NEW(solver->tree->reader, clt_contents);
}

clt_referent clt_new_referent(clt_solver *solver) {
    return (clt_referent){clt_new_space(solver), clt_new_contents(solver)};
}

clt_contents *clt_outside_contents(clt_solver *solver, clt_mention origin) {
    clt_contents *contents = clt_new_contents(solver);
    contents->is_outside = true;
    contents->target = (clt_referent){clt_fixed_space(solver, CLT_GLOBAL, origin), contents};
    return contents;
}

clt_space *clt_find_space(clt_space *space) {
    for (; space->same; space = space->same)
        if (space->same->same)
            space->same = space->same->same;
    return space;
}

clt_contents *clt_find_contents(clt_contents *contents) {
    for (; contents->same; contents = contents->same)
        if (contents->same->same)
            contents->same = contents->same->same;
    return contents;
}

/* ---- Parts ---- */

/* Where the part is, or belongs. The bits of a hash of its offset lead there. */
static clt_part **seek_part(clt_contents *contents, size_t offset) {
    clt_part **at = &contents->root;
    for (uint64_t path = offset * UINT64_C(0x9e3779b97f4a7c15); *at && (*at)->offset != offset;
         path <<= 1)
        at = &(*at)->branches[path >> 63];
    return at;
}

static void add_part(clt_solver *solver, clt_contents *whole, size_t offset, clt_contents *own) {
    clt_part *part = CLC_NEW(solver->tree->reader, clt_part);
    *part = (clt_part){offset, own, .next = whole->parts};
    *seek_part(whole, offset) = whole->parts = part;
}

static clt_contents *new_within(clt_solver *solver, const clt_contents *whole) {
    clt_contents *contents = clt_new_contents(solver);
    contents->is_given = whole->is_given;
    return contents;
}

clt_contents *clt_part_at(clt_solver *solver, clt_contents *contents, size_t offset) {
    contents = clt_find_contents(contents);
    if (!offset || contents->is_outside)
        return contents;
    if (!*seek_part(contents, offset))
        add_part(solver, contents, offset, new_within(solver, contents));
    return clt_find_contents((*seek_part(contents, offset))->contents);
}

clt_referent clt_target_of(clt_solver *solver, clt_contents *contents) {
    contents = clt_find_contents(contents);
    if (!contents->target.where) {
        contents->target = (clt_referent){clt_new_space(solver), new_within(solver, contents)};
        contents->target.where->is_given = contents->is_given;
    }
    return contents->target;
}

/* ---- Learning ---- */

static bool raises_doubt(size_t sighting) {
    return sighting == CLT_PUNNED || sighting == CLT_WRITTEN || sighting == CLT_WRITTEN_ATOMICALLY;
}

void clt_mention_space(clt_solver *solver, clt_space *space, clt_sighting sighting,
                       const char *name) {
    space = clt_find_space(space);
    if (space->seen[sighting].name)
        return;
    space->seen[sighting] = (clt_mention){name, solver->tree->place};
    if (raises_doubt(sighting))
        CLC_PUSH(solver->tree->reader, solver->doubtful, space);
    clt_check_space(solver, space, false);
}

void clt_unify_spaces(clt_solver *solver, clt_space *first, clt_space *second) {
    first = clt_find_space(first);
    second = clt_find_space(second);
    if (first == second)
        return;
    if (solver->moves_tables && (first->known | second->known) == (CLT_CONSTANT | CLT_GLOBAL)) {
        clt_space *table = first->known == CLT_CONSTANT ? first : second;
        table->known = 0;
        table->seen[CLT_ORIGIN] = (clt_mention){0};
        *solver->moves_tables = true;
    }
    first->is_fixed |= second->is_fixed;
    if (first->is_fixed && first->known && second->known && first->known != second->known)
        clt_refuse_meeting(solver, first, second);
    const bool may_clash = first->known ? second->is_given && !second->known
                                        : first->is_given && (second->known || second->is_given);
    second->same = first;
    first->known |= second->known;
    first->is_given |= second->is_given;
    for (size_t i = 0; i < CLT_SIGHTINGS; i++)
        if (!first->seen[i].name)
            first->seen[i] = second->seen[i];
    if (may_clash)
        clt_mention_space(solver, first, CLT_MEETING, solver->subject);
    clt_check_space(solver, first, false);
}

typedef struct clt_pair {
    clt_contents *first, *second;
    struct clt_pair *next;
} clt_pair;

static void put_off(clt_solver *solver, clt_contents *first, clt_contents *second) {
    clt_pair *pair = CLC_NEW(solver->tree->reader, clt_pair);
    *pair = (clt_pair){first, second, solver->pending};
    solver->pending = pair;
}

/* The one with more parts should stay, and a short list is quick to tell from a long one. */
static bool has_fewer_parts(const clt_contents *first, const clt_contents *second) {
    const clt_part *own = first->parts;
    const clt_part *other = second->parts;
    for (; own && other; own = own->next)
        other = other->next;
    return other != NULL;
}

static void merge(clt_solver *solver, clt_contents *first, clt_contents *second) {
    if (first->target.where && second->target.where) {
        clt_unify_spaces(solver, first->target.where, second->target.where);
        put_off(solver, first->target.what, second->target.what);
    }
    const bool swaps = !first->is_outside && (second->is_outside || has_fewer_parts(first, second));
    clt_contents *kept = swaps ? second : first;
    clt_contents *gone = swaps ? first : second;
    gone->same = kept;
    kept->is_given |= gone->is_given;
    if (!kept->target.where)
        kept->target = gone->target;
    for (const clt_part *part = gone->parts; part; part = part->next) {
        if (!kept->is_outside && !*seek_part(kept, part->offset)) {
            add_part(solver, kept, part->offset, part->contents);
            continue;
        }
        clt_contents *own = clt_part_at(solver, kept, part->offset);
        put_off(solver, swaps ? part->contents : own, swaps ? own : part->contents);
    }
}

void clt_unify_contents(clt_solver *solver, clt_contents *first, clt_contents *second) {
    clt_pair whole = {first, second, NULL};
    for (const clt_pair *pair = &whole; pair; pair = solver->pending) {
        solver->pending = pair->next;
        first = clt_find_contents(pair->first);
        second = clt_find_contents(pair->second);
        if (first != second)
            merge(solver, first, second);
    }
}

void clt_unify(clt_solver *solver, clt_referent first, clt_referent second) {
    clt_unify_spaces(solver, first.where, second.where);
    clt_unify_contents(solver, first.what, second.what);
}

/* ---- Schemes ---- */

static clt_contents *take_contents(clc_reader *reader, clt_scheme *scheme, clt_contents *contents) {
    contents = clt_find_contents(contents);
    if (!contents->number) {
        CLC_PUSH(reader, scheme->contents, contents);
        contents->number = (unsigned)scheme->contents.count;
    }
    return contents;
}

static clt_space *take_space(clc_reader *reader, clt_scheme *scheme, clt_space *space) {
    space = clt_find_space(space);
    if (!space->number) {
        CLC_PUSH(reader, scheme->spaces, space);
        space->number = (unsigned)scheme->spaces.count;
    }
    return space;
}

clt_scheme clt_generalize(clt_solver *solver, clt_contents_list roots) {
    clc_reader *reader = solver->tree->reader;
    const clt_function *function = solver->tree->function;
    clt_scheme scheme = {.roots = roots};
    for (size_t i = 0; i < roots.count; i++)
        roots.items[i] = take_contents(reader, &scheme, roots.items[i]);
    for (size_t i = 0; i < scheme.contents.count; i++) {
        clt_contents *contents = scheme.contents.items[i];
        if (contents->target.where) {
            contents->target.where = take_space(reader, &scheme, contents->target.where);
            contents->target.what = take_contents(reader, &scheme, contents->target.what);
        }
        for (clt_part *part = contents->parts; part; part = part->next)
            part->contents = take_contents(reader, &scheme, part->contents);
    }
    for (size_t i = 0; i < solver->doubtful.count; i++) {
        const clt_space *space = clt_find_space(solver->doubtful.items[i]);
        clt_check_space(solver, space, !space->number || (function && function->is_kernel));
    }
    return scheme;
}

static clt_space *copy_space(clt_solver *solver, const clt_space *space, const clt_mention *blame) {
    clt_charge_copy(solver->tree, sizeof *space);
    clt_space *copy = clt_new_space(solver);
    copy->known = space->known;
    copy->is_fixed = space->is_fixed;
    bool is_doubtful = false;
    for (size_t i = 0; i < CLT_SIGHTINGS; i++) {
        copy->seen[i] = blame && space->seen[i].name ? *blame : space->seen[i];
        is_doubtful |= space->seen[i].name && raises_doubt(i);
    }
    if (is_doubtful)
        CLC_PUSH(solver->tree->reader, solver->doubtful, copy);
    return copy;
}

clt_scheme clt_instantiate(clt_solver *solver, const clt_scheme *scheme, const clt_mention *blame) {
    clc_reader *reader = solver->tree->reader;
    clt_scheme copy = *scheme;
    clt_space **spaces = copy.spaces.items = CLC_NEW_ARRAY(reader, clt_space *, copy.spaces.count);
    clt_contents **all = CLC_NEW_ARRAY(reader, clt_contents *, copy.contents.count);
    copy.contents.items = all;
    copy.roots.items = CLC_NEW_ARRAY(reader, clt_contents *, copy.roots.count);
    for (size_t i = 0; i < copy.spaces.count; i++)
        spaces[i] = copy_space(solver, scheme->spaces.items[i], blame);
    clt_charge_copy(solver->tree, copy.contents.count * sizeof(clt_contents));
    for (size_t i = 0; i < copy.contents.count; i++)
        all[i] = clt_new_contents(solver);
    for (size_t i = 0; i < copy.contents.count; i++) {
        const clt_contents *original = scheme->contents.items[i];
        all[i]->is_outside = original->is_outside;
        if (original->target.where)
            all[i]->target = (clt_referent){spaces[original->target.where->number - 1],
                                            all[original->target.what->number - 1]};
        for (const clt_part *part = original->parts; part; part = part->next)
            add_part(solver, all[i], part->offset, all[part->contents->number - 1]);
    }
    for (size_t i = 0; i < copy.roots.count; i++)
        copy.roots.items[i] = all[scheme->roots.items[i]->number - 1];
    return copy;
}
