/* Declarations: typedefs, functions and static assertions here, and variables in variable.c. */
#include "translator/translator.h"

static void declare_typedef(clt_translator *t, clt_field field, const clt_attributes *attributes) {
    const clt_symbol *earlier = field.name->symbol;
    if (earlier && earlier->scope == t->scope &&
        (earlier->kind != CLT_IS_TYPE || !clt_same_type(earlier->value.type, field.type)))
        CLT_FAIL_REDEFINED(t, "'%s' is declared twice", field.name->text);
    clt_record *record = field.type->record;
    if (record && record->is_unnamed) {
        record->shown = field.name->text;
        record->is_unnamed = false;
    }
    clt_bind(t, &field.name->symbol, CLT_IS_TYPE)->value.type =
        attributes->alignment ? clt_realign(t, field.type, attributes->alignment) : field.type;
}

static clt_function *declare_function(clt_translator *t, const clc_token *where, clt_field field,
                                      const clt_specifiers *specifiers) {
    const clt_attributes *attributes = &specifiers->attributes;
    const clt_symbol *earlier = field.name->symbol;
    if (earlier && earlier->kind != CLT_IS_FUNCTION && earlier->scope == t->scope)
        CLT_FAIL_REDEFINED(t, "'%s' is declared twice", field.name->text);
    /* A declaration inside a block names the same function as one outside it. */
    clt_function *function = field.name->function;
    while (function && !clt_same_type(function->type, field.type))
        function = function->overload;
    if (!function) {
        if (field.name->function && (!attributes->is_overloadable || specifiers->is_kernel))
            CLT_FAIL_REDEFINED(t, "'%s' is declared again with another type", field.name->text);
        function = CLC_NEW(t->reader, clt_function);
        *function = (clt_function){.type = field.type,
                                   .name = field.name->text,
                                   .declared = *where,
                                   .overload = field.name->function};
        function->cxx = clt_unique_identifier(t, 'f', function->name);
        field.name->function = function;
        CLC_PUSH(t->reader, t->functions, function);
    }
    function->is_overloadable |= attributes->is_overloadable;
    clt_bind(t, &field.name->symbol, CLT_IS_FUNCTION);
    function->is_kernel |= specifiers->is_kernel;
    if (attributes->required_local[0])
        memcpy(function->required_local, attributes->required_local,
               sizeof function->required_local);
    if (attributes->resident_groups)
        function->resident_groups = attributes->resident_groups;
    return function;
}

static const char *function_head(clt_translator *t, const clt_function *function) {
    const clt_code *list = clt_leaf(t, "const cl_launch &launch");
    const clt_fields *parameters = &function->type->parameters;
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_field *parameter = &parameters->items[i];
        const char *name = parameter->name ? clt_identifier(t, "u", parameter->name->text) : "";
        clt_size(t, parameter->type);
        list = CLT_CODE(t, "$, $", list,
                        CLT_LEAF(t, "%s %s", clt_spell_parameter(t, parameter->type), name));
        if (parameter->name)
            clt_bind_value(t, parameter->name, clt_lvalue(parameter->type, clt_leaf(t, name)));
    }
    t->scratch.length = 0;
    clt_write(t, &t->scratch, list);
    return CLT_FORMAT(
        t, "static __device__ %s %s %s(%s)", function->is_kernel ? "__forceinline__" : "inline",
        clt_spell(t, function->type->of), function->cxx, clc_text_string(&t->scratch));
}

static void define_function(clt_translator *t, const clc_token *where, clt_function *function,
                            const clt_type *type) {
    if (t->function || function->head)
        CLT_FAIL_REDEFINED(
            t, t->function ? "'%s' is defined inside another function" : "'%s' is defined twice",
            function->name);
    function->type = type;
    function->declared = *where;
    if (function->is_kernel)
        clt_check_kernel(t, function);
    clt_open_scope(t);
    function->head = function_head(t, function);
    if (t->signatures_only) {
        clt_skip_bracketed(t);
    } else {
        t->function = function;
        t->body.length = t->temporaries.length = 0;
        t->position = (clc_token){0};
        clt_read_block(t);
        const bool failed = t->body.failed || t->temporaries.failed;
        function->body = clc_reader_need(
            t->reader,
            failed ? NULL
                   : clc_arena_format(&t->reader->arena, "%.*s%.*s", (int)t->temporaries.length,
                                      clc_text_string(&t->temporaries), (int)t->body.length,
                                      clc_text_string(&t->body)));
        t->function = NULL;
    }
    clt_close_scope(t);
}

bool clt_accept_static_assert(clt_translator *t) {
    if (!clt_accept(t, "_Static_assert"))
        return false;
    const clc_token *where = t->last;
    clt_expect(t, "(");
    const bool holds = clt_integer_constant(t, "a static assertion").number != 0;
    const char *message = clt_accept(t, ",") ? clt_assignment_expression(t).string : "";
    if (!message)
        CLT_FAIL(t, "the message of a static assertion must be a string");
    clt_expect(t, ")");
    clt_expect(t, ";");
    if (!holds)
        CLC_SYNTAX_ERROR(t->reader, where, "a static assertion fails%s%s", *message ? ": " : "",
                         message);
    return true;
}

void clt_read_declaration(clt_translator *t) {
    if (clt_accept_static_assert(t))
        return;
    const clt_specifiers shared = clt_read_specifiers(t);
    if (clt_accept(t, ";"))
        return;
    do {
        const clc_token *where = t->next;
        clt_specifiers own = shared;
        const clt_field field = clt_read_declarator(t, shared.type, &own.attributes);
        if (!field.name)
            clt_expected(t, "a name");
        if (own.is_typedef) {
            declare_typedef(t, field, &own.attributes);
        } else if (field.type->kind != CLT_FUNCTION) {
            clt_declare_variable(t, where, field, &own);
        } else {
            clt_function *function = declare_function(t, where, field, &own);
            if (clt_accept(t, "{")) {
                define_function(t, where, function, field.type);
                return;
            }
        }
    } while (clt_accept(t, ","));
    clt_expect(t, ";");
}
