/* Variables in each address space. */
#include "translator/translator.h"

#include "base/size.h"

/* CUDA allows no more than this in variables. The rest goes to dynamic shared memory. */
enum { MAX_STATIC_LOCAL = 48 << 10, DYNAMIC_ALIGNMENT = 128 };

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
    const size_t wanted = clc_larger(v->alignment, clt_natural_alignment(t, v->type));
    const char *aligned =
        v->alignment ? CLT_FORMAT(t, " __attribute__((aligned(%zu)))", wanted) : "";
    return CLT_FORMAT(t, "%s%s %s%s", clt_spell(t, v->type), qualifier, name, aligned);
}

/* A constant scalar reads as its initialiser, so it may size an array or initialise another.
 * A constant string may be a format of printf. */
static void remember_value(clt_translator *t, const variable *v) {
    const clt_value *value = v->initializer ? clt_initializer_value(v->initializer) : NULL;
    const unsigned qualifiers = clt_qualifiers(v->type);
    if (!v->initializer || (qualifiers & CLT_VOLATILE) ||
        !(qualifiers & (CLT_CONST | CLT_CONSTANT)))
        return;
    if (v->type->kind == CLT_ARRAY && v->type->of->kind == CLT_CHAR)
        v->symbol->value.string = clt_initializer_string(t, v->initializer);
    if (!value || !value->is_static)
        return;
    v->symbol->value.string = value->string;
    v->symbol->value.constant = CLT_CODE(t, "($)", value->code);
    v->symbol->value.is_known = value->is_known;
    v->symbol->value.number = value->number;
}

static clt_global *global_named(clt_translator *t, clc_spelling *name) {
    if (!name->global) {
        name->global = CLC_NEW(t->reader, clt_global);
        *name->global = (clt_global){name->text, clt_unique_identifier(t, 'c', name->text),
                                     .earlier = t->globals};
        t->globals = name->global;
    }
    return name->global;
}

/* Constants precede all functions in the output, so only the name has to be settled early. */
static void declare_external(clt_translator *t, clt_field field) {
    const clt_symbol *visible = field.name->symbol;
    if (visible && (visible->scope == t->scope
                        ? !visible->external
                        : visible->value.is_static && visible->scope == CLT_PROGRAM_SCOPE))
        return;
    clt_global *global = global_named(t, field.name);
    const clt_code *code = CLT_LEAF(t, "(*(%s *)&%s)", clt_spell(t, field.type), global->cxx);
    clt_bind_value(t, field.name, clt_lvalue(field.type, code))->external = global;
}

void clt_check_globals(clt_translator *t) {
    for (const clt_global *global = t->globals; global; global = global->earlier) {
        if (global->used_as && !global->type)
            CLC_SYNTAX_ERROR(t->reader, &global->use, "'%s' is declared extern and never defined",
                             global->name);
        if (global->used_as && !clt_same_type(global->used_as, global->type))
            CLC_SYNTAX_ERROR(t->reader, &global->use, "'%s' is declared as %s and defined as %s",
                             global->name, clt_show(t, global->used_as), clt_show(t, global->type));
    }
}

static void define_constant(clt_translator *t, const variable *v, clc_spelling *spelling) {
    if (!v->initializer)
        CLT_FAIL(t, "the constant '%s' needs an initialiser", v->name);
    if (!clt_initializer_is_static(v->initializer))
        CLT_FAIL(t, "the initialiser of '%s' is not constant", v->name);
    clt_global *global = t->function ? NULL : global_named(t, spelling);
    if (global)
        global->type = v->type;
    const char *name = global ? global->cxx : clt_unique_identifier(t, 'c', v->name);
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
    const size_t room = clc_round_up(clc_larger(clt_size(t, v->type), 1), DYNAMIC_ALIGNMENT);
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

/* Reading an unset variable is undefined, but kernels rely on NVIDIA's OpenCL giving them zero. */
static bool starts_at_zero(const clt_type *type) {
    const clt_kind lane = clt_lane(type);
    return !(type->qualifiers & CLT_VOLATILE) &&
           (lane == CLT_POINTER || (clt_is_arithmetic(lane) && lane != CLT_HALF));
}

/* C may jump past an initialiser and C++ may not, so the value is assigned in a second step. */
static void define_private(clt_translator *t, const variable *v) {
    const clt_code *head = clt_leaf(t, declarator(t, v, "", v->symbol->value.code->text));
    const clt_value target = clt_lvalue(v->type, v->symbol->value.code);
    const clt_code *start = v->initializer            ? clt_initialize(t, target, v->initializer)
                            : starts_at_zero(v->type) ? CLT_CODE(t, "$ = {}", target.code)
                                                      : NULL;
    clt_emit(t, v->where, start ? CLT_CODE(t, "$; $;", head, start) : CLT_CODE(t, "$;", head));
}

void clt_declare_variable(clt_translator *t, const clc_token *where, clt_field field,
                          const clt_specifiers *specifiers) {
    variable v = {where, NULL, field.name->text, field.type, specifiers->attributes.alignment,
                  NULL};
    if (specifiers->is_extern && !clt_at(t, "=")) {
        declare_external(t, field);
        return;
    }
    v.alignment = clc_larger(v.alignment, field.type->alignment);
    v.symbol = clt_bind_value(t, field.name,
                              clt_lvalue(v.type, clt_leaf(t, clt_identifier(t, "u", v.name))));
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
        define_constant(t, &v, field.name);
    else if (is_lasting || (qualifiers & CLT_GLOBAL))
        CLT_FAIL(
            t,
            "in OpenCL C 1.2, a variable like '%s' that outlives its function must be __constant",
            v.name);
    else
        define_private(t, &v);
    remember_value(t, &v);
}
