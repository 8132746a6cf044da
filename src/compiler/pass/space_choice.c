/* A pointer that is chosen and used at once needs no space of its own: the use moves into the arms
 * of the choice.
 *
 *     (c ? p : q)[i]     c ? p[i] : q[i]
 *     *max(&a, &b)       a copy of max that returns the value
 *     f(c ? &a : &b)     f((t = c ? a : b, &t)) if f only reads a reference, or else
 *                        c ? f(&a) : f(&b) if the spaces look different */
#include "compiler/pass/space.h"

typedef struct {
    clt_function *reader; /* if it chooses its result: the copy that returns what that points to */
    bool writes;          /* anything but its own variables */
    bool meets_others;    /* work-items, so all must make the same call */
} traits;

typedef struct {
    clt_tree *tree;
    struct {
        struct entry {
            traits function;
            bool escapes; /* a parameter, which is used otherwise than to read its object */
        } * items;
        size_t count;
    } known; /* by number */
} rewriting;

static struct entry *entry_of(rewriting *work, const clt_entity *entity) {
    while (work->known.count <= entity->number)
        CLC_PUSH(work->tree->reader, work->known, (struct entry){0});
    return &work->known.items[entity->number];
}

static traits traits_of(rewriting *work, const clt_function *function) {
    return entry_of(work, &function->entity)->function;
}

/* ---- Addresses ---- */

/* The operand whose object or address the node only leads on from; or NULL. */
static clt_node **source_of(clt_node *node) {
    const bool is_pointer = !node->is_lvalue && node->type->kind == CLT_POINTER;
    switch (node->kind) {
    case CLT_DEREFERENCE:
    case CLT_INDEX:
    case CLT_ADDRESS: return node->operands;
    case CLT_MEMBER:
    case CLT_DECAY: return node->operands[0]->is_lvalue ? node->operands : NULL;
    case CLT_BINARY:
    case CLT_CONVERT:
        return is_pointer && node->operands[0]->type->kind == CLT_POINTER ? node->operands : NULL;
    case CLT_COMMA: return is_pointer ? &node->operands[node->count - 1] : NULL;
    default: return NULL;
    }
}

static clt_node *root_of(clt_node *node) {
    for (clt_node **source; (source = source_of(node));)
        node = *source;
    return node;
}

static bool is_chosen(rewriting *work, clt_node *address) {
    const clt_node *root = root_of(address);
    return root->kind == CLT_CHOOSE ||
           (root->kind == CLT_CALL && traits_of(work, root->function).reader);
}

/* The spaces that the arms of a choice plainly have, with CLT_GENERIC for any other. */
static unsigned apparent_spaces(const clt_function *function, clt_node *address) {
    const clt_node *root = root_of(address);
    if (root->kind == CLT_CHOOSE)
        return apparent_spaces(function, root->operands[1]) |
               apparent_spaces(function, root->operands[2]);
    if (root->is_lvalue)
        return clt_space_bit(clt_qualifiers(root->type));
    if (root->kind == CLT_CONVERT && root->operands[0]->kind == CLT_INTEGER)
        return 0;
    for (size_t i = 0; function->is_kernel && i < function->parameters.count; i++)
        if (root->kind == CLT_LOAD && root->operands[0] == function->parameters.items[i]->node)
            return CLT_GLOBAL;
    return CLT_GENERIC;
}

/* The pointer through which an lvalue is just its object, or a member of that; else NULL. */
static clt_node *plain_pointer(clt_node *object) {
    while (object->kind == CLT_MEMBER)
        object = object->operands[0];
    if (object->kind != CLT_DEREFERENCE || (object->type->qualifiers & CLT_VOLATILE))
        return NULL;
    return object->operands[0];
}

/* Past casts that change only qualifiers, and past "&*". */
static clt_node *bare(clt_node *pointer) {
    while (pointer->count) {
        clt_node *inner = pointer->operands[0];
        if (pointer->kind == CLT_ADDRESS && inner->kind == CLT_DEREFERENCE)
            inner = inner->operands[0];
        else if (pointer->kind != CLT_CONVERT || inner->type->kind != CLT_POINTER ||
                 !clt_same_type(pointer->type->of, inner->type->of))
            break;
        pointer = inner;
    }
    return pointer;
}

/* ---- What functions do ---- */

