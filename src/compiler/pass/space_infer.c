/* Learns from each function which of its pointers share a space, and which spaces are known. The
 * order of statements does not count. */
#include "compiler/pass/space.h"

enum { RESULT, SHARED_VARIABLES, FIRST_PARAMETER }; /* the roots of a scheme */

typedef struct {
    clt_referent referent;
    clt_provenance *address;
} meaning;

typedef struct {
    clt_solver solver;
    clt_summary **summaries; /* by number, as is the next */
    meaning *variables;      /* those on the stack */
    clt_summary *summary;
    clt_contents_list roots;
} inference;

static meaning walk(inference *work, const clt_node *node);

/* Of the variable or member that a pointer is read from, or that an lvalue is reached through. */
static const char *name_of(const clt_node *node) {
    for (; node && node->kind != CLT_VARIABLE; node = node->count ? node->operands[0] : NULL) {
        if (node->kind == CLT_CALL)
            return node->function->entity.name;
        if (node->kind == CLT_CHOOSE)
            return "";
        if (node->kind == CLT_MEMBER && clt_holds_pointers(node->type) && !node->type->record)
            return node->operands[0]->type->record->members.items[node->index].name->text;
    }
    return node ? node->variable->entity.name : "";
}

/* ---- Variables ---- */

static clt_mention mention_of(const clt_variable *variable) {
    return (clt_mention){variable->entity.name, variable->entity.place};
}

/* A shared variable is one for all the functions of a kernel, and those that are dynamic alias. */
static clt_contents *lasting_contents(inference *work, const clt_variable *variable) {
    clt_solver *solver = &work->solver;
    const unsigned number = variable->entity.number;
    if (variable->storage == CLT_IN_GROUP)
        return clt_part_at(solver, work->roots.items[SHARED_VARIABLES],
                           (size_t)1 + (variable->is_dynamic ? 0 : number));
    const clt_summary *summary = work->summaries[number];
    return summary ? clt_instantiate(solver, &summary->scheme, NULL).roots.items[RESULT]
                   : clt_outside_contents(solver, mention_of(variable));
}

static meaning walk_variable(inference *work, const clt_variable *variable) {
    clt_solver *solver = &work->solver;
    const bool is_own = variable->storage == CLT_ON_STACK;
    meaning *own = &work->variables[variable->entity.number];
    if (is_own && own->referent.where)
        return *own;
    const meaning found = {
        .referent = {
            clt_fixed_space(solver, clt_qualifiers(variable->entity.type), mention_of(variable)),
            is_own ? clt_new_contents(solver) : lasting_contents(work, variable)}};
    if (is_own)
        *own = found;
    return found;
}

static bool is_address_sized(const clt_type *type) {
    return type->kind == CLT_LONG || type->kind == CLT_ULONG;
}

static void store_integer(inference *work, const clt_node *target, clt_provenance *value) {
    if (target->kind == CLT_VARIABLE && target->variable->storage == CLT_ON_STACK &&
        is_address_sized(target->type))
        clt_hold_provenance(&work->solver,
                            &work->variables[target->variable->entity.number].address, value);
}

/* ---- Expressions ---- */

static bool is_literal(const clt_node *node) {
    return clt_unconverted(node)->kind == CLT_INTEGER;
}

static meaning walk_conversion(inference *work, const clt_node *node) {
    clt_solver *solver = &work->solver;
    const clt_type *from = node->operands[0]->type;
    meaning value = walk(work, node->operands[0]);
    if (node->type->kind != CLT_POINTER) {
        if (from->kind == CLT_POINTER)
            value.address = clt_provenance_of(solver, value.referent);
        value.address = is_address_sized(node->type) ? value.address : NULL;
    } else if (from->kind == CLT_POINTER) {
        clt_recast(solver, from->of, node->type->of, value.referent.what);
    } else {
        value.referent = is_literal(node) ? clt_new_referent(solver)
                                          : clt_cast_to_pointer(solver, value.address);
        value.address = NULL;
    }
    return value;
}

/* As the value that `subject` is given. */
static meaning walk_for(inference *work, const clt_node *node, const char *subject) {
    const char *outer = work->solver.subject;
    work->solver.subject = subject;
    const meaning value = walk(work, node);
    work->solver.subject = outer;
    return value;
}

static meaning walk_assignment(inference *work, const clt_node *node) {
    clt_solver *solver = &work->solver;
    const clt_node *target = node->operands[0];
    const char *outer = solver->subject;
    const meaning object = walk_for(work, target, "");
    solver->subject = name_of(target);
    meaning value = walk(work, node->operands[1]);
    clt_mention_space(solver, object.referent.where, CLT_WRITTEN, solver->subject);
    if (node->kind == CLT_ASSIGN)
        clt_store_in(solver, node->type, object.referent.what, value.referent);
    else
        value.address = clt_combine_provenance(node, object.address, value.address);
    if (node->kind != CLT_ASSIGN || !is_literal(node->operands[1]))
        store_integer(work, target, value.address);
    solver->subject = outer;
    return (meaning){clt_load_from(solver, node->type, object.referent.what), value.address};
}

