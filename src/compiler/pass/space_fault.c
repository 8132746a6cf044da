/* What is wrong with a pointer, in CUDA's words. */
#include "compiler/pass/space.h"
#include "compiler/source/position.h"

static const char *called(clt_tree *tree, clt_mention mention, const char *otherwise) {
    return *mention.name ? CLT_FORMAT(tree, "'%s'", mention.name) : otherwise;
}

static const char *at(clt_tree *tree, clc_place place) {
    if (!place)
        return "";
    const clc_position position = clc_locate(tree->reader, place);
    return CLT_FORMAT(tree, " at %s:%u", position.file, position.line);
}

static const char *describe(clt_tree *tree, const clt_space *space) {
    const clt_mention origin = space->seen[CLT_ORIGIN];
    if (clt_is_mixed(space->known))
        return "several kinds of memory";
    return CLT_FORMAT(
        tree, "%s memory (from %s%s)",
        space->known == CLT_GLOBAL     ? "global"
        : space->known == CLT_LOCAL    ? "shared"
        : space->known == CLT_CONSTANT ? "constant"
                                       : "a thread's own",
        called(tree, origin, space->known == CLT_CONSTANT ? "a literal" : "a temporary"),
        at(tree, origin.place));
}

static _Noreturn void refuse(const clt_solver *solver, clt_mention culprit, const char *fault) {
    clt_tree *tree = solver->tree;
    const bool is_in_callee = solver->is_binding && culprit.place != tree->place;
    clc_reader_fail(tree->reader, culprit.place, CLCUDA_ERROR_BUILD, "%s%s%s%s %s",
                    is_in_callee ? "after the call" : "", at(tree, is_in_callee ? tree->place : 0),
                    is_in_callee ? ", " : "", called(tree, culprit, "this pointer"), fault);
}

void clt_refuse_meeting(const clt_solver *solver, const clt_space *first, const clt_space *second) {
    clt_tree *tree = solver->tree;
    const clt_mention meeting = first->seen[CLT_MEETING];
    refuse(
        solver,
        solver->is_binding && meeting.name ? meeting : (clt_mention){solver->subject, tree->place},
        CLT_FORMAT(tree,
                   "may point to %s or to %s, and on OpenCL a pointer has one address space if "
                   "it is kept in global or constant memory, or in a struct that a kernel is given",
                   describe(tree, first), describe(tree, second)));
}

void clt_check_space(const clt_solver *solver, const clt_space *space, bool is_final) {
    clt_tree *tree = solver->tree;
    const clt_mention *seen = space->seen;
    if (is_final && space->known == CLT_CONSTANT && seen[CLT_WRITTEN].name)
        refuse(solver, seen[CLT_WRITTEN],
               CLT_FORMAT(tree, "is used to write to %s", describe(tree, space)));
    if (is_final && space->known == CLT_SAID_PRIVATE && seen[CLT_WRITTEN_ATOMICALLY].name)
        refuse(solver, seen[CLT_WRITTEN_ATOMICALLY],
               CLT_FORMAT(tree, "is used on %s, and atomics need global or shared memory",
                          describe(tree, space)));
    if (!seen[CLT_ACCESSED].name)
        return;
    if (seen[CLT_MADE_UP].name)
        refuse(solver, seen[CLT_MADE_UP],
               "is made from an integer, so its address space cannot be known, and on OpenCL it "
               "must be");
    if (is_final && (!space->known || clt_is_mixed(space->known)) && seen[CLT_PUNNED].name)
        refuse(solver, seen[CLT_ACCESSED],
               CLT_FORMAT(tree,
                          "is only ever stored as another type (see the cast%s), so its address "
                          "space cannot be known, and on OpenCL it must be",
                          at(tree, seen[CLT_PUNNED].place)));
}
