/* The pointers in an object, as its type has them. */
#include "compiler/pass/space.h"

typedef void pointer_action(clt_solver *solver, clt_contents *first, clt_contents *second);

/* Acts on each pointer in two objects of the type. */
static void for_each_pointer(clt_solver *solver, const clt_type *type, clt_contents *first,
                             clt_contents *second, pointer_action *action) {
    type = clt_element_type(type);
    const clt_record *record = type->record;
    if (type->kind == CLT_POINTER)
        action(solver, first, second);
    if (!record || !record->holds_pointers ||
        (clt_find_contents(first)->is_outside && clt_find_contents(second)->is_outside))
        return;
    clt_charge_copy(solver->tree, record->members.count * sizeof(clt_field));
    for (size_t i = 0; i < record->members.count; i++) {
        const size_t offset = record->places[i].offset;
        if (clt_holds_pointers(record->members.items[i].type))
            for_each_pointer(solver, record->members.items[i].type,
                             clt_part_at(solver, first, offset),
                             clt_part_at(solver, second, offset), action);
    }
}

static void share_targets(clt_solver *solver, clt_contents *first, clt_contents *second) {
    const clt_referent target = clt_target_of(solver, first);
    clt_unify(solver, target, clt_target_of(solver, second));
}

static void mark_punned(clt_solver *solver, clt_contents *contents, clt_contents *same) {
    (void)same;
    clt_mention_space(solver, clt_target_of(solver, contents).where, CLT_PUNNED, "");
}

void clt_expand(clt_solver *solver, const clt_type *type, clt_contents *contents) {
    for (; clt_holds_pointers(type) && !type->record; type = type->of)
        if (type->kind == CLT_POINTER)
            contents = clt_target_of(solver, contents).what;
    if (!clt_holds_pointers(type) || clt_find_contents(contents)->expanded_as == type->record)
        return;
    for_each_pointer(solver, type, contents, contents, share_targets);
    clt_find_contents(contents)->expanded_as = type->record;
}

clt_referent clt_load_from(clt_solver *solver, const clt_type *type, clt_contents *from) {
    return type->kind == CLT_POINTER ? clt_target_of(solver, from) : (clt_referent){NULL, from};
}

void clt_store_in(clt_solver *solver, const clt_type *type, clt_contents *to, clt_referent value) {
    if (type->kind == CLT_POINTER)
        clt_unify(solver, clt_target_of(solver, to), value);
    else if (clt_holds_pointers(type))
        for_each_pointer(solver, type, to, value.what, share_targets);
}

void clt_recast(clt_solver *solver, const clt_type *from, const clt_type *to,
                clt_contents *contents) {
    if (from->kind == to->kind && from->record == to->record)
        return;
    for_each_pointer(solver, from, contents, contents, mark_punned);
    for_each_pointer(solver, to, contents, contents, mark_punned);
}

static void share_if_unknown(clt_solver *solver, clt_contents *contents, clt_contents *outside) {
    if (!clt_find_space(clt_target_of(solver, contents).where)->known)
        share_targets(solver, contents, outside);
}

void clt_leave_to_host(clt_solver *solver, const clt_type *type, clt_contents *contents,
                       clt_mention origin) {
    for_each_pointer(solver, type, contents, clt_outside_contents(solver, origin),
                     share_if_unknown);
}
