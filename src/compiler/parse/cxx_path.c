/* Names with qualifiers and template arguments, and the types that they name. */
#include "compiler/parse/cxx.h"

static const clt_type *read_decltype(clt_parser *parser);

static bool at_decltype_scope(const clt_parser *parser) {
    if (!clt_at(parser, "decltype") || !clc_is(parser->next + 1, "("))
        return false;
    const clc_token *token = parser->next + 2;
    for (size_t depth = 1; depth && clc_kind(token) != CLC_TOKEN_END; token++)
        depth = depth + clc_is(token, "(") - clc_is(token, ")");
    return clc_is(token, "::");
}

bool clt_at_path(const clt_parser *parser) {
    return clt_is_name(parser->next) || at_decltype_scope(parser) || clt_at(parser, "::") ||
           clt_at(parser, "operator");
}

/* After "operator". */
static void read_operator_name(clt_parser *parser, clt_path *path) {
    if (clc_kind(parser->next) != CLC_TOKEN_PUNCTUATOR) {
        if (clc_kind(parser->next) == CLC_TOKEN_STRING)
            clt_refuse_cxx(parser, "a user-defined literal");
        clt_specifiers specifiers = clt_read_specifiers(parser);
        path->converts_to = clt_read_pointers(parser, specifiers.type, &specifiers.attributes);
        path->name = parser->cxx->conversion;
        return;
    }
    const clc_token *sign = clt_take(parser);
    const char *closing = clc_is(sign, "(") ? ")" : clc_is(sign, "[") ? "]" : "";
    if (*closing)
        clt_expect(parser, closing);
    if (clc_is(sign, ","))
        clt_refuse_cxx(parser, "an overloaded comma");
    path->name =
        clt_spell(parser, CLT_FORMAT(parser->tree, "operator%s%s", clc_spelled(sign), closing));
}

static void read_last_name(clt_parser *parser, clt_path *path) {
    path->token = parser->next;
    if (clt_accept(parser, "operator")) {
        read_operator_name(parser, path);
    } else if (clt_accept(parser, "~")) {
        clt_expect_name(parser);
        path->name = parser->cxx->destructor;
    } else {
        path->name = clt_expect_name(parser);
    }
}

static const clt_class *class_named(const clt_symbol *symbol, clt_class_kind kind) {
    return symbol && symbol->kind == CLT_IS_TYPE ? clt_class_of(symbol->type, kind) : NULL;
}

/* Inside a class template, its name means the instance, unless arguments follow. */
static clt_template *template_of(const clt_symbol *symbol) {
    if (symbol && symbol->kind == CLT_IS_TEMPLATE)
        return symbol->template;
    const clt_class *argument = class_named(symbol, CLT_TEMPLATE_CLASS);
    if (argument)
        return argument->named;
    const clt_class *owner = symbol ? symbol->scope->owner : NULL;
    return owner && symbol->name == owner->name ? owner->origin : NULL;
}

static bool names_function_template(clt_parser *parser, clt_scope *scope, const clt_path *path) {
    if (!path->symbol || path->symbol->kind != CLT_IS_FUNCTION)
        return false;
    const clt_routines overloads = clt_overloads_of(parser, scope, path->name);
    for (size_t i = 0; i < overloads.count; i++)
        if (overloads.items[i]->template)
            return true;
    return false;
}

static const clt_type *builtin_type(clt_parser *parser, const clc_spelling *name) {
    static const char prefix[] = "__opencl_";
    return clc_starts_with(name->text, prefix)
               ? clt_named_type(parser->tree, name->text + strlen(prefix),
                                name->length - strlen(prefix))
               : NULL;
}

/* One name, and its template arguments. */
static void read_step(clt_parser *parser, clt_scope *object, clt_path *path) {
    const bool is_said_template = clt_accept(parser, "template");
    *path = (clt_path){.qualifier = path->qualifier, .dependent = path->dependent};
    if (!path->qualifier && at_decltype_scope(parser)) {
        path->token = clt_take(parser);
        path->name = path->token->spelling;
        path->type = read_decltype(parser);
        return;
    }
    read_last_name(parser, path);
    clt_scope *scope = path->qualifier ? path->qualifier : object;
    if (!path->dependent)
        path->symbol = clt_look_up(parser, scope, path->name);
    if (!path->symbol && !path->qualifier && object &&
        clc_has_word(":: <", clc_spelled(parser->next))) {
        scope = NULL;
        path->symbol = clt_look_up(parser, scope, path->name);
    }
    clt_template *template = template_of(path->symbol);
    const clt_class *parameter = class_named(path->symbol, CLT_PARAMETER_CLASS);
    const bool is_unknown = parameter && parameter->is_template;
    if (clt_at(parser, "<") && (template || is_unknown || is_said_template ||
                                names_function_template(parser, scope, path))) {
        path->arguments_at = parser->next;
        path->arguments = clt_read_template_arguments(parser);
    }
    clt_blame(parser, path->token);
    if (template && path->arguments_at && template->kind != CLT_VARIABLE_TEMPLATE)
        path->type = clt_type_instance(parser, template, path->arguments);
    else if (is_unknown && path->arguments_at)
        path->type = clt_unknown_since(parser, path->token);
    else if (!path->symbol)
        path->type = builtin_type(parser, path->name);
    else if (path->symbol->kind == CLT_IS_TYPE)
        path->type = path->symbol->type;
}

