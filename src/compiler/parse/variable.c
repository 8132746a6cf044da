/* Variables in each address space, and compound literals, which are variables with no name. */
#include "base/size.h"
#include "compiler/parse/parser.h"

/* The variable that the name has in this very scope, if it is one that may be declared again. */
static clt_variable *declared_here(const clt_parser *parser, const clc_spelling *name) {
    const clt_symbol *symbol = clt_symbol_of(parser, name);
    if (!symbol || symbol->scope != parser->scope || symbol->kind != CLT_IS_VALUE ||
        symbol->value->kind != CLT_VARIABLE)
        return NULL;
    clt_variable *variable = symbol->value->variable;
    return variable->storage == CLT_IN_PROGRAM &&
                   (!parser->tree->function || !variable->entity.is_defined)
               ? variable
               : NULL;
}

/* What lasts as long as the program is in global memory, unless it says otherwise. */
static const clt_type *lasting_type(const clt_parser *parser, const clt_type *type) {
    const bool is_placed = parser->tree->version < 200 || (clt_qualifiers(type) & CLT_SPACES);
    return is_placed ? type : clt_qualify(parser->tree, type, CLT_GLOBAL);
}

/* The link pass finds its definition. */
static void declare_external(clt_parser *parser, clt_field field) {
    const clt_symbol *visible = clt_symbol_of(parser, field.name);
    if (declared_here(parser, field.name) ||
        (visible && visible->scope == parser->program_scope && visible->kind == CLT_IS_VALUE &&
         visible->value->kind == CLT_VARIABLE))
        return;
    clt_variable *variable = clt_new_variable(parser->tree, field.name->text,
                                              lasting_type(parser, field.type), CLT_IN_PROGRAM);
    variable->entity.linkage = CLT_EXTERNAL;
    clt_bind_value(parser, field.name, variable->node);
}

static clt_storage storage_of(clt_parser *parser, clt_field field,
                              const clt_specifiers *specifiers) {
    clt_tree *tree = parser->tree;
    const char *name = field.name->text;
    const unsigned qualifiers = clt_qualifiers(field.type);
    const bool is_lasting = !tree->function || specifiers->is_static;
    if (qualifiers & CLT_LOCAL) {
        if (!tree->function || !tree->function->is_kernel)
            CLT_FAIL(tree, "the __local variable '%s' must be declared in a kernel", name);
        if (clt_at(parser, "="))
            CLT_FAIL(tree, "the __local variable '%s' cannot have an initialiser", name);
        return CLT_IN_GROUP;
    }
    if ((qualifiers & CLT_CONSTANT) || (is_lasting && (qualifiers & CLT_CONST)))
        return CLT_IN_PROGRAM;
    if (!is_lasting && !(qualifiers & CLT_SPACES))
        return CLT_ON_STACK;
    if (parser->tree->version < 200)
        CLT_FAIL(tree,
                 "in OpenCL C 1.2, a variable like '%s' that outlives its function must be "
                 "__constant; -cl-std=CL2.0 allows __global",
                 name);
    if (!is_lasting || (qualifiers & (CLT_GENERIC | CLT_SAID_PRIVATE)))
        CLT_FAIL(tree, "'%s' cannot be in this address space here", name);
    return CLT_IN_PROGRAM;
}

static clt_variable *define(clt_parser *parser, clt_field field, const clt_specifiers *specifiers) {
    clt_tree *tree = parser->tree;
    const clt_storage storage = storage_of(parser, field, specifiers);
    if (storage == CLT_IN_PROGRAM)
        field.type = lasting_type(parser, clt_without(tree, field.type, CLT_SAID_PRIVATE));
    clt_variable *earlier = declared_here(parser, field.name);
    if (earlier && earlier->entity.is_defined) {
        /* C lets a definition with no initialiser be repeated. */
        if ((earlier->start && clt_at(parser, "=")) || clt_is_read_only(earlier) ||
            !clt_same_type(earlier->entity.type, field.type))
            CLT_FAIL_REDEFINED(tree, "'%s' is declared twice", field.name->text);
        return earlier;
    }
    if (earlier && clt_is_open_array(field.type) && earlier->entity.type->kind == CLT_ARRAY)
        field.type = clt_array(tree, field.type->of, earlier->entity.type->count);
    clt_variable *variable = clt_new_variable(tree, field.name->text, field.type, storage);
    variable->entity.is_defined = true;
    variable->entity.linkage =
        tree->function || specifiers->is_static || parser->scope == parser->language_scope
            ? CLT_INTERNAL
            : CLT_EXTERNAL;
    variable->alignment =
        clc_larger(specifiers->attributes.packing.least_alignment, field.type->alignment);
    if (earlier) {
        earlier->entity.definition = &variable->entity;
        clt_symbol_of(parser, field.name)->value = variable->node;
    } else {
        clt_bind_value(parser, field.name, variable->node);
    }
    return variable;
}

static void set_start(clt_tree *tree, clt_variable *variable, clt_node *initializer) {
    if (variable->storage == CLT_IN_PROGRAM || clt_is_read_only(variable))
        variable->start = clt_fold(tree, initializer);
    if (variable->storage == CLT_IN_PROGRAM && !variable->start)
        CLT_FAIL(tree, "the initialiser of '%s' is not constant", variable->entity.name);
}

clt_node *clt_declare_variable(clt_parser *parser, clt_field field,
                               const clt_specifiers *specifiers) {
    clt_tree *tree = parser->tree;
    if (specifiers->is_extern && !clt_at(parser, "=")) {
        declare_external(parser, field);
        return NULL;
    }
    clt_variable *variable = define(parser, field, specifiers);
    clt_entity *entity = &variable->entity;
    clt_node *initializer = NULL;
    if (clt_accept(parser, "=")) {
        initializer = clt_read_initializer(parser, &entity->type);
        variable->node->type = entity->type;
        tree->place = field.place;
        set_start(tree, variable, initializer);
    } else if (variable->storage == CLT_IN_PROGRAM && clt_is_read_only(variable) &&
               !(clt_qualifiers(entity->type) & CLT_GLOBAL)) {
        CLT_FAIL(tree, "the constant '%s' needs an initialiser", entity->name);
    }
    clt_size(tree, entity->type);
    if (variable->storage == CLT_IN_PROGRAM)
        return NULL;
    clt_node *declaration = CLT_NODE(tree, CLT_DECLARE, NULL, initializer);
    declaration->variable = variable;
    return declaration;
}

clt_node *clt_compound_literal(clt_parser *parser, const clt_type *type) {
    clt_tree *tree = parser->tree;
    clt_node *initializer = clt_read_initializer(parser, &type);
    if (tree->function)
        return clt_compound(tree, type, initializer);
    type = lasting_type(parser, clt_without(tree, type, CLT_SAID_PRIVATE));
    if (!(clt_qualifiers(type) & CLT_SPACES))
        type = clt_qualify(tree, type, CLT_CONST);
    clt_node *literal = clt_compound(tree, type, initializer);
    set_start(tree, literal->variable, initializer);
    return literal;
}
