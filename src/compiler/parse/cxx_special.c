/* The members that a class has without declaring them, and what a constructor does first. */
#include "compiler/parse/cxx.h"

/* ---- Declaring ---- */

static clt_special special_of(const clt_routine *routine, bool is_constructor) {
    const clt_fields *parameters = &routine->type->parameters;
    if (routine->template)
        return CLT_NOT_SPECIAL;
    if (parameters->count &&
        clt_referent(parameters->items[0].type)->record == routine->owner->type->record &&
        (parameters->count == 1 || parameters->items[1].fallback))
        return is_constructor ? CLT_COPY_CONSTRUCTOR : CLT_COPY_ASSIGNMENT;
    return is_constructor && (!parameters->count || parameters->items[0].fallback)
               ? CLT_DEFAULT_CONSTRUCTOR
               : CLT_NOT_SPECIAL;
}

static void add_implicit(clt_parser *parser, clt_class *class, clc_spelling *name,
                         clt_special special, bool moves) {
    clt_tree *tree = parser->tree;
    clt_type *type = clt_derive(tree, CLT_FUNCTION,
                                special == CLT_COPY_ASSIGNMENT
                                    ? clt_reference_to(parser, class->type, CLT_LVALUE_REFERENCE)
                                    : clt_basic(CLT_VOID));
    const clt_field source = {
        .type = clt_reference_to(parser, clt_qualify(tree, class->type, moves ? 0 : CLT_CONST),
                                 moves ? CLT_RVALUE_REFERENCE : CLT_LVALUE_REFERENCE),
        .place = tree->place};
    if (special != CLT_DEFAULT_CONSTRUCTOR)
        CLC_PUSH(tree->reader, type->parameters, source);
    clt_routine *routine = clt_add_routine(parser, class->scope, name, type, &(clt_specifiers){0});
    routine->is_defaulted = true;
    routine->special = special;
}

void clt_inherit_constructors(clt_parser *parser, clt_class *class, const clt_class *base) {
    bool is_base = false;
    for (size_t i = 0; i < class->bases.count; i++)
        is_base |= class->bases.items[i] == base;
    if (!is_base)
        CLT_FAIL(parser->tree, "%s is no direct base of this class", base->distinct.name);
    const clt_routines constructors = clt_constructors_of(parser, base->type);
    for (size_t i = 0; i < constructors.count; i++) {
        clt_routine *inherited = constructors.items[i];
        if (inherited->template)
            clt_refuse_cxx(parser, "inheriting a constructor that is a template");
        if (!inherited->type->parameters.count || inherited->special == CLT_COPY_CONSTRUCTOR)
            continue;
        clt_routine *own = clt_add_routine(parser, class->scope, inherited->name, inherited->type,
                                           &inherited->specifiers);
        own->inherited = inherited;
        own->is_defaulted = true;
        own->is_deleted = inherited->is_deleted;
    }
}

static bool are_parts_trivial(const clt_class *class, clt_special special) {
    bool is_trivial = special != CLT_DEFAULT_CONSTRUCTOR || !class->has_defaults;
    for (size_t i = 0; i < class->bases.count; i++)
        is_trivial &= class->bases.items[i]->is_trivial[special];
    for (size_t i = 0; i < class->type->record->members.count; i++)
        is_trivial &= clt_is_trivial(clt_part_type(class->type, i), special);
    return is_trivial;
}

static clt_routines own_routines(const clt_class *class, const clc_spelling *name) {
    const clt_symbol *symbol = clt_find_in(class->scope, name, CLT_IS_FUNCTION);
    return symbol ? symbol->overloads : (clt_routines){0};
}

clt_routines clt_constructors_of(clt_parser *parser, const clt_type *type) {
    const clt_class *class = clt_completed(type);
    return class ? own_routines(class, parser->cxx->constructor) : (clt_routines){0};
}

static bool is_move(const clt_routine *routine) {
    return routine->special != CLT_DEFAULT_CONSTRUCTOR &&
           routine->type->parameters.items[0].type->reference == CLT_RVALUE_REFERENCE;
}

