/* Gives the nodes of one copy of a function their types, once its spaces are chosen.
 *
 * A record is copied for each combination of spaces among its own pointers. What those point to
 * keeps its type, so that a record that leads back to itself needs no care, and a pointer is cast
 * on its way into a member and out of it. */
#include "compiler/pass/space.h"

typedef struct {
    clt_solver solver;
    const clt_finding *findings; /* those to come, as with the callees */
    clt_function *const *callees;
    unsigned turn;
    unsigned spaces; /* of the latest node's object, or of what it points to; or 0 */
} typing;

static const clt_type *with_inner(clt_tree *tree, const clt_type *type, const clt_type *of,
                                  clt_record *record) {
    if (of == type->of && record == type->record)
        return type;
    clt_type *copy = CLC_NEW(tree->reader, clt_type);
    *copy = *type;
    copy->of = of;
    copy->record = record;
    copy->unlimited = NULL;
    return copy;
}

const clt_type *clt_in_space(clt_tree *tree, const clt_type *type, unsigned space) {
    space = clt_is_mixed(space) ? CLT_GLOBAL : space;
    const unsigned others = (CLT_SPACES | CLT_SAID_PRIVATE) & ~(space & CLT_SPACES);
    return clt_qualify(tree, clt_without(tree, type, others), space & CLT_SPACES);
}

unsigned clt_chosen_space(clt_space *space) {
    space = clt_find_space(space);
    return space->chosen ? space->chosen : space->known ? space->known : CLT_GLOBAL;
}

/* ---- Records ---- */

static const clt_type *settled(clt_tree *tree, const clt_type *type) {
    if (type->kind != CLT_POINTER && type->kind != CLT_ARRAY)
        return type;
    const clt_type *of = settled(tree, type->of);
    if (type->kind == CLT_POINTER && clt_space_of(type) == CLT_GENERIC)
        of = clt_in_space(tree, of, CLT_GLOBAL);
    return with_inner(tree, type, of, NULL);
}

void clt_settle_records(clt_tree *tree) {
    for (size_t i = 0; i < tree->defined_records.count; i++) {
        const clt_fields members = tree->defined_records.items[i]->members;
        for (size_t k = 0; k < members.count; k++)
            members.items[k].type = settled(tree, members.items[k].type);
    }
}

/* What has been made for the key that `scratch` holds. */
static void **made_for_key(clc_reader *reader) {
    const clc_text *key = &reader->scratch;
    return &clc_intern(reader, CLC_TOKEN_OTHER,
                       clc_reader_need(reader, key->failed ? NULL : key->data), key->length)
                ->meaning;
}

static void start_key(clc_reader *reader, unsigned number) {
    reader->scratch.length = 0;
    clc_text_format(&reader->scratch, "spaces in %u", number);
}

static void add_to_key(clc_reader *reader, const clt_type *type) {
    for (; type; type = type->of) {
        const unsigned facts[] = {type->qualifiers & CLT_SPACES,
                                  type->record ? type->record->number : 0};
        clc_text_append(&reader->scratch, facts, sizeof facts);
    }
}

static clt_record *copy_record(clt_tree *tree, const clt_record *record, clt_fields members) {
    clc_reader *reader = tree->reader;
    start_key(reader, record->number);
    for (size_t i = 0; i < members.count; i++)
        add_to_key(reader, members.items[i].type);
    void **made = made_for_key(reader);
    if (*made)
        return *made;
    clt_record *copy = *made = CLC_NEW(reader, clt_record);
    *copy = *record;
    copy->number = ++tree->numbers_given;
    copy->members = members;
    CLC_PUSH(reader, tree->records, copy);
    CLC_PUSH(reader, tree->defined_records, copy);
    return copy;
}

static const clt_type *type_with(typing *work, const clt_type *type, clt_contents *contents,
                                 bool is_member);

static clt_record *record_with(typing *work, clt_record *record, clt_contents *contents) {
    clt_tree *tree = work->solver.tree;
    contents = clt_find_contents(contents);
    if (contents->is_outside)
        return record;
    if (contents->typed.original == record && contents->typed.turn == work->turn)
        return contents->typed.copy;
    clt_charge_copy(tree, record->members.count * sizeof(clt_field));
    const clt_fields members = {CLC_NEW_ARRAY(tree->reader, clt_field, record->members.count),
                                record->members.count};
    bool differs = false;
    for (size_t i = 0; i < members.count; i++) {
        clt_field *member = &members.items[i];
        *member = record->members.items[i];
        if (clt_holds_pointers(member->type))
            member->type =
                type_with(work, member->type,
                          clt_part_at(&work->solver, contents, record->places[i].offset), true);
        differs |= member->type != record->members.items[i].type;
    }
    contents->typed.original = record;
    contents->typed.turn = work->turn;
    contents->typed.copy = differs ? copy_record(tree, record, members) : record;
    return contents->typed.copy;
}

