/* The operands that C++ has beyond C's: its names, calls and casts, and CUDA's index variables. */
#include "compiler/parse/cxx.h"
#include "compiler/source/literal.h"

/* ---- Builtins ---- */

static clt_node *call_builtin(clt_parser *parser, const clc_token *where, const char *name,
                              clt_nodes arguments) {
    clc_token token = *where;
    token.spelling = clt_spell(parser, name);
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = clt_value_of(parser, arguments.items[i]);
    parser->cxx->calls_builtin = true;
    clt_node *call = clt_call(parser, &token, arguments);
    parser->cxx->calls_builtin = false;
    return call;
}

/* The name that OpenCL C has for it; or NULL. */
static const char *builtin_name(const clt_path *path) {
    static const char prefix[] = "__opencl_";
    const char *name = path->name->text;
    if (clc_starts_with(name, prefix))
        return name + strlen(prefix);
    return clc_starts_with(name, "__builtin_") || clc_has_word("printf __clcuda_assert", name)
               ? name
               : NULL;
}

static clt_node *index_part(clt_parser *parser, const clc_token *where, const char *builtin,
                            size_t dimension) {
    clt_node *argument = clt_integer(parser->tree, CLT_UINT, dimension);
    return clt_convert(parser->tree,
                       call_builtin(parser, where, builtin, (clt_nodes){&argument, 1}),
                       clt_basic(CLT_UINT));
}

static clt_node *accept_index_variable(clt_parser *parser, const clt_path *path) {
    static const struct {
        const char *name, *type, *builtin;
    } variables[] = {{"threadIdx", "uint3", "get_local_id"},
                     {"blockIdx", "uint3", "get_group_id"},
                     {"blockDim", "dim3", "get_local_size"},
                     {"gridDim", "dim3", "get_num_groups"}};
    size_t which = 0;
    while (which < CLC_COUNT(variables) && strcmp(path->name->text, variables[which].name) != 0)
        which++;
    if (which == CLC_COUNT(variables))
        return NULL;
    const char *builtin = variables[which].builtin;
    if (clt_at(parser, ".") && clc_has_word("x y z", clc_spelled(parser->next + 1))) {
        clt_take(parser);
        return index_part(parser, path->token, builtin,
                          (size_t)(*clc_spelled(clt_take(parser)) - 'x'));
    }
    const clt_type *type =
        clt_find_in(parser->language_scope, clt_spell(parser, variables[which].type), CLT_IS_TYPE)
            ->type;
    clt_size(parser->tree, type);
    clt_node *list = clt_new_node(parser->tree, CLT_LIST, type, NULL, 3);
    for (size_t i = 0; i < list->count; i++)
        list->operands[i] = index_part(parser, path->token, builtin, i);
    return clt_initializer_value(parser, list);
}

/* ---- Calls ---- */

static clt_node *call_chosen(clt_parser *parser, clt_choice *choice, const char *name) {
    choice->leeway = CLT_IMPLICIT;
    clt_choose_overload(parser, choice);
    if (!choice->best && choice->path && clt_meaning(parser, choice->path->name)->is_suspect)
        clc_reader_leave(parser->tree->reader, CLCUDA_ERROR_BUILD);
    clt_routine *routine = clt_chosen(parser, choice, name);
    return clt_call_routine(parser, routine, choice->object, choice->arguments);
}

clt_node *clt_call_method(clt_parser *parser, clt_node *object, const char *name,
                          clt_nodes arguments) {
    clt_size(parser->tree, object->type);
    clt_choice choice = {
        clt_overloads_of(parser, clt_completed(object->type)->scope, clt_spell(parser, name)),
        .object = object, .arguments = arguments};
    if (!choice.candidates.count)
        CLT_FAIL(parser->tree, "%s has no '%s'", clt_show(parser->tree, object->type), name);
    return call_chosen(parser, &choice, name);
}

static clt_nodes read_call_arguments(clt_parser *parser, const clt_path *path) {
    if (clt_at(parser, "<<"))
        clt_refuse_cxx(parser, "launching a kernel from a kernel");
    if (!clt_accept(parser, "("))
        clt_refuse_cxx(parser,
                       CLT_FORMAT(parser->tree, "a pointer to the method '%s'", path->name->text));
    const clt_nodes arguments = clt_read_arguments(parser);
    clt_blame(parser, path->token);
    return arguments;
}