void clt_refuse_path(clt_parser *parser, const clt_path *path, const char *complaint) {
    clt_tree *tree = clt_blame(parser, path->token);
    const char *name = path->name->text;
    const char *prefix = path->qualifier ? path->qualifier->prefix : "";
    if (!path->symbol && (strcmp(name, "std") == 0 || clc_starts_with(prefix, "std::")))
        clt_refuse_cxx(parser, CLT_FORMAT(tree, "'%s%s', of the standard library,", prefix, name));
    if (!path->symbol && strcmp(prefix, "cooperative_groups::") == 0)
        clt_refuse_cxx(parser, CLT_FORMAT(tree, "'%s%s'", prefix, name));
    const char *left_out = path->symbol || *prefix ? NULL : parser->job->left_out(name);
    if (left_out)
        clt_refuse_cxx(parser, CLT_FORMAT(tree, "'%s', which is %s,", name, left_out));
    if (path->symbol && path->symbol->kind == CLT_IS_TEMPLATE && !path->arguments_at)
        clt_refuse_cxx(parser, CLT_FORMAT(tree, "the template '%s' without its arguments", name));
    if (clt_meaning(parser, path->name)->is_suspect)
        clc_reader_leave(tree->reader, CLCUDA_ERROR_BUILD);
    CLT_FAIL(tree, "'%s%s' %s", prefix, name, complaint);
}

/* Makes the path so far the qualifier of what follows its "::". */
static void descend(clt_parser *parser, clt_path *path) {
    const clt_type *type = path->type;
    const clt_class *class = type ? (const clt_class *)type->distinct : NULL;
    if (path->dependent)
        return;
    if (type && clt_depends(type)) {
        path->dependent = type;
    } else if (class && class->scope) {
        if (type->record && !clt_completed(type)->start)
            clt_size(parser->tree, type);
        path->qualifier = class->scope;
    } else if (path->symbol && path->symbol->kind == CLT_IS_NAMESPACE) {
        path->qualifier = path->symbol->inner;
    } else {
        clt_refuse_path(parser, path,
                        path->symbol || type ? "is no class or namespace" : "is not declared");
    }
}

static bool names_constructor(const clt_parser *parser, const clt_path *path) {
    if (!clt_at(parser, "("))
        return false;
    if (path->dependent) {
        const clt_class *instance = clt_class_of(path->dependent, CLT_INSTANCE_CLASS);
        return instance && instance->origin->name == path->name;
    }
    const clt_class *owner = (path->qualifier ? path->qualifier : clt_home(parser))->owner;
    return owner && owner->name == path->name && path->type &&
           path->type->record == owner->type->record;
}

static clt_path read_steps(clt_parser *parser, clt_scope *object) {
    clt_path path = {0};
    if (clt_accept(parser, "::"))
        path.qualifier =
            clt_in_library(parser, parser->last) ? parser->language_scope : parser->program_scope;
    for (read_step(parser, object, &path); clt_accept(parser, "::");
         read_step(parser, object, &path)) {
        if (clt_at(parser, "*"))
            clt_refuse_cxx(parser, "a pointer to a member");
        descend(parser, &path);
    }
    path.names_constructor = names_constructor(parser, &path);
    return path;
}

clt_path clt_read_path(clt_parser *parser, clt_scope *object) {
    clt_cxx *cxx = parser->cxx;
    const clc_token *start = parser->next;
    if (!object && cxx->peeked.start == start && cxx->peeked.scope == parser->scope) {
        parser->next = cxx->peeked.end - 1;
        clt_take(parser);
        parser->around.half_taken = cxx->peeked.half_taken;
        return cxx->peeked.path;
    }
    clt_descend(parser);
    const clt_path path = read_steps(parser, object);
    clt_ascend(parser);
    if (!object && (path.arguments_at || path.token != start)) {
        cxx->peeked.start = start;
        cxx->peeked.end = parser->next;
        cxx->peeked.half_taken = parser->around.half_taken;
        cxx->peeked.scope = parser->scope;
        cxx->peeked.path = path;
    }
    return path;
}

/* ---- Types ---- */

/* After a type: "(*p)[4]" and "(x);" declare, where "(*p) + 1" and "(x) + 1" convert. */
static bool at_conversion(clt_parser *parser) {
    if (!clt_accept(parser, "("))
        return clt_at(parser, "{");
    const clc_token *inside = parser->next;
    if (clt_is_name(inside) && clc_is(inside + 1, ")"))
        return !clc_has_word("= ;", clc_spelled(inside + 2));
    if (!clt_at(parser, "*") && !clt_at(parser, "&"))
        return true;
    clt_skip_bracketed(parser);
    return parser->last != inside + 1 && !clc_has_word("[ ( =", clc_spelled(parser->next));
}