static meaning walk_binary(inference *work, const clt_node *node) {
    const meaning left = walk(work, node->operands[0]);
    const meaning right = walk(work, node->operands[1]);
    if (node->type->kind == CLT_POINTER)
        return left;
    /* Pointers into two spaces can be compared, and are then unequal. */
    if (node->operands[0]->type->kind == CLT_POINTER &&
        node->operands[1]->type->kind == CLT_POINTER && node->op != CLT_AND && node->op != CLT_OR &&
        (node->op == CLT_SUBTRACT || is_literal(node->operands[0]) ||
         is_literal(node->operands[1])))
        clt_unify_spaces(&work->solver, left.referent.where, right.referent.where);
    return (meaning){.address = clt_combine_provenance(node, left.address, right.address)};
}

static meaning walk_choice(inference *work, const clt_node *node) {
    walk_for(work, node->operands[0], "");
    const meaning yes = walk(work, node->operands[1]);
    const meaning no = walk(work, node->operands[2]);
    if (node->type->kind == CLT_POINTER)
        clt_unify(&work->solver, yes.referent, no.referent);
    else
        clt_store_in(&work->solver, node->type, yes.referent.what, no.referent);
    return (meaning){.referent = yes.referent};
}

static meaning walk_member(inference *work, const clt_node *node) {
    meaning part = walk(work, node->operands[0]);
    const size_t offset = node->operands[0]->type->record->places[node->index].offset;
    if (!clt_has_finding(node))
        return (meaning){0};
    /* Two objects stay apart when only their numbers meet. A base class leads back to its heir. */
    const bool is_apart =
        !clt_holds_pointers(node->type) && !node->type->record && node->type->kind != CLT_ARRAY;
    part.referent.what = is_apart ? clt_new_contents(&work->solver)
                                  : clt_part_at(&work->solver, part.referent.what, offset);
    if (!node->is_lvalue)
        part.referent = clt_load_from(&work->solver, node->type, part.referent.what);
    return part;
}

/* Of an array that is no lvalue, as in "f().items". */
static meaning walk_decay(inference *work, const clt_node *node) {
    clt_solver *solver = &work->solver;
    meaning array = walk(work, node->operands[0]);
    if (!node->operands[0]->is_lvalue)
        array.referent.where = clt_known_space(solver, 0, (clt_mention){"", node->place});
    array.referent.where = clt_loosened(solver, array.referent.where);
    if (!array.referent.what)
        array.referent.what = clt_new_contents(solver);
    return array;
}

/* A global pointer is a mixed one as it stands, so its copy is free to become that. */
static meaning walk_load(inference *work, const clt_node *node) {
    meaning value = walk(work, node->operands[0]);
    clt_referent *loaded = &value.referent;
    *loaded = clt_load_from(&work->solver, node->type, loaded->what);
    if (loaded->where && clt_find_space(loaded->where)->known == CLT_GLOBAL)
        loaded->where = clt_loosened(&work->solver, loaded->where);
    return value;
}

static meaning walk_access(inference *work, const clt_node *node) {
    const meaning pointer = walk(work, node->operands[0]);
    if (node->kind == CLT_INDEX)
        walk_for(work, node->operands[1], "");
    if (!clt_find_space(pointer.referent.where)->seen[CLT_ACCESSED].name)
        clt_mention_space(&work->solver, pointer.referent.where, CLT_ACCESSED, name_of(node));
    return pointer;
}

static meaning walk_call(inference *work, const clt_node *node) {
    clt_solver *solver = &work->solver;
    clt_function *callee = node->function;
    clt_referent *arguments = CLC_NEW_ARRAY(solver->tree->reader, clt_referent, node->count);
    for (size_t i = 0; i < node->count; i++)
        arguments[i] =
            walk_for(work, node->operands[i], callee->parameters.items[i]->entity.name).referent;
    const clt_mention blame = {callee->entity.name, node->place};
    const clt_scheme scheme =
        clt_instantiate(solver, &work->summaries[callee->entity.number]->scheme,
                        callee->is_library ? &blame : NULL);
    CLC_PUSH(solver->tree->reader, work->summary->calls,
             ((clt_call_site){callee, scheme.spaces, node->place}));
    const char *outer = solver->subject;
    solver->is_binding = true;
    clt_unify_contents(solver, scheme.roots.items[SHARED_VARIABLES],
                       work->roots.items[SHARED_VARIABLES]);
    for (size_t i = 0; i < node->count; i++) {
        const clt_entity *parameter = &callee->parameters.items[i]->entity;
        solver->subject = callee->is_library ? blame.name : parameter->name;
        clt_store_in(solver, parameter->type, scheme.roots.items[FIRST_PARAMETER + i],
                     arguments[i]);
    }
    solver->is_binding = false;
    solver->subject = outer;
    return (meaning){.referent = clt_load_from(solver, node->type, scheme.roots.items[RESULT])};
}