/* Where no code comes of it, as in decltype, a class's members need no object. */
static clt_node *implied_object(clt_parser *parser, const clt_symbol *member) {
    clt_node *object = clt_this(parser);
    const clt_class *owner = member->scope->owner;
    if (!owner || !parser->around.is_unevaluated ||
        (object && clt_derives_from(object->type, owner->type)))
        return object;
    clt_tree *tree = parser->tree;
    return clt_dereference(tree, clt_convert(tree, clt_integer(tree, CLT_INT, 0),
                                             clt_pointer_to(parser, owner->type)));
}

static clt_node *read_call(clt_parser *parser, const clt_path *path) {
    const clt_symbol *symbol = path->symbol;
    clt_choice choice = {clt_overloads_of(parser, path->qualifier, path->name), .path = path};
    choice.arguments = read_call_arguments(parser, path);
    const clt_class *owner = symbol ? symbol->scope->owner : NULL;
    clt_node *object = owner ? implied_object(parser, symbol) : NULL;
    if (object && clt_derives_from(object->type, owner->type))
        choice.object = object;
    if (!owner && !path->qualifier)
        clt_add_associated(parser, path->name, choice.arguments, &choice.candidates);
    if (choice.candidates.count)
        return call_chosen(parser, &choice, path->name->text);
    if (!builtin_name(path))
        clt_refuse_path(parser, path, "is not declared");
    return call_builtin(parser, path->token, builtin_name(path), choice.arguments);
}

/* ---- Casts ---- */

/* After the type of "T(a, b)" or "T{a, b}". */
static clt_node *read_conversion(clt_parser *parser, const clt_type *type) {
    if (clt_depends(type))
        CLT_FAIL(parser->tree, "%s is no type to convert to", clt_show(parser->tree, type));
    if (clt_at(parser, "{"))
        return clt_through_reference(parser, clt_as_copy(clt_initializer_value(
                                                 parser, clt_read_initializer(parser, &type))));
    if (!clt_accept(parser, "("))
        CLT_FAIL(parser->tree, "expected an expression, but %s is a type",
                 clt_show(parser->tree, type));
    const clt_nodes arguments = clt_read_arguments(parser);
    return arguments.count == 1
               ? clt_cxx_cast(parser, arguments.items[0], type)
               : clt_initializer_value(parser, clt_construct(parser, type, arguments));
}

static clt_node *read_named_cast(clt_parser *parser) {
    const clc_token *keyword = clt_take(parser);
    clt_expect(parser, "<");
    const clt_type *type = clt_read_type_name(parser);
    clt_close_angle(parser);
    clt_expect(parser, "(");
    clt_node *value = clt_read_expression(parser);
    clt_expect(parser, ")");
    clt_blame(parser, keyword);
    return type->reference && !clc_is(keyword, "static_cast")
               ? clt_reinterpret_object(parser, value, type)
               : clt_cxx_cast(parser, value, type);
}

/* ---- Names ---- */

static clt_node *read_undeclared(clt_parser *parser, const clt_path *path) {
    clt_node *index = accept_index_variable(parser, path);
    const char *function = parser->around.routine ? parser->around.routine->name->text : NULL;
    if (index)
        return index;
    if (clt_at(parser, "("))
        return read_call(parser, path);
    if (!function || !clc_has_word("__func__ __FUNCTION__ __PRETTY_FUNCTION__", path->name->text))
        clt_refuse_path(parser, path, "is not declared");
    return clt_string(parser->tree, function, strlen(function));
}

/* What is no function and no field. */
static clt_node *value_of_path(clt_parser *parser, const clt_path *path) {
    const clt_symbol *symbol = path->symbol;
    if (symbol->kind == CLT_IS_TEMPLATE && path->arguments_at && !path->type)
        return clt_through_reference(
            parser, clt_variable_instance(parser, symbol->template, path->arguments));
    if (symbol->kind != CLT_IS_VALUE)
        clt_refuse_path(parser, path, "is not a value");
    return clt_through_reference(parser, clt_copy(parser->tree, symbol->value));
}