/* Stores to variables on the stack count only with `all_stores`, and never those to temporaries. */
static void add_effects(rewriting *work, clt_node *node, bool all_stores, traits *found) {
    if (!node)
        return;
    if (clt_is_assignment(node)) {
        const clt_node *root = root_of(node->operands[0]);
        found->writes |= root->kind != CLT_VARIABLE || root->variable->storage != CLT_ON_STACK ||
                         (all_stores && *root->variable->entity.name);
    } else if (node->kind == CLT_CALL) {
        found->writes |= traits_of(work, node->function).writes;
        found->meets_others |= traits_of(work, node->function).meets_others;
    } else if (node->kind == CLT_BUILTIN) {
        const char *name = node->builtin->name ? node->builtin->name : "";
        found->meets_others |= strstr(name, "barrier") || strstr(name, "warp");
        for (size_t i = 0; *name && i < node->count; i++)
            found->writes |= node->operands[i]->type->kind == CLT_POINTER;
    }
    found->writes |= found->meets_others || node->kind == CLT_ASSEMBLY;
    for (size_t i = 0; i < node->count; i++)
        add_effects(work, node->operands[i], all_stores, found);
}

static bool only_reads(rewriting *work, const clt_function *function, size_t index) {
    const clt_entity *parameter = &function->parameters.items[index]->entity;
    return parameter->type->reference && !entry_of(work, parameter)->escapes;
}

static bool is_variable_value(clt_node *pointer) {
    pointer = pointer ? bare(pointer) : NULL;
    return pointer && pointer->kind == CLT_LOAD && pointer->operands[0]->kind == CLT_VARIABLE;
}

static void find_escapes(rewriting *work, clt_node *node) {
    if (!node || (node->kind == CLT_LOAD && is_variable_value(plain_pointer(node->operands[0]))))
        return;
    if (node->kind == CLT_VARIABLE)
        entry_of(work, &node->variable->entity)->escapes = true;
    for (size_t i = 0; i < node->count; i++)
        if (node->kind != CLT_CALL || !only_reads(work, node->function, i) ||
            !is_variable_value(node->operands[i]))
            find_escapes(work, node->operands[i]);
}

static void learn(rewriting *work, const clt_function *function) {
    traits found = {0};
    add_effects(work, function->body, false, &found);
    find_escapes(work, function->body);
    entry_of(work, &function->entity)->function = found;
}

/* ---- Moving a use ---- */

static clt_node *move_use(rewriting *work, clt_node *use);

static bool is_cheap_to_repeat(const clt_node *node) {
    if (node->kind == CLT_CALL || node->kind == CLT_CHOOSE || node->kind == CLT_STATEMENTS)
        return false;
    for (size_t i = 0; i < node->count; i++)
        if (!is_cheap_to_repeat(node->operands[i]))
            return false;
    return true;
}

void clt_work_out_first(clt_tree *tree, clt_node **value, clt_nodes *steps) {
    clt_node *kept = clt_new_temporary(tree, clt_unqualify(tree, (*value)->type))->node;
    clt_node *store = clt_assign(tree, kept, *value);
    CLC_PUSH(tree->reader, *steps, store);
    *value = clt_load(tree, kept);
}

/* Leaves nothing on the way to the choice that cannot be repeated, such as a shuffle. Returns where
 * the choice is. */
static clt_node **clear_way(clt_tree *tree, clt_node **at, clt_nodes *steps) {
    for (; (*at)->kind == CLT_COMMA; *at = (*at)->operands[(*at)->count - 1])
        for (size_t i = 0; i + 1 < (*at)->count; i++)
            CLC_PUSH(tree->reader, *steps, (*at)->operands[i]);
    clt_node *node = *at;
    if (node->kind == CLT_CHOOSE) {
        clt_work_out_first(tree, node->operands, steps);
        return at;
    }
    clt_node **choice = clear_way(tree, source_of(node), steps);
    if (node->count > 1 && !is_cheap_to_repeat(node->operands[1]))
        clt_work_out_first(tree, &node->operands[1], steps);
    return choice;
}

static clt_node *move_into_arms(rewriting *work, clt_node *use, size_t index) {
    clt_tree *tree = work->tree;
    clt_nodes steps = {0};
    for (size_t i = 0; i < use->count; i++)
        if (i != index && !is_cheap_to_repeat(use->operands[i]))
            clt_work_out_first(tree, &use->operands[i], &steps);
    clt_node **at = clear_way(tree, &use->operands[index], &steps);
    clt_node *choice = *at;
    clt_node *blank = *at = clt_new_node(tree, CLT_COMMA, choice->type, NULL, 1);
    for (size_t arm = 1; arm <= 2; arm++) {
        clt_node *own = arm == 1 ? clt_copy(tree, use) : use;
        clt_node **spot = &own->operands[index];
        while ((*spot)->kind != blank->kind)
            spot = source_of(*spot);
        *spot = choice->operands[arm];
        choice->operands[arm] = move_use(work, own);
    }
    choice->type = use->type;
    CLC_PUSH(tree->reader, steps, choice);
    return clt_new_node(tree, CLT_COMMA, choice->type, steps.items, steps.count);
}

static clt_node *read_through(rewriting *work, clt_node *pointer) {
    return move_use(work, clt_load(work->tree, clt_dereference(work->tree, pointer)));
}