/* ---- Types ---- */

static const clt_type *object_type(typing *work, const clt_type *type, clt_referent object) {
    return clt_in_space(work->solver.tree, type_with(work, type, object.what, false),
                        clt_chosen_space(object.where));
}

static const clt_type *type_with(typing *work, const clt_type *type, clt_contents *contents,
                                 bool is_member) {
    clt_tree *tree = work->solver.tree;
    if (!clt_holds_pointers(type))
        return type;
    if (type->record)
        return with_inner(tree, type, NULL, record_with(work, type->record, contents));
    if (type->kind == CLT_ARRAY)
        return with_inner(tree, type, type_with(work, type->of, contents, is_member), NULL);
    const clt_referent target = clt_target_of(&work->solver, contents);
    return with_inner(tree, type,
                      is_member ? clt_in_space(tree, type->of, clt_chosen_space(target.where))
                                : object_type(work, type->of, target),
                      NULL);
}

static const clt_type *next_type(typing *work, bool is_lvalue) {
    const clt_finding *finding = work->findings++;
    const clt_type *type = finding->type;
    if (is_lvalue || type->kind == CLT_POINTER)
        work->spaces = clt_chosen_space(finding->referent.where);
    if (is_lvalue)
        return object_type(work, type, finding->referent);
    if (type->kind != CLT_POINTER)
        return type_with(work, type, finding->referent.what, false);
    return with_inner(work->solver.tree, type, object_type(work, type->of, finding->referent),
                      NULL);
}

/* ---- Nodes ---- */

static clt_node *cast(clt_tree *tree, clt_node *value, const clt_type *to) {
    return clt_same_type(value->type, to) ? value : clt_convert(tree, value, to);
}

static void give_type(clt_variable *variable, const clt_type *type) {
    variable->entity.type = variable->node->type = type;
}

/* Each kernel has its own shared memory, and may keep other pointers there. */
static clt_variable *shared_variable_with(clt_tree *tree, const clt_variable *variable,
                                          const clt_type *type) {
    start_key(tree->reader, variable->entity.number);
    add_to_key(tree->reader, type);
    void **made = made_for_key(tree->reader);
    if (!*made) {
        *made = clt_copy_variable(tree, variable);
        give_type(*made, type);
    }
    return *made;
}

static clt_variable *type_variable(typing *work, clt_variable *variable) {
    const clt_type *type = next_type(work, true);
    if (!clt_holds_pointers(type) || variable->storage == CLT_IN_PROGRAM)
        return variable;
    if (variable->storage == CLT_IN_GROUP)
        return shared_variable_with(work->solver.tree, variable, type);
    give_type(variable, type);
    return variable;
}

/* Each space is a range of addresses to itself, but all have the null pointer. */
static clt_node *compare_across_spaces(clt_tree *tree, const clt_node *node) {
    clt_node *left = node->operands[0];
    clt_node *right = node->operands[1];
    if (node->op != CLT_EQUAL && node->op != CLT_UNEQUAL) {
        clt_node *order =
            clt_binary(tree, node->op, clt_integer(tree, CLT_INT, clt_space_of(left->type)),
                       clt_integer(tree, CLT_INT, clt_space_of(right->type)));
        return CLT_NODE(tree, CLT_COMMA, order->type, left, right, order);
    }
    clt_node *are_null = clt_binary(tree, CLT_BIT_AND, clt_unary(tree, CLT_NOT, left),
                                    clt_unary(tree, CLT_NOT, right));
    return clt_binary(tree, node->op, are_null, clt_integer(tree, CLT_INT, 1));
}

static bool compares_across_spaces(const clt_node *node) {
    return node->kind == CLT_BINARY && node->op >= CLT_LESS && node->op <= CLT_UNEQUAL &&
           node->operands[0]->type->kind == CLT_POINTER &&
           clt_space_of(node->operands[0]->type) != clt_space_of(node->operands[1]->type);
}

static clt_node *answer_for_space(clt_tree *tree, const clt_node *question) {
    clt_node *pointer = question->operands[0];
    if (clt_space_of(pointer->type) == clt_space_of(question->type))
        return cast(tree, pointer, question->type);
    return CLT_NODE(tree, CLT_COMMA, question->type, pointer,
                    clt_convert(tree, clt_integer(tree, CLT_INT, 0), question->type));
}

/* For a node whose operands each have one space. */
static clt_node *answer(clt_tree *tree, clt_node *node) {
    return compares_across_spaces(node) ? compare_across_spaces(tree, node)
           : clt_asks_for_space(node)   ? answer_for_space(tree, node)
                                        : node;
}

