/* Typedefs, variables and functions. */
#include "translator/translator.h"

#include "base/size.h"

/* CUDA allows no more than this in variables. The rest goes to dynamic shared memory. */
enum { MAX_STATIC_LOCAL = 48 << 10, DYNAMIC_ALIGNMENT = 128 };

static void declare_typedef(clt_translator *t, clt_field field, const clt_attributes *attributes) {
    const clt_symbol *earlier = field.name->symbol;
    if (earlier && earlier->scope == t->scope &&
        (earlier->kind != CLT_IS_TYPE || !clt_same_type(earlier->value.type, field.type)))
        CLT_FAIL(t, "'%s' is declared twice", field.name->text);
    clt_record *record = field.type->record;
    if (record && record->is_unnamed) {
        record->shown = field.name->text;
        record->is_unnamed = false;
    }
    clt_type *type = CLC_NEW(t->reader, clt_type);
    *type = *field.type;
    if (attributes->alignment)
        type->alignment = attributes->alignment;
    clt_bind(t, &field.name->symbol, CLT_IS_TYPE)->value.type = type;
}

/* ---- Variables ---- */

typedef struct {
    const clc_token *where;
    clt_symbol *symbol;
    const char *name;
    const clt_type *type;
    size_t alignment; /* from attributes, or 0 */
    const clt_initializer *initializer;
} variable;

static const char *declarator(clt_translator *t, const variable *v, const char *qualifier,
                              const char *name) {
    const size_t wanted = clc_larger(v->alignment, clt_alignment(t, v->type));
    const char *aligned =
        v->alignment ? CLT_FORMAT(t, " __attribute__((aligned(%zu)))", wanted) : "";
    return CLT_FORMAT(t, "%s%s %s%s", clt_spell(t, v->type), qualifier, name, aligned);
}

/* A constant scalar reads as its initialiser, so it may size an array or initialise another. */
static void remember_value(clt_translator *t, const variable *v) {
    const clt_value *value = v->initializer ? clt_initializer_value(v->initializer) : NULL;
    const unsigned qualifiers = v->type->qualifiers;
    if (!value || !value->is_static || (qualifiers & CLT_VOLATILE) ||
        !(qualifiers & (CLT_CONST | CLT_CONSTANT)))
        return;
    v->symbol->value.constant = CLT_CODE(t, "($)", value->code);
    v->symbol->value.is_known = value->is_known;
    v->symbol->value.number = value->number;
}

static void define_constant(clt_translator *t, const variable *v) {
    if (!v->initializer)
        CLT_FAIL(t, "the constant '%s' needs an initialiser", v->name);
    if (!clt_initializer_is_static(v->initializer))
        CLT_FAIL(t, "the initialiser of '%s' is not constant", v->name);
    const char *name = CLT_FORMAT(t, "c%u_%s", ++t->names_made, v->name);
    const char *head = declarator(t, v, " const", name);
    clc_text_line_directive(&t->constants, v->where->line, t->reader->files.items[v->where->file]);
    clc_text_format(&t->constants, "static __device__ %s = ", head);
    clt_write_initializer(t, &t->constants, v->type, v->initializer);
    clc_text_add(&t->constants, ";\n");
    v->symbol->value.code = CLT_LEAF(t, "const_cast<%s &>(%s)", clt_spell(t, v->type), name);
    v->symbol->value.is_static = true;
}

static void define_local(clt_translator *t, const variable *v) {
    clt_function *kernel = t->function;
    if (!kernel || !kernel->is_kernel)
        CLT_FAIL(t, "the __local variable '%s' must be declared in a kernel", v->name);
    if (v->initializer)
        CLT_FAIL(t, "the __local variable '%s' cannot have an initialiser", v->name);
    const size_t room = clc_round_up(clt_size(t, v->type), DYNAMIC_ALIGNMENT);
    if (kernel->static_local + room <= MAX_STATIC_LOCAL) {
        kernel->static_local += room;
        /* Kernels often view a scalar array as vectors, and drivers happen to align it for that. */
        variable aligned = *v;
        if (v->type->kind == CLT_ARRAY && v->alignment < 16)
            aligned.alignment = 16;
        clt_emit(t, v->where,
                 CLT_LEAF(t, "__shared__ %s;",
                          declarator(t, &aligned, "", v->symbol->value.code->text)));
        return;
    }
    clt_use(t, "dynamic");
    v->symbol->value.code =
        CLT_LEAF(t, "(*(%s *)(cl_dynamic + %zu))", clt_spell(t, v->type), kernel->reserved_local);
    kernel->reserved_local += room;
}