static meaning walk_builtin(inference *work, const clt_node *node) {
    clt_solver *solver = &work->solver;
    const char *name = node->builtin->name ? node->builtin->name : "";
    clt_referent first = {0};
    if (clt_asks_for_space(node)) {
        first = walk(work, node->operands[0]).referent;
        first.where =
            clt_known_space(solver, clt_space_of(node->type), (clt_mention){name, node->place});
        return (meaning){.referent = first};
    }
    for (size_t i = 0; i < node->count; i++) {
        const clt_referent pointer = walk_for(work, node->operands[i], name).referent;
        if (node->operands[i]->type->kind != CLT_POINTER)
            continue;
        clt_mention_space(solver, pointer.where, CLT_ACCESSED, name);
        if (first.where) { /* it copies */
            clt_unify_contents(solver, first.what, pointer.what);
            continue;
        }
        first = pointer;
        if (clt_builtin_writes(node))
            clt_mention_space(solver, pointer.where, CLT_WRITTEN, name);
        if (clt_is_atomic_builtin(node))
            clt_mention_space(solver, pointer.where, CLT_WRITTEN_ATOMICALLY, name);
    }
    if (clt_holds_pointers(node->type))
        CLT_FAIL(solver->tree, "the address spaces in this %s cannot be known",
                 clt_show(solver->tree, node->type));
    return (meaning){0};
}

static void walk_return(inference *work, const clt_node *value) {
    clt_solver *solver = &work->solver;
    const char *outer = solver->subject;
    solver->subject = solver->tree->function->entity.name;
    const meaning result = walk(work, value);
    clt_store_in(solver, value->type, work->roots.items[RESULT], result.referent);
    solver->subject = outer;
}

static meaning walk_by_kind(inference *work, const clt_node *node) {
    clt_solver *solver = &work->solver;
    meaning found = {0};
    switch (node->kind) {
    case CLT_VARIABLE: return walk_variable(work, node->variable);
    case CLT_STRING:
        found.referent.where =
            clt_fixed_space(solver, CLT_CONSTANT, (clt_mention){"", node->place});
        found.referent.what = clt_new_contents(solver);
        return found;
    case CLT_DEREFERENCE:
    case CLT_INDEX: return walk_access(work, node);
    case CLT_MEMBER: return walk_member(work, node);
    case CLT_LANE:
    case CLT_SWIZZLE:
        found = walk(work, node->operands[0]);
        if (node->kind == CLT_LANE)
            walk(work, node->operands[1]);
        return found;
    case CLT_LOAD: return walk_load(work, node);
    case CLT_ADDRESS:
        found.referent = walk(work, node->operands[0]).referent;
        found.referent.where = clt_loosened(solver, found.referent.where);
        store_integer(work, node->operands[0], NULL);
        return found;
    case CLT_DECAY: return walk_decay(work, node);
    case CLT_CONVERT: return walk_conversion(work, node);
    case CLT_BINARY: return walk_binary(work, node);
    case CLT_CHOOSE: return walk_choice(work, node);
    case CLT_ASSIGN:
    case CLT_UPDATE:
    case CLT_POST_UPDATE: return walk_assignment(work, node);
    case CLT_CALL: return walk_call(work, node);
    case CLT_BUILTIN: return walk_builtin(work, node);
    case CLT_DECLARE: walk(work, node->variable->node); break;
    case CLT_RETURN:
        if (node->operands[0])
            walk_return(work, node->operands[0]);
        return found;
    default: break;
    }
    for (size_t i = 0; i < node->count; i++)
        found = node->operands[i] ? walk(work, node->operands[i]) : (meaning){0};
    return node->kind == CLT_COMMA || node->kind == CLT_STATEMENTS ? found : (meaning){0};
}

static meaning walk(inference *work, const clt_node *node) {
    clt_tree *tree = work->solver.tree;
    const clc_place outer = tree->place;
    if (node->kind != CLT_VARIABLE)
        tree->place = node->place;
    const meaning found = walk_by_kind(work, node);
    if (clt_has_finding(node)) {
        const bool is_pointer = !node->is_lvalue && node->type->kind == CLT_POINTER;
        clt_expand(&work->solver, is_pointer ? node->type->of : node->type, found.referent.what);
        CLC_PUSH(tree->reader, work->summary->findings,
                 ((clt_finding){node->type, found.referent}));
    }
    tree->place = outer;
    return found;
}

