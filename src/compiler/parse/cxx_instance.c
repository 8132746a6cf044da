/* Template arguments, and the instances that they make. */
#include "compiler/parse/cxx.h"

/* ---- Arguments ---- */

/* A template's name alone goes as a type of which there can be no object. NULL for all else. */
static const clt_type *accept_template(clt_parser *parser) {
    if (!clt_at_path(parser))
        return NULL;
    const clc_token *start = parser->next;
    const clc_token *last = parser->last;
    const clc_token *half_taken = parser->around.half_taken;
    const clt_path path = clt_read_path(parser, NULL);
    if (path.type || !path.symbol || path.symbol->kind != CLT_IS_TEMPLATE) {
        parser->next = start;
        parser->last = last;
        parser->around.half_taken = half_taken;
        return NULL;
    }
    clt_template *template = path.symbol->template;
    clt_type *type = CLC_NEW(parser->tree->reader, clt_type);
    clt_class *class = clt_new_class(parser, CLT_TEMPLATE_CLASS, type, template->shown);
    class->key = CLT_FORMAT(parser->tree, "#%u", template->number);
    class->named = template;
    return type;
}

static clt_argument read_argument(clt_parser *parser) {
    if (clt_starts_type(parser, parser->next)) {
        const clt_type *template = accept_template(parser);
        const clt_type *type = template ? template : clt_read_type_name(parser);
        if (type->kind == CLT_FUNCTION)
            clt_refuse_cxx(parser, "a function's type as a template's argument");
        return (clt_argument){.type = type};
    }
    const clt_type *dependent = clt_skip_dependent(parser);
    if (dependent)
        return (clt_argument){dependent, true, 0};
    const clc_token *start = parser->next;
    clt_node *given = clt_read_conditional(parser);
    if (clt_class_of(given->type, CLT_OVERLOADS_CLASS))
        return (clt_argument){given->type, true, 0};
    given = clt_as_scalar(parser, given);
    if (!clt_is_integer(given->type->kind))
        clt_refuse_cxx(parser, "a template's argument that is neither a type nor an integer");
    const clt_node *value = clt_evaluate(parser, given);
    if (!value)
        CLT_FAIL(clt_blame(parser, start), "a template's argument must be a constant");
    return (clt_argument){value->type, true, value->integer};
}

void clt_close_angle(clt_parser *parser) {
    if (!clt_at(parser, ">>"))
        clt_expect(parser, ">");
    else if (parser->around.half_taken != parser->next)
        parser->around.half_taken = parser->next;
    else if (clt_take(parser))
        parser->around.half_taken = NULL;
}

clt_arguments clt_read_template_arguments(clt_parser *parser) {
    clt_arguments arguments = {0};
    const bool was_in_angles = parser->around.is_in_angles;
    parser->around.is_in_angles = true;
    clt_take(parser);
    while (!clt_at(parser, ">") && !clt_at(parser, ">>") &&
           (!arguments.count || clt_accept(parser, ","))) {
        const clt_argument argument = read_argument(parser);
        CLC_PUSH(parser->tree->reader, arguments, argument);
    }
    parser->around.is_in_angles = was_in_angles;
    clt_close_angle(parser);
    return arguments;
}

static bool are_dependent(clt_arguments arguments) {
    for (size_t i = 0; i < arguments.count; i++)
        if (clt_depends(arguments.items[i].type))
            return true;
    return false;
}

void clt_bind_argument(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                       clt_argument argument) {
    if (!name)
        return;
    clt_symbol *symbol =
        clt_bind_new(parser, scope, name, argument.is_value ? CLT_IS_VALUE : CLT_IS_TYPE);
    if (argument.is_value)
        symbol->value = clt_as_distinct(
            parser, clt_integer(parser->tree, argument.type->kind, argument.number), argument.type);
    else
        symbol->type = argument.type;
}

clt_scope *clt_bind_arguments(clt_parser *parser, const clt_form *form, clt_arguments arguments) {
    clt_scope *scope = clt_new_scope(
        parser, are_dependent(arguments) ? CLT_PATTERN_SCOPE : CLT_TEMPLATE_SCOPE, form->scope);
    for (size_t i = 0; i < arguments.count; i++)
        clt_bind_argument(parser, scope, form->parameters.items[i].name, arguments.items[i]);
    return scope;
}

