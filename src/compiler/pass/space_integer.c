/* Addresses that pass through integers, as in "(T *)(((size_t)p + 15) & ~15)". An integer that is
 * worked out from just one pointer leads back into that pointer's space. */
#include "compiler/pass/space.h"

/* Variables share it with the values that they are given. */
struct clt_provenance {
    clt_referent referent; /* none for a variable that holds some other number */
    bool is_spoiled;       /* such a variable is given something else too */
};

struct clt_cast {
    const clt_provenance *address;
    clt_space *space;
    clt_mention mention;
    struct clt_cast *earlier;
};

static bool is_address(const clt_provenance *address) {
    return address && address->referent.where;
}

clt_provenance *clt_provenance_of(clt_solver *solver, clt_referent referent) {
    clt_provenance *address = CLC_NEW(solver->tree->reader, clt_provenance);
    address->referent = referent;
    return address;
}

static bool are_alike(clt_space *first, clt_space *second) {
    first = clt_find_space(first);
    second = clt_find_space(second);
    return first == second || (first->known && first->known == second->known);
}

void clt_hold_provenance(clt_solver *solver, clt_provenance **held, clt_provenance *value) {
    if (!*held)
        *held = value ? value : clt_provenance_of(solver, (clt_referent){0});
    else if (!is_address(*held) || !is_address(value) || value->is_spoiled ||
             !are_alike((*held)->referent.where, value->referent.where))
        (*held)->is_spoiled = true;
    else
        clt_unify(solver, (*held)->referent, value->referent);
}

/* A remainder, a few low bits and a difference are not addresses. */
clt_provenance *clt_combine_provenance(const clt_node *operation, clt_provenance *left,
                                       clt_provenance *right) {
    const clt_operator op = operation->op;
    const clt_node *mask = operation->operands[1];
    if (op == CLT_REMAINDER || op >= CLT_LESS || is_address(left) == is_address(right) ||
        (op == CLT_BIT_AND && mask->kind == CLT_INTEGER && mask->integer <= UINT32_MAX))
        return NULL;
    return is_address(left) ? left : op == CLT_SUBTRACT ? NULL : right;
}

clt_referent clt_cast_to_pointer(clt_solver *solver, const clt_provenance *address) {
    const clt_referent referent =
        is_address(address) ? address->referent : clt_new_referent(solver);
    struct clt_cast *cast = CLC_NEW(solver->tree->reader, struct clt_cast);
    *cast = (struct clt_cast){
        address, referent.where, {solver->subject, solver->tree->place}, solver->casts};
    solver->casts = cast;
    return referent;
}

void clt_settle_casts(clt_solver *solver) {
    for (const struct clt_cast *cast = solver->casts; cast; cast = cast->earlier) {
        solver->tree->place = cast->mention.place;
        if (!is_address(cast->address) || cast->address->is_spoiled)
            clt_mention_space(solver, cast->space, CLT_MADE_UP, cast->mention.name);
    }
}