static clt_node *read_name(clt_parser *parser, bool is_in_parentheses) {
    const clc_token *start = parser->next;
    const clt_path path = clt_read_path(parser, NULL);
    if (is_in_parentheses)
        clt_take(parser);
    if (path.dependent)
        clt_refuse_cxx(parser, "a template's parameter in this place");
    if (path.type)
        return read_conversion(parser, path.type);
    if (!path.symbol)
        return read_undeclared(parser, &path);
    if (path.symbol->kind == CLT_IS_FUNCTION && clc_has_word("( <<", clc_spelled(parser->next)))
        return read_call(parser, &path);
    if (path.symbol->kind == CLT_IS_FUNCTION) {
        if (clt_keyword_of(start - 2) == CLT_TYPE_OF_KEYWORD && clc_is(start - 1, "("))
            clt_refuse_cxx(parser, "decltype of a function, and not of its address,");
        return clt_name_function(parser, &path);
    }
    if (path.symbol->kind != CLT_IS_FIELD)
        return value_of_path(parser, &path);
    clt_node *object = implied_object(parser, path.symbol);
    if (!object && parser->scope->owner && parser->scope->owner->is_aggregate)
        clt_refuse_cxx(parser,
                       "a field's default that uses another field, where braces fill the class,");
    if (!object)
        CLT_FAIL(parser->tree, "'%s' needs an object", path.name->text);
    return clt_field_of(parser, object, path.symbol);
}

clt_node *clt_read_cxx_member(clt_parser *parser, clt_node *object) {
    clt_tree *tree = parser->tree;
    clt_class *class = clt_completed(object->type);
    if (!class->start)
        clt_size(tree, object->type);
    const clt_path path = clt_read_path(parser, class->scope);
    if (path.name == parser->cxx->destructor)
        clt_refuse_cxx(parser, "calling a destructor");
    if (!path.symbol)
        clt_refuse_path(parser, &path,
                        CLT_FORMAT(tree, "is not a member of %s", clt_show(tree, object->type)));
    if (path.symbol->kind == CLT_IS_FIELD)
        return clt_field_of(parser, object, path.symbol);
    if (path.symbol->kind != CLT_IS_FUNCTION)
        return clt_after(parser, object, value_of_path(parser, &path));
    clt_choice choice = {
        clt_overloads_of(parser, path.qualifier ? path.qualifier : class->scope, path.name), &path,
        .object = object};
    choice.arguments = read_call_arguments(parser, &path);
    return path.converts_to ? clt_cxx_cast(parser, object, path.converts_to)
                            : call_chosen(parser, &choice, path.name->text);
}

/* "(max)(a, b)" keeps a macro of that name from being expanded. */
static bool accept_callee_in_parentheses(clt_parser *parser) {
    const clc_token *start = parser->next;
    if (!clt_at(parser, "(") || !(clt_is_name(start + 1) || clc_is(start + 1, "::")))
        return false;
    clt_take(parser);
    const clt_symbol *symbol = clt_read_path(parser, NULL).symbol;
    const bool is_callee = symbol && symbol->kind == CLT_IS_FUNCTION && clt_at(parser, ")") &&
                           clc_is(parser->next + 1, "(");
    parser->around.half_taken = NULL;
    parser->next = start + is_callee;
    return is_callee;
}

static clt_node *accept_keyword(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clt_keyword keyword = clt_keyword_of(parser->next);
    if (keyword == CLT_TYPE_KEYWORD || keyword == CLT_TYPE_OF_KEYWORD)
        return read_conversion(parser, clt_read_specifiers(parser).type);
    if (clc_has_word("static_cast reinterpret_cast const_cast", clc_spelled(parser->next)))
        return read_named_cast(parser);
    if (clt_accept(parser, "true") || clt_accept(parser, "false"))
        return clt_integer(tree, CLT_BOOL, clc_is(parser->last, "true"));
    if (clt_accept(parser, "nullptr"))
        return clt_as_distinct(parser, clt_integer(tree, CLT_LONG, 0), clt_null_type());
    if (clt_accept(parser, "this")) {
        clt_node *object = clt_this(parser);
        if (!object)
            CLT_FAIL(tree, "there is no 'this' here");
        return clt_address_of(parser, object);
    }
    clt_node *intrinsic = clt_read_intrinsic(parser);
    if (!intrinsic)
        clt_expected(parser, "an expression");
    return intrinsic;
}

clt_node *clt_accept_cxx_primary(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    if (clc_kind(parser->next) == CLC_TOKEN_CHARACTER) {
        const uint64_t number = (uint64_t)clc_read_character(tree->reader, clt_take(parser));
        const bool is_narrow =
            *clc_spelled(parser->last) != 'L' && clt_wrap(CLT_CHAR, number) == number;
        return clt_integer(tree, is_narrow ? CLT_CHAR : CLT_INT, number);
    }

    if (clt_accept(parser, "["))
        return clt_read_lambda(parser);
    if (accept_callee_in_parentheses(parser))
        return read_name(parser, true);
    if (clt_at_path(parser) && !clt_is_intrinsic(clc_spelled(parser->next)))
        return read_name(parser, false);
    return clc_kind(parser->next) == CLC_TOKEN_NAME ? accept_keyword(parser) : NULL;
}