static bool can_be_read(const clt_type *pointer) {
    const clt_type *type = pointer->of;
    return pointer->kind == CLT_POINTER && type->kind != CLT_VOID && type->kind != CLT_ARRAY &&
           !(type->qualifiers & CLT_VOLATILE) && (!type->record || type->record->is_complete);
}

/* Whether nothing is written between working out the arguments and the end of the call. */
static bool is_pure_call(rewriting *work, clt_node *call) {
    traits found = {0};
    add_effects(work, call, true, &found);
    return !found.writes;
}

static clt_node *move_call(rewriting *work, clt_node *call) {
    clt_tree *tree = work->tree;
    bool is_pure = false;
    for (size_t i = 0; i < call->count; i++) {
        clt_node *argument = call->operands[i];
        if (!can_be_read(argument->type) || !only_reads(work, call->function, i) ||
            !is_chosen(work, argument) || !(is_pure = is_pure || is_pure_call(work, call)))
            continue;
        clt_node *value = read_through(work, argument);
        clt_node *kept = clt_new_temporary(tree, value->type)->node;
        call->operands[i] = CLT_NODE(tree, CLT_COMMA, argument->type, clt_assign(tree, kept, value),
                                     clt_convert(tree, clt_address(tree, kept), argument->type));
    }
    for (size_t i = 0; i < call->count && !traits_of(work, call->function).meets_others; i++) {
        if (call->operands[i]->type->kind != CLT_POINTER ||
            root_of(call->operands[i])->kind != CLT_CHOOSE)
            continue;
        if (clt_is_mixed(apparent_spaces(tree->function, call->operands[i])))
            return move_into_arms(work, call, i);
    }
    return call;
}

static clt_node *members_of(clt_tree *tree, const clt_node *object, clt_node *whole) {
    return object->kind == CLT_MEMBER
               ? clt_member(tree, members_of(tree, object->operands[0], whole), object->index)
               : whole;
}

static clt_node *call_reader(rewriting *work, clt_node *load) {
    clt_node *pointer = plain_pointer(load->operands[0]);
    clt_node *call = pointer ? bare(pointer) : NULL;
    clt_function *reader =
        call && call->kind == CLT_CALL ? traits_of(work, call->function).reader : NULL;
    if (!reader)
        return load;
    call->function = reader;
    call->type = reader->entity.type->of;
    return members_of(work->tree, load->operands[0], move_call(work, call));
}

static clt_node *move_use(rewriting *work, clt_node *use) {
    if (use->kind == CLT_CALL)
        return move_call(work, use);
    if (use->kind != CLT_LOAD && !clt_is_assignment(use))
        return use;
    if (root_of(use->operands[0])->kind == CLT_CHOOSE)
        return move_into_arms(work, use, 0);
    return use->kind == CLT_LOAD ? call_reader(work, use) : use;
}

/* ---- Functions ---- */

static clt_node *rewrite(rewriting *work, clt_node *node, bool reads_result) {
    if (!node)
        return NULL;
    for (size_t i = 0; i < node->count; i++)
        node->operands[i] = rewrite(work, node->operands[i], reads_result);
    work->tree->place = node->place;
    if (!reads_result)
        return move_use(work, node);
    if (node->kind == CLT_RETURN && node->operands[0])
        node->operands[0] = read_through(work, node->operands[0]);
    return node;
}

/* Counts a return of a choice twice. */
static size_t count_results(rewriting *work, const clt_node *node) {
    size_t count = 0;
    if (node && node->kind == CLT_RETURN && node->operands[0])
        count = is_chosen(work, node->operands[0]) ? 2 : 1;
    for (size_t i = 0; node && i < node->count; i++)
        count += count_results(work, node->operands[i]);
    return count;
}

static void make_reader(rewriting *work, const clt_function *function) {
    clt_tree *tree = work->tree;
    const clt_type *declared = function->entity.type;
    clt_function *reader = tree->function = clt_copy_function(tree, function);
    clt_type *type = clt_derive(tree, CLT_FUNCTION, clt_unqualify(tree, declared->of->of));
    type->parameters = declared->parameters;
    reader->entity.type = type;
    reader->body = rewrite(work, reader->body, true);
    learn(work, reader);
    entry_of(work, &function->entity)->function.reader = reader;
}

void clt_move_uses_into_choices(clt_tree *tree, clt_functions callees_first) {
    rewriting work = {.tree = tree};
    for (size_t i = 0; i < callees_first.count; i++) {
        clt_function *function = tree->function = callees_first.items[i];
        function->body = rewrite(&work, function->body, false);
        learn(&work, function);
        if (can_be_read(function->entity.type->of) && count_results(&work, function->body) > 1)
            make_reader(&work, function);
    }
    tree->function = NULL;
}
