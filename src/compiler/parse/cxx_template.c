/* Declarations of templates. Only the head of each is read, as a pattern in which placeholders
 * stand for the parameters. */
#include "compiler/parse/cxx.h"

clt_template *clt_new_template(clt_parser *parser, clt_template_kind kind, clc_spelling *name,
                               const clt_form *form) {
    clt_tree *tree = parser->tree;
    clt_template *template = CLC_NEW(tree->reader, clt_template);
    *template = (clt_template){kind,
                               name,
                               CLT_FORMAT(tree, "%s%s", clt_home(parser)->prefix, name->text),
                               ++tree->numbers_given,
                               .primary = form,
                               .instances = clt_new_scope(parser, CLT_BLOCK_SCOPE, NULL)};
    CLC_PUSH(tree->reader, template->declarations, form);
    clt_meaning(parser, name)->names_template = true;
    return template;
}

/* ---- Parameters ---- */

static bool at_type_parameter(const clt_parser *parser) {
    const clc_token *after = parser->next + 1;
    if (!clt_at(parser, "class") && !clt_at(parser, "typename"))
        return false;
    return clc_has_word(", > = ...", clc_spelled(after + clt_is_name(after)));
}

/* Those of a parameter that is a template. Each use holds its arguments against the real ones. */
static void skip_parameters(clt_parser *parser) {
    clt_expect(parser, "<");
    do
        clt_skip_item(parser);
    while (clt_accept(parser, ","));
    clt_close_angle(parser);
    if (!at_type_parameter(parser))
        clt_expected(parser, "'class'");
}

static clt_parameter read_parameter(clt_parser *parser) {
    clt_parameter parameter = {.start = parser->next};
    parameter.is_template = clt_accept(parser, "template");
    if (parameter.is_template)
        skip_parameters(parser);
    if (at_type_parameter(parser)) {
        clt_take(parser);
        parameter.name = clt_is_name(parser->next) ? clt_take(parser)->spelling : NULL;
    } else {
        const clt_field field = clt_read_head(parser, &(clt_specifiers){0});
        parameter.name = field.name;
        parameter.type = clt_unqualify(parser->tree, clt_as_parameter(parser, field.type));
    }
    if (parameter.is_template && parameter.name)
        clt_meaning(parser, parameter.name)->names_template = true;
    if (clt_accept(parser, "="))
        parameter.fallback = clt_skip_item(parser);
    return parameter;
}

clt_argument clt_placeholder_for(clt_parser *parser, clt_parameter parameter, size_t index) {
    clt_class *class =
        clt_new_placeholder(parser, CLT_PARAMETER_CLASS, parameter.name ? parameter.name->text : "",
                            CLT_FORMAT(parser->tree, "$%zu", index));
    class->index = index;
    class->is_template = parameter.is_template;
    return (clt_argument){.type = class->type, .is_value = parameter.type != NULL};
}

/* Opens the pattern's scope. */
static clt_form *read_parameters(clt_parser *parser) {
    clt_form *form = CLC_NEW(parser->tree->reader, clt_form);
    form->scope = parser->scope;
    clt_expect(parser, "<");
    if (!clt_at(parser, ">")) {
        parser->scope = clt_new_scope(parser, CLT_PATTERN_SCOPE, parser->scope);
        parser->around.is_pattern = parser->around.is_in_angles = true;
        do {
            const clt_parameter parameter = read_parameter(parser);
            clt_bind_argument(parser, parser->scope, parameter.name,
                              clt_placeholder_for(parser, parameter, form->parameters.count));
            CLC_PUSH(parser->tree->reader, form->parameters, parameter);
        } while (clt_accept(parser, ","));
        parser->around.is_in_angles = false;
    }
    clt_close_angle(parser);
    form->start = parser->next;
    return form;
}

/* ---- Members that are defined outside a class template ---- */

static void read_member(clt_parser *parser, void *unused) {
    (void)unused;
    clt_read_declaration(parser);
}