/* Whether the node must know where a mixed operand points. */
static bool needs_each_space(clt_tree *tree, const clt_node *node, const unsigned *spaces) {
    if (node->kind == CLT_LOAD || clt_is_assignment(node))
        return clt_is_mixed(spaces[0]);
    bool has_mixed = false;
    for (size_t i = 0; i < node->count; i++)
        has_mixed |= clt_is_mixed(spaces[i]);
    if (has_mixed && node->kind == CLT_PRINTF)
        CLT_FAIL(tree, "on OpenCL, a pointer that printf is given has one address space");
    return has_mixed && (node->kind == CLT_BUILTIN || compares_across_spaces(node));
}

/* A pointer in a member has another type than its value. */
static clt_node *follow_operand(clt_tree *tree, clt_node *node) {
    clt_node *operand = node->operands[0];
    switch (node->kind) {
    case CLT_MEMBER: return clt_member(tree, operand, node->index);
    case CLT_DECAY:
        return clt_same_type(node->type->of, operand->type->of) ? node : clt_load(tree, operand);
    case CLT_ADDRESS:
        return clt_same_type(node->type->of, operand->type) ? node : clt_address(tree, operand);
    case CLT_LOAD:
    case CLT_ASSIGN:
    case CLT_UPDATE:
    case CLT_POST_UPDATE:
        node->type = clt_unqualify(tree, operand->type);
        if (node->kind == CLT_ASSIGN)
            node->operands[1] = cast(tree, node->operands[1], node->type);
        return node;
    default: return node;
    }
}

static clt_node *type_node(typing *work, clt_node *node) {
    clt_tree *tree = work->solver.tree;
    work->spaces = 0;
    if (!node)
        return NULL;
    if (node->kind == CLT_VARIABLE)
        return type_variable(work, node->variable)->node;
    if (node->kind == CLT_DECLARE)
        node->variable = type_variable(work, node->variable);
    unsigned few[3] = {0};
    unsigned *spaces =
        node->count > CLC_COUNT(few) ? CLC_NEW_ARRAY(tree->reader, unsigned, node->count) : few;
    for (size_t i = 0; i < node->count; i++) {
        node->operands[i] = type_node(work, node->operands[i]);
        spaces[i] = work->spaces;
    }
    work->spaces = 0;
    tree->place = node->place;
    if (node->kind == CLT_CALL)
        node->function = *work->callees++;
    const clt_type *type = clt_has_finding(node) ? next_type(work, node->is_lvalue) : NULL;
    node->type = type ? type : node->type;
    if ((node->kind == CLT_ADDRESS || node->kind == CLT_DECAY) && clt_is_mixed(work->spaces) &&
        !clt_is_mixed(spaces[0]))
        return clt_mixed_address(tree, node);
    if (type && node->count && clt_holds_pointers(type))
        node = follow_operand(tree, node);
    node = needs_each_space(tree, node, spaces) ? clt_use_in_each_space(tree, node, spaces, answer)
                                                : answer(tree, node);
    return type && !node->is_lvalue && type->kind == CLT_POINTER ? cast(tree, node, type) : node;
}

void clt_type_function(clt_tree *tree, clt_function *function, const clt_summary *summary,
                       clt_function *const *callees, unsigned turn) {
    typing work = {{.tree = tree}, summary->findings.items, callees, .turn = turn};
    const clt_type *declared = function->entity.type;
    tree->place = function->entity.place;
    clt_type *type = clt_derive(
        tree, CLT_FUNCTION, type_with(&work, declared->of, summary->scheme.roots.items[0], false));
    for (size_t i = 0; i < function->parameters.count; i++) {
        clt_field parameter = declared->parameters.items[i];
        const clt_variable *variable = type_variable(&work, function->parameters.items[i]);
        if (clt_holds_pointers(parameter.type))
            parameter.type = variable->entity.type;
        CLC_PUSH(tree->reader, type->parameters, parameter);
    }
    function->entity.type = type;
    for (size_t i = 0; i < function->temporaries.count; i++)
        type_variable(&work, function->temporaries.items[i]);
    tree->function = function;
    function->body = type_node(&work, function->body);
    tree->function = NULL;
}

static clt_node *type_start(typing *work, clt_node *start, const clt_type *type) {
    if (!start || !clt_holds_pointers(type))
        return start;
    if (start->kind != CLT_LIST)
        return cast(work->solver.tree, type_node(work, start), type);
    clt_node *list = clt_remake(work->solver.tree, start, NULL);
    list->type = type;
    for (size_t i = 0; i < start->count; i++)
        list->operands[i] = type_start(work, start->operands[i], clt_part_type(type, i));
    return list;
}

void clt_type_variable(clt_tree *tree, clt_variable *variable, const clt_summary *summary,
                       unsigned turn) {
    typing work = {{.tree = tree}, summary->findings.items, .turn = turn};
    tree->place = variable->entity.place;
    give_type(variable,
              type_with(&work, variable->entity.type, summary->scheme.roots.items[0], false));
    variable->start = type_start(&work, variable->start, variable->entity.type);
}
