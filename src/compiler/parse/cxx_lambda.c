/* Lambdas. Each is an object of a class of its own, with a field for each capture and the body as
 * its operator(). That body is read only once it is called, so what a default captures is found
 * from the names among its tokens. */
#include "compiler/parse/cxx.h"

typedef struct {
    clc_spelling *name; /* NULL for `this` */
    clt_node *constant; /* that the name stands for; or NULL, and it is the field at `index` */
    size_t index;
} capture;

typedef struct clt_closure {
    struct {
        capture *items;
        size_t count;
    } captures;
    const clc_token *head; /* what follows the captures */
} clt_closure;

typedef struct {
    clt_class *class;
    clt_closure *closure;
    clt_nodes starts; /* of the fields */
    bool has_default, is_by_reference;
} making;

/* ---- Captures ---- */

static const capture *find_capture(const clt_closure *closure, const clc_spelling *name) {
    for (size_t i = 0; i < closure->captures.count; i++)
        if (closure->captures.items[i].name == name)
            return &closure->captures.items[i];
    return NULL;
}

static clt_node *start_of_field(clt_parser *parser, clt_node *value, const clt_type *type) {
    clt_tree *tree = parser->tree;
    if (type->kind != CLT_ARRAY)
        return clt_coerce(parser, value, type, "a capture");
    clc_reader_charge(tree->reader, tree->place, type->count, 0);
    clt_node *list = clt_new_node(tree, CLT_LIST, clt_unqualify(tree, type), NULL, type->count);
    for (size_t i = 0; i < type->count; i++)
        list->operands[i] = start_of_field(
            parser,
            clt_cxx_subscript(parser, clt_copy(tree, value), clt_integer(tree, CLT_LONG, i)),
            type->of);
    return list;
}

static void add_field(clt_parser *parser, making *lambda, clc_spelling *name, clt_node *value,
                      const clt_type *type) {
    clt_tree *tree = parser->tree;
    CLC_PUSH(tree->reader, lambda->closure->captures,
             ((capture){name, .index = lambda->starts.count}));
    clt_node *start = start_of_field(parser, value, type);
    CLC_PUSH(tree->reader, lambda->starts, start);
    clt_add_class_member(
        parser, lambda->class,
        (clt_field){name ? name : clt_spell(parser, "__this"), type, .place = tree->place},
        (clt_packing){0});
}

static void add_object(clt_parser *parser, making *lambda, clc_spelling *name, clt_node *object,
                       bool is_by_reference) {
    const clt_type *type =
        clt_without(parser->tree, clt_plain_type(parser, object->type), CLT_RESTRICT);
    add_field(parser, lambda, name, object,
              is_by_reference ? clt_reference_to(parser, type, CLT_LVALUE_REFERENCE) : type);
}

/* The first of the stack's variables in the node whose number is below `limit`; or NULL. */
static const clt_variable *find_local(const clt_node *node, unsigned limit) {
    if (node && node->kind == CLT_VARIABLE)
        return node->variable->storage == CLT_ON_STACK && node->variable->entity.number < limit
                   ? node->variable
                   : NULL;
    const clt_variable *found = NULL;
    for (size_t i = 0; node && !found && i < node->count; i++)
        found = find_local(node->operands[i], limit);
    return found;
}

static bool is_local(const clt_symbol *symbol) {
    return symbol && symbol->kind == CLT_IS_VALUE && find_local(symbol->value, UINT32_MAX);
}

/* A number that is constant stays so, and needs no capture. */
static bool add_constant(clt_parser *parser, making *lambda, const clt_symbol *local) {
    clt_node *value = clt_load(parser->tree, local->value);
    if (!value->count)
        CLC_PUSH(parser->tree->reader, lambda->closure->captures,
                 ((capture){local->name, .constant = value}));
    return !value->count;
}

static void add_local(clt_parser *parser, making *lambda, const clt_symbol *local,
                      bool is_by_reference) {
    add_object(parser, lambda, local->name,
               clt_through_reference(parser, clt_copy(parser->tree, local->value)),
               is_by_reference);
}