static bool reads_as_type(clt_parser *parser) {
    const clt_keyword keyword = clt_keyword_of(parser->next);
    if (keyword == CLT_TYPE_KEYWORD) {
        clt_take(parser);
    } else if (clc_has_word("typename decltype", clc_spelled(parser->next)) &&
               !at_decltype_scope(parser)) {
        clt_accept_cxx_type(parser);
    } else if (clt_at_path(parser) && !clt_at(parser, "operator")) {
        const clt_path path = clt_read_path(parser, NULL);
        const clt_template *template = template_of(path.symbol);
        if (!path.type)
            return template && template->kind != CLT_VARIABLE_TEMPLATE;
    } else {
        return keyword >= CLT_STORAGE_KEYWORD;
    }
    return !at_conversion(parser);
}

bool clt_starts_cxx_type(clt_parser *parser, const clc_token *token) {
    const clc_token *next = parser->next;
    const clc_token *last = parser->last;
    const clt_surroundings around = parser->around;
    const clc_place place = parser->tree->place;
    parser->next = token;
    const bool is_type = reads_as_type(parser);
    parser->next = next;
    parser->last = last;
    parser->around = around;
    parser->tree->place = place;
    return is_type;
}

static const clt_type *declared_type(clt_parser *parser, const clt_node *node, bool is_name) {
    if (node->kind == CLT_DEREFERENCE && node->operands[0]->type->reference)
        return clt_unqualify(parser->tree, node->operands[0]->type);
    if (is_name && node->kind == CLT_MEMBER)
        return clt_part_type(node->operands[0]->type, node->index);
    const clt_type *type = clt_plain_type(parser, node->type);
    return clt_is_lvalue(node) && !(is_name && node->kind == CLT_VARIABLE)
               ? clt_reference_to(parser, type, CLT_LVALUE_REFERENCE)
               : type;
}

/* After "decltype". */
static const clt_type *read_decltype(clt_parser *parser) {
    clt_expect(parser, "(");
    const clc_token *start = parser->next;
    if (clt_accept(parser, "auto"))
        clt_refuse_cxx(parser, "decltype(auto)");
    if (parser->around.is_pattern) {
        clt_skip_bracketed(parser);
        return clt_unknown_since(parser, start);
    }
    const clt_node *node = clt_read_unevaluated(parser, clt_read_expression);
    const bool is_name = clt_is_name(parser->last);
    clt_expect(parser, ")");

    return declared_type(parser, node, is_name);
}

const clt_type *clt_accept_cxx_type(clt_parser *parser) {
    if (!at_decltype_scope(parser) && clt_accept(parser, "decltype"))
        return read_decltype(parser);
    const bool is_said_type = clt_at(parser, "decltype") || clt_accept(parser, "typename");
    if (!is_said_type && !clt_is_name(parser->next) && !clt_at(parser, "::"))
        return NULL;
    const clc_token *start = parser->next;
    const clc_token *last = parser->last;
    const clt_path path = clt_read_path(parser, NULL);
    if (is_said_type && path.dependent)
        return clt_unknown_since(parser, start);
    if (is_said_type && !path.type)
        clt_refuse_path(parser, &path, "is not a type");
    if (path.type && (is_said_type || !path.names_constructor || clc_is(start - 1, "operator")))
        return path.type;
    parser->next = start;
    parser->last = last;
    return NULL;
}

void clt_expect_special_member(clt_parser *parser) {
    if (clt_at(parser, "~"))
        return;
    if (!clt_at_path(parser))
        clt_expected(parser, "a type");
    const clc_token *start = parser->next;
    const clt_path path = clt_read_path(parser, NULL);
    if (!path.names_constructor && !path.converts_to && path.name != parser->cxx->destructor)
        clt_refuse_path(parser, &path,
                        path.dependent ? "is not a type without 'typename'" : "is not a type");
    parser->next = start;
}

clc_spelling *clt_read_declared_name(clt_parser *parser, const clt_type **base,
                                     clt_attributes *attributes) {
    attributes->path = NULL;
    if (!clt_at_path(parser) && !clt_at(parser, "~"))
        return NULL;
    const clc_token *start = parser->next;
    clt_path path = clt_read_path(parser, NULL);
    if (path.qualifier && !path.dependent)
        clt_view(parser, path.qualifier);
    if (parser->next != start + 1) {
        clt_path *kept = CLC_NEW(parser->tree->reader, clt_path);
        *kept = path;
        attributes->path = kept;
    }
    *base = path.converts_to ? path.converts_to : *base;
    return path.names_constructor ? parser->cxx->constructor : path.name;
}