static void add_outside_member(clt_parser *parser, const clt_class *instance,
                               const clt_form *member) {
    const clt_arguments *pattern = &member->pattern;
    bool is_for_primary = pattern->count == member->parameters.count;
    for (size_t i = 0; i < pattern->count; i++) {
        const clt_type *type = pattern->items[i].type;
        const clt_class *parameter = clt_class_of(type, CLT_PARAMETER_CLASS);
        is_for_primary &= parameter && parameter->index == i && !type->qualifiers;
    }
    const bool is_its_own = is_for_primary
                                ? !instance->form->pattern_at
                                : strcmp(clt_arguments_key(parser, *pattern),
                                         clt_arguments_key(parser, instance->form->pattern)) == 0;
    clt_arguments deduced = {0};
    if (is_its_own && clt_match_pattern(parser, member, instance->arguments, &deduced))
        clt_replay(parser,
                   (clt_passage){clt_bind_arguments(parser, member, deduced), member->start,
                                 member->end, .instance = instance->distinct.name},
                   read_member, NULL);
}

void clt_add_outside_members(clt_parser *parser, clt_class *instance) {
    clt_template *template = instance->origin;
    CLC_PUSH(parser->tree->reader, template->completed, instance);
    for (size_t i = 0; i < template->outside_members.count; i++)
        add_outside_member(parser, instance, template->outside_members.items[i]);
}

static void skip_rest(clt_parser *parser, clt_form *form) {
    clt_skip_declaration(parser);
    form->end = parser->last;
}

static void note_outside_member(clt_parser *parser, clt_form *form, const clt_type *qualifier) {
    const clt_class *owner = clt_class_of(qualifier, CLT_INSTANCE_CLASS);
    if (!owner)
        CLT_FAIL(parser->tree, "only a class template's members can be defined outside it");
    clt_template *template = owner->origin;
    form->pattern = owner->arguments;
    skip_rest(parser, form);
    const size_t earlier = template->completed.count;
    CLC_PUSH(parser->tree->reader, template->outside_members, form);
    for (size_t i = 0; i < earlier; i++)
        add_outside_member(parser, template->completed.items[i], form);
}

/* ---- Classes, aliases and variables ---- */

static void add_specialization(clt_parser *parser, clt_template *template, clt_form *form,
                               const clt_path *path) {
    form->pattern = clt_complete_arguments(parser, template, path->arguments);
    form->pattern_at = path->arguments_at;
    const char *key = clt_arguments_key(parser, form->pattern);
    clt_forms *known = &template->specializations;
    for (size_t i = 0; template->kind == CLT_CLASS_TEMPLATE && i < known->count; i++) {
        if (!known->items[i]->body &&
            strcmp(key, clt_arguments_key(parser, known->items[i]->pattern)) == 0) {
            known->items[i] = form;
            return;
        }
    }
    CLC_PUSH(parser->tree->reader, *known, form);
}

static clt_template *declare(clt_parser *parser, clt_template_kind kind, clc_spelling *name,
                             const clt_form *form) {
    clt_symbol *symbol = clt_declare_name(parser, clt_home(parser), name, CLT_IS_TEMPLATE);
    return symbol->template = clt_new_template(parser, kind, name, form);
}

static clt_template *expect_template(clt_parser *parser, const clt_symbol *symbol,
                                     const clt_path *path, clt_template_kind kind) {
    if (!symbol || symbol->kind != CLT_IS_TEMPLATE || symbol->template->kind != kind)
        CLT_FAIL(clt_blame(parser, path->token), "'%s' is not declared as such a template",
                 path->name->text);
    return symbol->template;
}

static void declare_class(clt_parser *parser, clt_form *form, const clt_path *path) {
    const clt_symbol *symbol = path->qualifier || path->arguments_at
                                   ? path->symbol
                                   : clt_find_in(clt_home(parser), path->name, CLT_IS_TEMPLATE);
    const bool is_new = !symbol && !path->qualifier;
    clt_template *template = is_new ? declare(parser, CLT_CLASS_TEMPLATE, path->name, form)
                                    : expect_template(parser, symbol, path, CLT_CLASS_TEMPLATE);
    form->scope = path->qualifier ? template->primary->scope : form->scope;
    form->body = clt_at(parser, ";") ? NULL : parser->next;
    if (is_new) {
        template->is_union = clc_is(form->start, "union");
    } else if (path->arguments_at) {
        if (path->type->record && path->type->record->is_open)
            CLT_FAIL(parser->tree, "'%s' is specialised after it is used",
                     clt_show(parser->tree, path->type));
        add_specialization(parser, template, form, path);
    } else {
        if (form->body && template->primary->body)
            CLT_FAIL_REDEFINED(parser->tree, "'%s' is defined twice", template->shown);
        if (form->parameters.count != template->primary->parameters.count)
            CLT_FAIL(parser->tree, "'%s' is declared with other parameters", template->shown);
        CLC_PUSH(parser->tree->reader, template->declarations, form);
        template->primary = form->body ? form : template->primary;
    }
    skip_rest(parser, form);
}