static void read_capture(clt_parser *parser, making *lambda) {
    clt_tree *tree = parser->tree;
    const bool copies_object = clt_accept(parser, "*");
    const bool is_this = clt_accept(parser, "this");
    const bool is_by_reference = is_this ? !copies_object : clt_accept(parser, "&");
    clc_spelling *name = is_this ? NULL : clt_expect_name(parser);
    if (find_capture(lambda->closure, name))
        CLT_FAIL(tree, "'%s' is captured twice", clc_spelled(parser->last));
    if (is_this) {
        if (!clt_this(parser))
            CLT_FAIL(tree, "there is no 'this' here");
        add_object(parser, lambda, NULL, clt_this(parser), is_by_reference);
    } else if (clc_has_word("= ( {", clc_spelled(parser->next))) {
        clt_node *value = clt_read_for_auto(parser, name);
        const clt_type *declared =
            is_by_reference ? clt_reference_to(parser, clt_auto_type(), CLT_LVALUE_REFERENCE)
                            : clt_auto_type();
        add_field(parser, lambda, name, value, clt_deduce_auto(parser, declared, value));
    } else {
        const clt_symbol *local = clt_look_up(parser, NULL, name);
        if (!is_local(local))
            CLT_FAIL(tree, "'%s' is no variable of this function, and cannot be captured",
                     name->text);
        if (!add_constant(parser, lambda, local))
            add_local(parser, lambda, local, is_by_reference);
    }
}

static void read_captures(clt_parser *parser, making *lambda) {
    lambda->is_by_reference = clt_at(parser, "&");
    lambda->has_default = (lambda->is_by_reference || clt_at(parser, "=")) &&
                          clc_has_word(", ]", clc_spelled(parser->next + 1));
    if (lambda->has_default)
        clt_take(parser);
    else if (!clt_at(parser, "]"))
        read_capture(parser, lambda);
    while (clt_accept(parser, ","))
        read_capture(parser, lambda);
    clt_expect(parser, "]");
}

static bool is_parameter(const clt_type *signature, const clc_spelling *name) {
    for (size_t i = 0; i < signature->parameters.count; i++)
        if (signature->parameters.items[i].name == name)
            return true;
    return false;
}

/* For the tokens of the body, which end here. */
static void capture_mentioned(clt_parser *parser, making *lambda, const clt_routine *call) {
    bool needs_this = false;
    for (const clc_token *token = call->body; token < parser->next; token++) {
        needs_this |= clc_is(token, "this") || clc_is(token, "operator");
        if (!clt_is_name(token) || clc_has_word(". ->", clc_spelled(token - 1)))
            continue;
        const clt_symbol *symbol = clt_look_up(parser, NULL, token->spelling);
        needs_this |= clc_is(token - 1, "::") || (symbol && symbol->scope->owner);
        if (is_local(symbol) && !clc_is(token - 1, "::") &&
            !is_parameter(call->type, token->spelling) &&
            !find_capture(lambda->closure, token->spelling) &&
            !add_constant(parser, lambda, symbol) && lambda->has_default)
            add_local(parser, lambda, symbol, lambda->is_by_reference);
    }
    if (needs_this && lambda->has_default && clt_this(parser) &&
        !find_capture(lambda->closure, NULL))
        add_object(parser, lambda, NULL, clt_this(parser), true);
}

/* ---- The head ---- */

static void read_words(clt_parser *parser, clt_specifiers *specifiers) {
    while (clc_has_word("mutable constexpr __device__ __host__ __forceinline__ __noinline__",
                        clc_spelled(parser->next)))
        clt_note_cuda_specifier(clt_take(parser), specifiers);
}

/* Up to the end of the parameters. */
static clt_type *read_head(clt_parser *parser, clt_specifiers *specifiers) {
    clt_type *type = clt_derive(parser->tree, CLT_FUNCTION, clt_auto_type());
    if (clt_at(parser, "<"))
        clt_refuse_cxx(parser, "a lambda with a list of template parameters");
    read_words(parser, specifiers);
    if (clt_accept(parser, "("))
        type->parameters = clt_read_parameters(parser, &specifiers->attributes);
    read_words(parser, specifiers);
    return type;
}

static void read_result(clt_parser *parser, clt_type *type) {
    clt_read_function_trailer(parser, type, &(clt_attributes){0});
    if (!clt_at(parser, "{"))
        clt_expected(parser, "the body of a lambda");
}

const clt_type *clt_read_lambda_instance(clt_parser *parser, const clt_routine *instance) {
    parser->next = instance->closure->head;
    clt_type *type = read_head(parser, &(clt_specifiers){0});
    size_t used = 0;
    for (size_t i = 0; i < type->parameters.count; i++) {
        const clt_type **own = &type->parameters.items[i].type;
        if (clt_depends(*own))
            *own = clt_substitute_auto(parser, *own, instance->arguments.items[used++].type);
    }
    read_result(parser, type);
    return type;
}