void clt_add_special_members(clt_parser *parser, clt_class *class) {
    clc_spelling *const names[] = {parser->cxx->constructor, parser->cxx->constructor,
                                   clt_spell(parser, "operator=")};
    const clt_routines constructors = own_routines(class, names[0]);
    bool has_constructors = false;
    for (size_t i = 0; i < constructors.count; i++)
        has_constructors |= !constructors.items[i]->inherited;
    bool declares_copies = false;
    class->is_aggregate = true;
    for (size_t i = 0; i < class->bases.count; i++)
        class->is_aggregate &= !class->bases.items[i]->is_empty;
    for (clt_special special = CLT_DEFAULT_CONSTRUCTOR; special < CLT_NOT_SPECIAL; special++) {
        const bool is_constructor = special != CLT_COPY_ASSIGNMENT;
        const clt_routines declared = own_routines(class, names[special]);
        bool exists = false;
        bool is_trivial = are_parts_trivial(class, special);
        for (size_t i = 0; i < declared.count; i++) {
            clt_routine *routine = declared.items[i];
            class->is_aggregate &= !routine->inherited;
            if (routine->owner != class || routine->inherited) /* "using" has brought it */
                continue;
            routine->special = special_of(routine, is_constructor);
            class->is_aggregate &= !is_constructor || routine->is_defaulted || routine->is_deleted;
            if (routine->special != special)
                continue;
            is_trivial &= routine->is_defaulted;
            exists |= !is_move(routine);
            declares_copies |= special != CLT_DEFAULT_CONSTRUCTOR;
            class->has_moves |= is_move(routine) && !routine->is_defaulted;
        }
        const bool is_implicit =
            !exists && (special != CLT_DEFAULT_CONSTRUCTOR || !has_constructors);
        if (is_implicit)
            add_implicit(parser, class, names[special], special, false);
        class->is_trivial[special] = is_trivial && (exists || is_implicit);
        class->is_plain &= class->is_trivial[special] && class->is_aggregate;
    }
    if (class->has_moves && !declares_copies) {
        add_implicit(parser, class, names[CLT_COPY_CONSTRUCTOR], CLT_COPY_CONSTRUCTOR, true);
        add_implicit(parser, class, names[CLT_COPY_ASSIGNMENT], CLT_COPY_ASSIGNMENT, true);
    }
}

/* ---- Copies ---- */

static void add(clt_parser *parser, clt_nodes *statements, clt_node *statement) {
    if (statement)
        CLC_PUSH(parser->tree->reader, *statements, statement);
}

static size_t first_field(const clt_class *class) {
    size_t count = class->is_empty;
    for (size_t i = 0; i < class->bases.count; i++)
        count += !class->bases.items[i]->is_empty;
    return count;
}

static clt_node *as_source(clt_parser *parser, clt_node *part) {
    return part->type->record && is_move(parser->around.routine) ? clt_as_expiring(parser, part)
                                                                 : part;
}

static clt_node *copy_element(clt_parser *parser, clt_node *object, clt_node *source) {
    source = as_source(parser, source);
    return clt_initialize(
        parser, object,
        object->type->record
            ? clt_construct(parser, clt_decayed(parser, object->type), (clt_nodes){&source, 1})
            : clt_load(parser->tree, source));
}

static clt_node *assign_element(clt_parser *parser, clt_node *object, clt_node *source) {
    return clt_discard(parser, clt_cxx_assignment(parser, object, as_source(parser, source)));
}

static clt_node *copied(clt_parser *parser) {
    return clt_through_reference(parser, parser->tree->function->parameters.items[1]->node);
}

static clt_nodes copy_parts(clt_parser *parser, const clt_class *class, clt_element_rule *each) {
    clt_tree *tree = parser->tree;
    clt_nodes statements = {0};
    if (clt_is_union(class->type)) {
        add(parser, &statements,
            clt_assign(tree, clt_this(parser), clt_load(tree, copied(parser))));
        return statements;
    }
    for (size_t i = 0; i < class->bases.count; i++) {
        const clt_type *base = class->bases.items[i]->type;
        add(parser, &statements,
            each(parser, clt_base_of(parser, clt_this(parser), base),
                 clt_base_of(parser, copied(parser), base)));
    }
    for (size_t i = first_field(class); i < class->type->record->members.count; i++)
        add(parser, &statements,
            clt_for_elements(parser, clt_member(tree, clt_this(parser), i),
                             clt_member(tree, copied(parser), i), each));
    return statements;
}

/* ---- "x(1), Base(2)", which are obeyed in the order of the class ---- */

typedef struct {
    clc_spelling *field;  /* or */
    const clt_type *type; /* a base, or the class itself */
    size_t index;         /* of the member that is or has the field */
    const clc_token *start;
    bool is_used;
} entry;

typedef struct {
    entry *items;
    size_t count;
} entries;

static entry read_entry(clt_parser *parser, const clt_class *class) {
    entry result = {0};
    const clt_symbol *own = clt_find_in(class->scope, parser->next->spelling, CLT_IS_FIELD);
    if (own && own->kind == CLT_IS_FIELD) {
        result.field = clt_take(parser)->spelling;
        result.index = clt_find_member(class->type->record, result.field);
    } else {
        const clt_path path = clt_read_path(parser, NULL);
        if (!path.type)
            clt_refuse_path(parser, &path, "is neither a field nor a base of this class");
        result.type = path.type;
    }
    result.start = parser->next;
    if (!clt_accept(parser, "{"))
        clt_expect(parser, "(");
    clt_skip_bracketed(parser);
    return result;
}