static void read_default(clt_parser *parser, void *argument) {
    parser->around.is_in_angles = true;
    *(clt_argument *)argument = read_argument(parser);
}

static void read_parameter_type(clt_parser *parser, void *type) {
    *(const clt_type **)type =
        clt_as_parameter(parser, clt_read_head(parser, &(clt_specifiers){0}).type);
}

/* A part of a form that may use the arguments so far. */
static clt_passage passage_at(clt_parser *parser, const clt_form *form, clt_arguments earlier,
                              const clc_token *start) {
    return (clt_passage){clt_bind_arguments(parser, form, earlier), start,
                         form->end ? form->end : form->start, .is_inline = true};
}

static clt_argument default_argument(clt_parser *parser, const clt_template *template,
                                     clt_arguments earlier) {
    for (size_t i = 0; i < template->declarations.count; i++) {
        const clt_form *form = template->declarations.items[i];
        const clc_token *fallback = form->parameters.items[earlier.count].fallback;
        clt_argument argument = {0};
        if (fallback && clt_replay(parser, passage_at(parser, form, earlier, fallback),
                                   read_default, &argument))
            return argument;
    }
    CLT_FAIL(parser->tree, "'%s' takes %zu template arguments, and has only %zu", template->shown,
             template->primary->parameters.count, earlier.count);
}

static clt_argument convert_value(clt_parser *parser, const clt_form *form, clt_arguments earlier,
                                  clt_argument value) {
    const clt_parameter *parameter = &form->parameters.items[earlier.count];
    const clt_type *type = parameter->type;
    if (clt_depends(type))
        clt_replay(parser, passage_at(parser, form, earlier, parameter->start), read_parameter_type,
                   &type);
    const bool is_overloaded = clt_class_of(value.type, CLT_OVERLOADS_CLASS) != NULL;
    if ((clt_depends(type) && !is_overloaded) || clt_depends(value.type))
        return value;
    if (is_overloaded && clt_depends(type))
        clt_refuse_cxx(parser, "an overloaded function for a parameter whose type is not known");
    if (is_overloaded || clt_class_of(type, CLT_CALLEE_CLASS) ||
        clt_class_of(value.type, CLT_CALLEE_CLASS)) {
        clt_node *given =
            clt_as_distinct(parser, clt_integer(parser->tree, CLT_ULONG, value.number), value.type);
        value.number = clt_coerce(parser, given, type, "a template's argument")->integer;
    }
    if (type->kind == CLT_POINTER && !value.number)
        return (clt_argument){clt_null_type(), true, 0};
    if (!clt_is_integer(type->kind))
        clt_refuse_cxx(parser, "a template's parameter that is neither a type nor an integer");
    return (clt_argument){clt_unqualify(parser->tree, type), true,
                          clt_wrap(type->kind, value.number)};
}

static bool is_template(const clt_type *type) {
    const clt_class *parameter = clt_class_of(type, CLT_PARAMETER_CLASS);
    return parameter ? parameter->is_template : clt_class_of(type, CLT_TEMPLATE_CLASS) != NULL;
}

clt_arguments clt_complete_arguments(clt_parser *parser, const clt_template *template,
                                     clt_arguments given) {
    clt_tree *tree = parser->tree;
    const clt_form *form = template->primary;
    if (given.count > form->parameters.count)
        CLT_FAIL(tree, "'%s' takes %zu template arguments, not %zu", template->shown,
                 form->parameters.count, given.count);
    clt_arguments all = {0};
    for (size_t i = 0; i < form->parameters.count; i++) {
        clt_argument argument = i < given.count && given.items[i].type
                                    ? given.items[i]
                                    : default_argument(parser, template, all);
        const clt_parameter *parameter = &form->parameters.items[i];
        if (argument.is_value != (parameter->type != NULL) ||
            is_template(argument.type) != parameter->is_template)
            CLT_FAIL(tree, "template argument %zu of '%s' must be a %s", i + 1, template->shown,
                     parameter->type          ? "value"
                     : parameter->is_template ? "template"
                                              : "type");
        if (argument.is_value)
            argument = convert_value(parser, form, all, argument);
        CLC_PUSH(tree->reader, all, argument);
    }
    return all;
}

