/* The check pass's calls of device/check.cl, its table for the host, and its temporaries. */
#include "compiler/pass/check.h"
#include "compiler/source/position.h"

clt_function *clt_support_function(const clt_checker *checker, const char *name) {
    clt_function *const *function = checker->tree->functions.items;
    while (strcmp((*function)->entity.name, name) != 0)
        function++;
    return *function;
}

clt_node *clt_call_support(clt_checker *checker, const char *name, clt_node *const *arguments,
                           size_t count) {
    clt_tree *tree = checker->tree;
    clt_function *function = clt_support_function(checker, name);
    const clt_type *type = function->entity.type;
    clt_node *call = clt_new_node(tree, CLT_CALL, type->of, NULL, count);
    call->function = function;
    for (size_t i = 0; i < count; i++)
        call->operands[i] =
            clt_convert(tree, clt_load(tree, arguments[i]), type->parameters.items[i].type);
    return call;
}

const char *clt_name_in_space(clt_checker *checker, unsigned space, const char *name) {
    return CLT_FORMAT(checker->tree, "%s_%s",
                      space == CLT_GLOBAL     ? "global"
                      : space == CLT_LOCAL    ? "local"
                      : space == CLT_CONSTANT ? "constant"
                      : space == CLT_GENERIC  ? "generic"
                                              : "private",
                      name);
}

clt_node *clt_state(clt_checker *checker) {
    return checker->state->type->record ? clt_address(checker->tree, checker->state)
                                        : clt_load(checker->tree, checker->state);
}

/* The table outlasts the tree. */
static const char *lasting(clt_checker *checker, const char *text) {
    return clc_reader_need(checker->tree->reader,
                           clc_arena_string(checker->job.arena, text ? text : ""));
}

clt_node *clt_new_site(clt_checker *checker, clc_check_site site) {
    clt_tree *tree = checker->tree;
    clc_fault_table *table = checker->job.table;
    const clc_position position = clc_locate(tree->reader, tree->place);
    const clc_check_site *last =
        table->sites.count ? &table->sites.items[table->sites.count - 1] : NULL;
    site.name = lasting(checker, site.name);
    site.file = last && strcmp(last->file, position.file) == 0 ? last->file
                                                               : lasting(checker, position.file);
    site.line = position.line;
    table->sites.items =
        clc_reader_need(tree->reader, clc_arena_grow(checker->job.arena, table->sites.items,
                                                     table->sites.count, sizeof site));
    table->sites.items[table->sites.count++] = site;
    return clt_integer(tree, CLT_UINT, table->sites.count);
}

clt_node *clt_new_object(clt_checker *checker, clc_checked_object object) {
    clc_fault_table *table = checker->job.table;
    object.name = lasting(checker, object.name);
    table->objects.items = clc_reader_need(checker->tree->reader,
                                           clc_arena_grow(checker->job.arena, table->objects.items,
                                                          table->objects.count, sizeof object));
    table->objects.items[table->objects.count] = object;
    return clt_integer(checker->tree, CLT_UINT, CLC_FIRST_OBJECT + table->objects.count++);
}

clt_node *clt_new_own_object(clt_checker *checker, const char *name, const char *noun,
                             const clt_type *type) {
    clc_checked_object object = {name, noun, .bytes = clt_size(checker->tree, type)};
    if (object.bytes != clt_declared_size(checker, type))
        object.grown_element = clt_size(checker->tree, type->kind == CLT_ARRAY ? type->of : type);
    return clt_new_object(checker, object);
}

static const char *describe(clt_tree *tree, const clt_node *node, unsigned room) {
    if (node->kind == CLT_VARIABLE)
        return *node->variable->entity.name ? node->variable->entity.name : "{...}";
    if (node->kind == CLT_STRING)
        return "\"...\"";
    if (node->kind == CLT_CALL)
        return CLT_FORMAT(tree, "%s()", node->function->entity.name);
    if (!node->count || !room ||
        (node->kind > CLT_CONVERT && node->kind != CLT_COMMA && node->kind != CLT_BINARY))
        return "...";
    const char *whole =
        describe(tree, node->operands[node->kind == CLT_COMMA ? node->count - 1 : 0], room - 1);
    if (node->kind == CLT_BINARY)
        return CLT_FORMAT(tree, "(%s %s ...)", whole, clt_operator_text(node->op));
    const clc_spelling *member =
        node->kind == CLT_MEMBER ? node->operands[0]->type->record->members.items[node->index].name
                                 : NULL;
    if (member)
        return CLT_FORMAT(tree, "%s%s%s", whole,
                          node->operands[0]->kind == CLT_DEREFERENCE ? "->" : ".", member->text);
    return node->kind == CLT_INDEX ? CLT_FORMAT(tree, "%s[]", whole) : whole;
}