static clt_node *obey(clt_parser *parser, entry *given, clt_node *object) {
    const clc_token *body = parser->next;
    const clt_type *type = clt_plain_type(parser, object->type);
    given->is_used = true;
    parser->next = given->start;
    clt_node *statement = clt_initialize(parser, object, clt_read_cxx_initializer(parser, &type));
    parser->next = body;
    return statement;
}

static entry *entry_for(entries list, const clt_type *type) {
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].type && list.items[i].type->record == type->record)
            return &list.items[i];
    return NULL;
}

static void initialize_field(clt_parser *parser, entries list, size_t index,
                             clt_nodes *statements) {
    clt_routine *constructor = parser->around.routine;
    const clt_record *record = constructor->owner->type->record;
    const clt_field *field = &record->members.items[index];
    bool is_given = false;
    for (size_t i = 0; i < list.count; i++)
        is_given |= list.items[i].field && (record->is_union || list.items[i].field == field->name);
    if (!is_given && (field->fallback || !record->is_union))
        add(parser, statements,
            clt_initialize(parser, clt_member(parser->tree, clt_this(parser), index),
                           field->fallback ? clt_read_default_member(parser, constructor->owner,
                                                                     index, constructor)
                                           : NULL));
    for (size_t i = 0; i < list.count; i++) {
        entry *given = &list.items[i];
        if (given->field && given->index == index)
            add(parser, statements,
                obey(parser, given, clt_select_member(parser, clt_this(parser), given->field)));
    }
}

/* NULL unless the current constructor is that base's. */
static clt_node *construct_inherited(clt_parser *parser, const clt_type *base) {
    clt_routine *inherited = parser->around.routine->inherited;
    if (!inherited || inherited->owner->type != base)
        return NULL;
    const clt_function *function = parser->tree->function;
    clt_nodes arguments = {0};
    for (size_t i = 1; i < function->parameters.count; i++) {
        clt_node *parameter = function->parameters.items[i]->node;
        const bool is_kept = parameter->type->reference == CLT_LVALUE_REFERENCE;
        clt_node *argument = clt_through_reference(parser, parameter);
        /* What was passed by value is not copied again. */
        argument = is_kept                      ? argument
                   : parameter->type->reference ? clt_as_expiring(parser, argument)
                                                : clt_load(parser->tree, argument);
        CLC_PUSH(parser->tree->reader, arguments, argument);
    }
    return clt_construct_with(parser, inherited, arguments);
}

static clt_nodes initialize_parts(clt_parser *parser, const clt_class *class, entries list) {
    clt_nodes statements = {0};
    entry *delegation = entry_for(list, class->type);
    if (delegation) {
        add(parser, &statements, obey(parser, delegation, clt_this(parser)));
        return statements;
    }
    for (size_t i = 0; i < class->bases.count; i++) {
        const clt_type *base = class->bases.items[i]->type;
        clt_node *object = clt_base_of(parser, clt_this(parser), base);
        entry *given = entry_for(list, base);
        add(parser, &statements,
            given ? obey(parser, given, object)
                  : clt_initialize(parser, object, construct_inherited(parser, base)));
    }
    for (size_t i = first_field(class); i < class->type->record->members.count; i++)
        initialize_field(parser, list, i, &statements);
    return statements;
}

clt_nodes clt_read_prologue(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clt_routine *routine = parser->around.routine;
    const clt_class *class = routine->owner;
    if (routine->is_defaulted && routine->special == CLT_COPY_CONSTRUCTOR)
        return copy_parts(parser, class, copy_element);
    if (routine->is_defaulted && routine->special == CLT_COPY_ASSIGNMENT) {
        clt_nodes statements = copy_parts(parser, class, assign_element);
        add(parser, &statements,
            CLT_NODE(tree, CLT_RETURN, NULL,
                     clt_coerce(parser, clt_this(parser), routine->type->of, "an assignment")));
        return statements;
    }
    if (routine->name != parser->cxx->constructor)
        return (clt_nodes){0};
    entries list = {0};
    while (!routine->is_defaulted && clt_accept(parser, list.count ? "," : ":")) {
        const entry next = read_entry(parser, class);
        CLC_PUSH(tree->reader, list, next);
    }
    const clt_nodes statements = initialize_parts(parser, class, list);
    for (size_t i = 0; i < list.count; i++)
        if (!list.items[i].is_used)
            CLT_FAIL(clt_blame(parser, list.items[i].start),
                     "this is no part that %s can initialise", routine->shown);
    return statements;
}