/* Where the template keeps that instance. It starts empty. */
static clt_symbol *slot_of(clt_parser *parser, clt_template *template, clt_arguments arguments) {
    if (template->instances->count >= CLC_MAX_INSTANCES)
        clc_reader_fail(parser->tree->reader, parser->tree->place, CLCUDA_ERROR_LIMIT,
                        "'%s' has more instances than the limit of %d; a recursion may have no end",
                        template->shown, CLC_MAX_INSTANCES);
    return clt_bind_in(parser, template->instances,
                       clt_spell(parser, clt_arguments_key(parser, arguments)), CLT_IS_VALUE);
}

/* ---- Which form an instance has ---- */

typedef struct {
    const clt_template *template;
    clt_arguments arguments;
} comparison;

static void compare_arguments(clt_parser *parser, void *state) {
    const comparison *wanted = state;
    const clt_arguments own =
        clt_complete_arguments(parser, wanted->template, clt_read_template_arguments(parser));
    if (strcmp(clt_arguments_key(parser, own), clt_arguments_key(parser, wanted->arguments)) != 0)
        CLT_FAIL(parser->tree, "these are other arguments");
}

static bool is_for(clt_parser *parser, const clt_form *form, comparison wanted,
                   clt_arguments *deduced) {
    return clt_match_pattern(parser, form, wanted.arguments, deduced) &&
           (!form->parameters.count ||
            clt_replay(parser,
                       (clt_passage){clt_bind_arguments(parser, form, *deduced), form->pattern_at,
                                     form->end, .is_probe = true},
                       compare_arguments, &wanted));
}

static bool is_narrower(clt_parser *parser, const clt_form *first, const clt_form *second) {
    clt_arguments unused = {0};
    return clt_match_pattern(parser, second, first->pattern, &unused) &&
           (!first->parameters.count ||
            !clt_match_pattern(parser, first, second->pattern, &unused));
}

/* Turns the template's arguments into the form's own. */
static const clt_form *choose_form(clt_parser *parser, const clt_template *template,
                                   clt_arguments *arguments) {
    const comparison wanted = {template, *arguments};
    const clt_form *best = NULL;
    clt_forms fitting = {0};
    clt_charge_tries(parser, template->specializations.count);
    for (size_t i = 0; i < template->specializations.count; i++) {
        const clt_form *form = template->specializations.items[i];
        clt_arguments deduced = {0};
        if (!is_for(parser, form, wanted, &deduced))
            continue;
        CLC_PUSH(parser->tree->reader, fitting, form);
        if (!best || is_narrower(parser, form, best)) {
            best = form;
            *arguments = deduced;
        }
    }
    for (size_t i = 0; i < fitting.count; i++)
        if (fitting.items[i] != best && !is_narrower(parser, best, fitting.items[i])) {
            parser->tree->reader->is_probing = false;
            CLT_FAIL(parser->tree, "more than one specialisation is for '%s'",
                     clt_show_instance(parser, template->shown, wanted.arguments));
        }
    return best ? best : template->primary;
}

/* ---- Types and variables ---- */

static void read_type(clt_parser *parser, void *type) {
    *(const clt_type **)type = clt_read_type_name(parser);
}

const clt_type *clt_type_instance(clt_parser *parser, clt_template *template, clt_arguments given) {
    const clt_arguments arguments = clt_complete_arguments(parser, template, given);
    const clt_form *form = template->primary;
    clt_symbol *slot = slot_of(parser, template, arguments);
    if (slot->type)
        return slot->type;
    if (template->kind == CLT_ALIAS_TEMPLATE) {
        clt_replay(parser, passage_at(parser, form, arguments, form->start), read_type,
                   &slot->type);
        return slot->type;
    }
    const char *shown = clt_show_instance(parser, template->shown, arguments);
    clt_class *class =
        are_dependent(arguments)
            ? clt_new_placeholder(
                  parser, CLT_INSTANCE_CLASS, shown,
                  CLT_FORMAT(parser->tree, "#%u%s>", template->number, slot->name->text))
            : clt_new_record_class(parser, form->scope, template->name, shown, template->is_union);
    class->origin = template;
    class->arguments = arguments;
    return slot->type = class->type;
}

void clt_complete_class(const clt_type *type) {
    clt_class *class = clt_class_of(type, CLT_RECORD_CLASS);
    if (!class || (!class->origin && !class->form))
        return;
    clt_parser *parser = class->parser;
    clt_arguments arguments = class->arguments;
    const clt_form *form =
        class->origin ? choose_form(parser, class->origin, &arguments) : class->form;
    if (!form->body || type->record->is_open)
        return;
    class->form = form;
    class->scope->parent =
        class->origin ? clt_bind_arguments(parser, form, arguments) : form->scope;
    clt_replay(parser,
               (clt_passage){class->scope->parent, form->start, form->end,
                             .instance = type->record->shown},
               clt_read_class_form, class);
    if (class->origin)
        clt_add_outside_members(parser, class);
}