/* False if the class is only the type of something else. */
static bool accept_class(clt_parser *parser, clt_form *form) {
    const clc_token *start = parser->next;
    if (clt_keyword_of(start) != CLT_TAG_KEYWORD || clt_at(parser, "enum"))
        return false;
    clt_take(parser);
    clt_read_attributes(parser, &(clt_attributes){0});
    const clt_path path = clt_read_path(parser, NULL);
    if (!clc_has_word("{ : ; final <", clc_spelled(parser->next))) {
        parser->next = start;
        return false;
    }
    if (clt_at(parser, "<"))
        expect_template(parser, NULL, &path, CLT_CLASS_TEMPLATE);
    if (path.dependent)
        note_outside_member(parser, form, path.dependent);
    else
        declare_class(parser, form, &path);
    return true;
}

/* After "using". */
static void read_alias(clt_parser *parser, clt_form *form) {
    clc_spelling *name = clt_expect_name(parser);
    clt_expect(parser, "=");
    form->start = parser->next;
    skip_rest(parser, form);
    declare(parser, CLT_ALIAS_TEMPLATE, name, form);
}

static void declare_variable(clt_parser *parser, clt_form *form, clt_field field,
                             const clt_specifiers *specifiers) {
    const clt_path *path = specifiers->attributes.path;
    if (path && path->qualifier && !path->arguments_at && !form->parameters.count) {
        clt_declare_cxx_variable(parser, path->qualifier, field, specifiers, NULL);
        clt_expect(parser, ";");
        return;
    }
    if (path)
        add_specialization(
            parser, expect_template(parser, path->symbol, path, CLT_VARIABLE_TEMPLATE), form, path);
    else
        declare(parser, CLT_VARIABLE_TEMPLATE, field.name, form);
    skip_rest(parser, form);
}

/* ---- Any template ---- */

static void read_declared(clt_parser *parser, clt_form *form) {
    clt_specifiers specifiers = {0};
    const clt_field field = clt_read_head(parser, &specifiers);
    const clt_path *path = specifiers.attributes.path;
    if (!field.name)
        clt_expected(parser, "a name");
    parser->tree->place = field.place;
    if (path && path->dependent && specifiers.is_friend)
        clt_skip_declaration(parser);
    else if (path && path->dependent)
        note_outside_member(parser, form, path->dependent);
    else if (field.type->kind != CLT_FUNCTION)
        declare_variable(parser, form, field, &specifiers);
    else if (!(form->parameters.count ? clt_declare_routine
                                      : clt_specialize_routine)(parser, field, &specifiers, form))
        clt_expect(parser, ";");
}

/* Only a kernel that the host asks for gets code, so this is just checked. */
static void read_instantiation(clt_parser *parser) {
    clt_specifiers specifiers = {0};
    const clt_field field = clt_read_head(parser, &specifiers);
    if (field.type->kind == CLT_FUNCTION)
        clt_specialize_routine(parser, field, &specifiers, NULL);
    clt_expect(parser, ";");
}

static void read_with_parameters(clt_parser *parser) {
    clt_form *form = read_parameters(parser);
    /* A member of a class template may have its own. */
    while (clt_accept(parser, "template")) {
        clt_form *inner = read_parameters(parser);
        form = form->parameters.count ? form : inner;
    }
    if (clt_at(parser, "friend") && clt_keyword_of(parser->next + 1) == CLT_TAG_KEYWORD)
        clt_skip_declaration(parser);
    else if (clt_accept(parser, "using"))
        read_alias(parser, form);
    else if (!accept_class(parser, form))
        read_declared(parser, form);
}

void clt_read_template(clt_parser *parser) {
    clt_scope *scope = parser->scope;
    const clt_surroundings around = parser->around;
    (clt_at(parser, "<") ? read_with_parameters : read_instantiation)(parser);
    parser->scope = scope;
    parser->around = around;
}