const char *clt_describe(clt_checker *checker, const clt_node *node) {
    enum { MAX_SHOWN_NODES = 12 };
    return describe(checker->tree, node, MAX_SHOWN_NODES);
}

clt_node *clt_keep(clt_checker *checker, clt_guard *guard, clt_node *value) {
    clt_tree *tree = checker->tree;
    if (value->kind == CLT_INTEGER || value->kind == CLT_DIGITS || value->kind == CLT_FLOATING)
        return value;
    clt_node *kept = clt_new_temporary(tree, clt_unqualify(tree, value->type))->node;
    clt_node *step = clt_assign(tree, kept, value);
    CLC_PUSH(tree->reader, guard->steps, step);
    return kept;
}

void clt_require(clt_checker *checker, clt_guard *guard, const char *name,
                 clt_node *const *arguments, size_t count) {
    clt_node **all = CLC_NEW_ARRAY(checker->tree->reader, clt_node *, count + 2);
    all[0] = clt_state(checker);
    all[1] = guard->holds ? guard->holds : clt_integer(checker->tree, CLT_INT, 1);
    for (size_t i = 0; i < count; i++)
        all[i + 2] = arguments[i];
    guard->holds = clt_keep(checker, guard, clt_call_support(checker, name, all, count + 2));
}

/* Each number in it becomes check.cl's zero, and the rest is left as it is. */
static void hide_zeros(clt_checker *checker, clt_node *object, clt_nodes *steps) {
    clt_tree *tree = checker->tree;
    const clt_type *type = object->type;
    if (clt_is_arithmetic(clt_lane(type))) {
        clt_node *step = clt_assign(tree, object, clt_zero(checker, type));
        CLC_PUSH(tree->reader, *steps, step);
    }
    for (size_t i = 0; type->record && i < type->record->members.count; i++)
        if (clt_size(tree, clt_part_type(type, i)) && (!i || !type->record->is_union))
            hide_zeros(checker, clt_member(tree, clt_copy(tree, object), i), steps);
    for (size_t i = 0; type->kind == CLT_ARRAY && i < type->count; i++)
        hide_zeros(
            checker,
            clt_index(tree, clt_load(tree, clt_copy(tree, object)), clt_integer(tree, CLT_INT, i)),
            steps);
}

clt_node *clt_zero(clt_checker *checker, const clt_type *type) {
    clt_tree *tree = checker->tree;
    if (clt_is_arithmetic(clt_lane(type)))
        return clt_convert(tree, CLT_SUPPORT(checker, "zero", clt_state(checker)), type);
    if (!type->record)
        return clt_convert(tree, clt_integer(tree, CLT_INT, 0), type);
    clt_node *blank = clt_new_temporary(tree, type)->node;
    clt_node *address = clt_address(tree, blank);
    clt_node *clear = clt_library_call(tree, (clt_builtin){.symbol = "cl_clear"},
                                       clt_basic(CLT_VOID), &address, 1);
    clt_guard guard = {0};
    CLC_PUSH(tree->reader, guard.steps, clear);
    if (type->record->number > checker->job.last_number && clt_size(tree, type) <= CLC_SPARE_BYTES)
        hide_zeros(checker, blank, &guard.steps);
    return clt_after_steps(checker, &guard, clt_load(tree, blank));
}

clt_node *clt_or_zero(clt_checker *checker, clt_guard *guard, clt_node *value) {
    clt_tree *tree = checker->tree;
    if (!guard->holds)
        return value;
    return clt_choose(tree, clt_load(tree, guard->holds),
                      clt_load(tree, clt_keep(checker, guard, value)),
                      clt_zero(checker, value->type));
}

clt_node *clt_after_steps(clt_checker *checker, clt_guard *guard, clt_node *value) {
    if (!guard->steps.count)
        return value;
    CLC_PUSH(checker->tree->reader, guard->steps, value);
    return clt_new_node(checker->tree, CLT_COMMA, value->type, guard->steps.items,
                        guard->steps.count);
}