static void read_variable(clt_parser *parser, void *value) {
    clt_specifiers specifiers = {0};
    const clt_field field = clt_read_head(parser, &specifiers);
    clt_scope *own = clt_new_scope(parser, CLT_TEMPLATE_SCOPE, NULL);
    clt_declare_cxx_variable(parser, own, field, &specifiers, NULL);
    *(clt_node **)value = clt_find_in(own, field.name, CLT_IS_VALUE)->value;
}

clt_node *clt_variable_instance(clt_parser *parser, clt_template *template, clt_arguments given) {
    clt_arguments arguments = clt_complete_arguments(parser, template, given);
    clt_symbol *slot = slot_of(parser, template, arguments);
    if (!slot->value) {
        const char *shown = clt_show_instance(parser, template->shown, arguments);
        const clt_form *form = choose_form(parser, template, &arguments);
        clt_replay(parser,
                   (clt_passage){clt_bind_arguments(parser, form, arguments), form->start,
                                 form->end, .instance = shown},
                   read_variable, &slot->value);
    }
    return slot->value;
}

/* ---- Functions ---- */

static void read_signature(clt_parser *parser, void *state) {
    clt_routine *instance = state;
    const clt_routine *pattern = instance->pattern;
    clt_specifiers own = {0};
    instance->form = pattern->template->primary;
    parser->scope = clt_bind_arguments(parser, instance->form, instance->arguments);
    if (pattern->closure)
        own = pattern->specifiers;
    instance->type = pattern->closure ? clt_read_lambda_instance(parser, instance)
                                      : clt_read_head(parser, &own).type;
    if (instance->type->kind != CLT_FUNCTION)
        CLT_FAIL(parser->tree, "'%s' is no function with these arguments", pattern->shown);
    for (size_t i = 0; i < instance->type->parameters.count; i++)
        if (instance->type->parameters.items[i].type->kind == CLT_VOID)
            CLT_FAIL(parser->tree, "a parameter cannot be void");
    instance->scope = parser->scope;
    instance->body = pattern->body;
    instance->specifiers = pattern->specifiers;
    instance->specifiers.attributes = own.attributes;
}

typedef struct {
    clt_routine *pattern;
    clt_arguments given;
    clt_routine *instance;
} request;

static void make_function(clt_parser *parser, void *state) {
    request *job = state;
    clt_template *template = job->pattern->template;
    const clt_arguments arguments = clt_complete_arguments(parser, template, job->given);
    clt_symbol *slot = slot_of(parser, template, arguments);
    if (!slot->overloads.count) {
        clt_routine *instance = CLC_NEW(parser->tree->reader, clt_routine);
        *instance = *job->pattern;
        instance->template = NULL;
        instance->pattern = job->pattern;
        instance->arguments = arguments;
        instance->shown = clt_show_instance(parser, instance->shown, arguments);
        read_signature(parser, instance);
        CLC_PUSH(parser->tree->reader, slot->overloads, instance);
    }
    job->instance = slot->overloads.items[0];
}

clt_routine *clt_function_instance(clt_parser *parser, clt_routine *pattern, clt_arguments given) {
    const clt_form *form = pattern->template->primary;
    clt_symbol *slot = slot_of(parser, pattern->template, given);
    request job = {pattern, given, NULL};
    if (!slot->overloads.count) {
        clt_replay(parser, (clt_passage){form->scope, form->start, form->start, .is_probe = true},
                   make_function, &job);
        if (!slot->overloads.count)
            CLC_PUSH(parser->tree->reader, slot->overloads, job.instance);
    }
    return slot->overloads.items[0];
}

void clt_update_instance(clt_parser *parser, clt_routine *instance) {
    if (!instance->pattern || instance->is_specialized)
        return;
    const clt_form *form = instance->pattern->template->primary;
    if (instance->form != form)
        clt_replay(
            parser,
            (clt_passage){form->scope, form->start, form->start, .instance = instance->shown},
            read_signature, instance);
    instance->body = instance->pattern->body;
}