/* C may jump past an initialiser and C++ may not, so the value is assigned in a second step. */
static void define_private(clt_translator *t, const variable *v) {
    const clt_code *head = clt_leaf(t, declarator(t, v, "", v->symbol->value.code->text));
    const clt_value target = clt_lvalue(v->type, v->symbol->value.code);
    clt_emit(t, v->where,
             v->initializer ? CLT_CODE(t, "$; $;", head, clt_initialize(t, target, v->initializer))
                            : CLT_CODE(t, "$;", head));
}

static void declare_variable(clt_translator *t, const clc_token *where, clt_field field,
                             const clt_specifiers *specifiers) {
    variable v = {where, NULL, field.name->text, field.type, specifiers->attributes.alignment,
                  NULL};
    if (specifiers->is_extern && !clt_at(t, "="))
        return; /* there is one translation unit, so only the definition counts */
    if (field.type->alignment > v.alignment)
        v.alignment = field.type->alignment;
    v.symbol = clt_bind_value(t, field.name, clt_lvalue(v.type, CLT_LEAF(t, "u_%s", v.name)));
    if (clt_accept(t, "="))
        v.initializer = clt_read_initializer(t, &v.type);
    v.symbol->value.type = v.type;
    const unsigned qualifiers = clt_qualifiers(v.type);
    const bool is_lasting = !t->function || specifiers->is_static;
    /* A fixed table would otherwise be rebuilt on every work-item's stack. */
    const bool is_table = v.type->kind == CLT_ARRAY && qualifiers == CLT_CONST && v.initializer &&
                          clt_initializer_is_static(v.initializer);
    if (qualifiers & CLT_LOCAL)
        define_local(t, &v);
    else if ((qualifiers & CLT_CONSTANT) || is_table || (is_lasting && (qualifiers & CLT_CONST)))
        define_constant(t, &v);
    else if (is_lasting || (qualifiers & CLT_GLOBAL))
        CLT_FAIL(
            t,
            "in OpenCL C 1.2, a variable like '%s' that outlives its function must be __constant",
            v.name);
    else
        define_private(t, &v);
    remember_value(t, &v);
}

/* ---- Functions ---- */

static clt_function *declare_function(clt_translator *t, const clc_token *where, clt_field field,
                                      const clt_specifiers *specifiers) {
    const clt_attributes *attributes = &specifiers->attributes;
    const clt_symbol *earlier = field.name->symbol;
    if (earlier && earlier->kind != CLT_IS_FUNCTION && earlier->scope == t->scope)
        CLT_FAIL(t, "'%s' is declared twice", field.name->text);
    /* A declaration inside a block names the same function as one outside it. */
    clt_function *function = field.name->function;
    while (function && !clt_same_type(function->type, field.type))
        function = function->overload;
    if (!function) {
        if (field.name->function && (!attributes->is_overloadable || specifiers->is_kernel))
            CLT_FAIL(t, "'%s' is declared again with another type", field.name->text);
        function = CLC_NEW(t->reader, clt_function);
        *function = (clt_function){.type = field.type,
                                   .name = field.name->text,
                                   .declared = *where,
                                   .overload = field.name->function};
        function->cxx = CLT_FORMAT(t, "f%u_%s", ++t->names_made, function->name);
        field.name->function = function;
        CLC_PUSH(t->reader, t->functions, function);
    }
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
        const char *name = parameter->name ? CLT_FORMAT(t, "u_%s", parameter->name->text) : "";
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
        CLT_FAIL(t,
                 t->function ? "'%s' is defined inside another function" : "'%s' is defined twice",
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

void clt_read_declaration(clt_translator *t) {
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
            declare_variable(t, where, field, &own);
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