/* Each "auto" among the parameters becomes one of a template. NULL if there is none. */
static clt_form *form_of(clt_parser *parser, clt_type *type) {
    clt_form *form = CLC_NEW(parser->tree->reader, clt_form);
    for (size_t i = 0; i < type->parameters.count; i++) {
        const clt_type **own = &type->parameters.items[i].type;
        if (!clt_depends(*own))
            continue;
        const clt_parameter parameter = {0};
        *own = clt_substitute_auto(
            parser, *own, clt_placeholder_for(parser, parameter, form->parameters.count).type);
        CLC_PUSH(parser->tree->reader, form->parameters, parameter);
    }
    return form->parameters.count ? form : NULL;
}

static clt_routine *read_call_operator(clt_parser *parser, const making *lambda) {
    clt_specifiers specifiers = {.is_inline = true};
    lambda->closure->head = parser->next;
    clt_type *type = read_head(parser, &specifiers);
    clt_form *form = form_of(parser, type);
    if (!form)
        read_result(parser, type);
    while (!clt_at(parser, "{")) { /* the result may depend on the parameters */
        if (clc_kind(parser->next) == CLC_TOKEN_END || clt_at(parser, ";"))
            clt_expected(parser, "the body of a lambda");
        if (clc_is(clt_take(parser), "("))
            clt_skip_bracketed(parser);
    }
    specifiers.attributes.object_qualifiers = specifiers.is_mutable ? 0 : CLT_CONST;
    clt_scope *members = lambda->class->scope;
    clt_routine *call =
        clt_add_routine(parser, members, clt_spell(parser, "operator()"), type, &specifiers);
    call->closure = lambda->closure;
    call->scope = members;
    call->body = clt_take(parser);
    clt_skip_bracketed(parser);
    if (form) {
        form->scope = members;
        form->start = lambda->closure->head;
        call->template = clt_new_template(parser, CLT_FUNCTION_TEMPLATE, call->name, form);
    }
    return call;
}

clt_node *clt_read_lambda(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    const clc_token *bracket = parser->last;
    if (parser->around.is_pattern)
        clt_refuse_cxx(parser, "a lambda in the head of a template");
    const bool was_in_angles = parser->around.is_in_angles;
    parser->around.is_in_angles = false;
    const char *shown = CLT_FORMAT(tree, "lambda_%u", ++tree->numbers_given);
    making lambda = {
        clt_new_record_class(parser, parser->scope, clt_spell(parser, shown), shown, false),
        .closure = CLC_NEW(tree->reader, clt_closure)};
    clt_class *class = lambda.class;
    class->type->record->is_open = true;
    class->start = bracket;
    read_captures(parser, &lambda);
    clt_routine *call = read_call_operator(parser, &lambda);
    parser->around.is_in_angles = was_in_angles;
    clt_blame(parser, bracket);
    capture_mentioned(parser, &lambda, call);
    if (!lambda.has_default && !lambda.starts.count)
        CLC_PUSH(tree->reader, class->functions, call);
    clt_close_class(parser, class, (clt_packing){0});
    class->is_aggregate = false;
    clt_refuse_destructor(parser, class->type);
    return clt_initializer_value(parser, clt_new_node(tree, CLT_LIST, class->type,
                                                      lambda.starts.items, lambda.starts.count));
}

/* ---- Inside the body ---- */

static clt_node *captured_value(clt_parser *parser, const clt_routine *call, const capture *own) {
    clt_tree *tree = parser->tree;
    clt_node *self = clt_load(tree, call->function->parameters.items[0]->node);
    return own->constant ? own->constant
                         : clt_member(tree, clt_dereference(tree, self), own->index);
}

void clt_bind_captures(clt_parser *parser, const clt_routine *call, clt_scope *scope) {
    for (size_t i = 0; i < call->closure->captures.count; i++) {
        const capture *own = &call->closure->captures.items[i];
        if (own->name)
            clt_bind_new(parser, scope, own->name, CLT_IS_VALUE)->value =
                captured_value(parser, call, own);
    }
}

clt_node *clt_captured_this(clt_parser *parser, const clt_routine *call) {
    const capture *own = find_capture(call->closure, NULL);
    return own ? clt_through_reference(parser, captured_value(parser, call, own)) : NULL;
}

void clt_check_captures(clt_parser *parser, const clt_routine *call, const clt_node *body) {
    const clt_variable *stranger = find_local(body, call->function->entity.number);
    if (stranger)
        CLT_FAIL(clt_blame(parser, call->body), "this lambda uses '%s', and does not capture it",
                 stranger->entity.name);
}