/* ---- Functions, and the variables of the program ---- */

static void add_root(inference *work, clt_contents *root) {
    CLC_PUSH(work->solver.tree->reader, work->roots, root);
}

static void start(inference *work, const clt_entity *entity) {
    clt_tree *tree = work->solver.tree;
    tree->place = entity->place;
    work->solver = (clt_solver){tree, .subject = "", .moves_tables = work->solver.moves_tables};
    work->summary = CLC_NEW(tree->reader, clt_summary);
    work->roots = (clt_contents_list){0};
    add_root(work, clt_new_contents(&work->solver));
    add_root(work, clt_new_contents(&work->solver));
}

static void finish(inference *work, const clt_entity *entity) {
    clt_settle_casts(&work->solver);
    work->summary->scheme = clt_generalize(&work->solver, work->roots);
    work->summaries[entity->number] = work->summary;
}

static bool may_replace(const clt_node *node, const void *variable) {
    return (node->kind == CLT_ASSIGN || node->kind == CLT_ADDRESS) &&
           node->operands[0] == ((const clt_variable *)variable)->node;
}

/* A pointer that the kernel replaces may become mixed. Any other stays quick to use. */
static void receive_from_host(clt_solver *solver, const clt_variable *parameter,
                              clt_contents *contents) {
    const clt_mention origin = mention_of(parameter);
    clt_contents *outside = clt_outside_contents(solver, origin);
    if (parameter->entity.type->kind == CLT_POINTER &&
        clt_holds(solver->tree->function->body, may_replace, parameter))
        clt_store_in(solver, parameter->entity.type, contents,
                     (clt_referent){clt_known_space(solver, CLT_GLOBAL, origin), outside});
    else
        clt_unify_contents(solver, outside, contents);
}

static void summarize_function(inference *work, clt_function *function) {
    clt_solver *solver = &work->solver;
    start(work, &function->entity);
    solver->tree->function = function;
    clt_expand(solver, function->entity.type->of, work->roots.items[RESULT]);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const clt_variable *parameter = function->parameters.items[i];
        clt_contents *contents = walk_variable(work, parameter).referent.what;
        contents->is_given = true;
        if (function->is_kernel)
            receive_from_host(solver, parameter, contents);
        add_root(work, contents);
        walk(work, parameter->node);
        store_integer(work, parameter->node, NULL);
    }
    for (size_t i = 0; i < function->temporaries.count; i++)
        walk(work, function->temporaries.items[i]->node);
    walk(work, function->body);
    finish(work, &function->entity);
}

static void walk_start(inference *work, const clt_node *start, clt_contents *contents) {
    if (!start || !clt_holds_pointers(start->type))
        return;
    const clt_record *record = start->type->record;
    if (start->kind != CLT_LIST) {
        const clt_referent value = walk(work, start).referent;
        if (value.where)
            clt_find_space(value.where)->is_fixed = true;
        clt_store_in(&work->solver, start->type, contents, value);
    }
    for (size_t i = 0; start->kind == CLT_LIST && i < start->count; i++)
        walk_start(work, start->operands[i],
                   clt_part_at(&work->solver, contents, record ? record->places[i].offset : 0));
}

static void summarize_variable(inference *work, const clt_variable *variable) {
    clt_solver *solver = &work->solver;
    start(work, &variable->entity);
    solver->subject = variable->entity.name;
    clt_contents *contents = work->roots.items[RESULT];
    walk_start(work, variable->start, contents);
    clt_leave_to_host(solver, variable->entity.type, contents, mention_of(variable));
    clt_expand(solver, variable->entity.type, contents);
    finish(work, &variable->entity);
}

clt_summary **clt_summarize(clt_tree *tree, clt_functions callees_first, bool *moves_tables) {
    const size_t count = (size_t)tree->numbers_given + 1;
    inference work = {{.tree = tree},
                      CLC_NEW_ARRAY(tree->reader, clt_summary *, count),
                      .variables = CLC_NEW_ARRAY(tree->reader, meaning, count)};
    work.solver.moves_tables = moves_tables;
    for (size_t i = 0; i < tree->variables.count; i++)
        if (clt_holds_pointers(tree->variables.items[i]->entity.type))
            summarize_variable(&work, tree->variables.items[i]);
    for (size_t i = 0; i < callees_first.count; i++)
        summarize_function(&work, callees_first.items[i]);
    tree->function = NULL;
    return work.summaries;
}
