/* Which types are the same in C++, and which derive from which. */
#include "compiler/parse/cxx.h"

/* A name may double in length with each level of templates. */
enum { MOST_SHOWN = 200 };

typedef struct {
    clt_class class;
    clt_type type;
} built_in;

#define BUILT_IN(variable, class_kind, type_kind, shown)                                           \
    static const built_in variable = {                                                             \
        {{shown}, class_kind, .key = (shown)},                                                     \
        {.kind = (type_kind), .distinct = &(variable).class.distinct}}
BUILT_IN(automatic, CLT_PARAMETER_CLASS, CLT_INT, "auto");
BUILT_IN(signed_char, CLT_TWIN_CLASS, CLT_CHAR, "signed char");
BUILT_IN(long_long, CLT_TWIN_CLASS, CLT_LONG, "long long");
BUILT_IN(unsigned_long_long, CLT_TWIN_CLASS, CLT_ULONG, "unsigned long long");
BUILT_IN(null, CLT_NULL_CLASS, CLT_LONG, "nullptr_t");
BUILT_IN(braces, CLT_BRACES_CLASS, CLT_VOID, "{...}");

const clt_type *clt_auto_type(void) {
    return &automatic.type;
}

const clt_type *clt_twin_type(clt_kind kind) {
    return &(kind == CLT_CHAR   ? &signed_char
             : kind == CLT_LONG ? &long_long
                                : &unsigned_long_long)
                ->type;
}

const clt_type *clt_null_type(void) {
    return &null.type;
}

const clt_type *clt_braces_type(void) {
    return &braces.type;
}

clt_class *clt_new_class(clt_parser *parser, clt_class_kind kind, clt_type *type,
                         const char *shown) {
    clt_tree *tree = parser->tree;
    clt_class *class = CLC_NEW(tree->reader, clt_class);
    *class = (clt_class){{shown},
                         kind,
                         .key = CLT_FORMAT(tree, "#%u", ++tree->numbers_given),
                         .type = type,
                         .parser = parser};
    type->distinct = &class->distinct;
    return class;
}

clt_class *clt_new_placeholder(clt_parser *parser, clt_class_kind kind, const char *shown,
                               const char *key) {
    clt_type *type = CLC_NEW(parser->tree->reader, clt_type);
    type->kind = CLT_INT;
    clt_class *class = clt_new_class(parser, kind, type, shown);
    clc_reader_charge(parser->tree->reader, parser->tree->place, 0, strlen(key));
    class->key = key;
    return class;
}

const clt_type *clt_reference_to(clt_parser *parser, const clt_type *type, clt_reference kind) {
    if (type->kind == CLT_VOID)
        CLT_FAIL(parser->tree, "there are no references to void");
    if (type->kind == CLT_FUNCTION) /* it is used just as a pointer is */
        return clt_function_pointer(parser, type);
    clt_type *reference = CLC_NEW(parser->tree->reader, clt_type);
    *reference = *clt_pointer_to(parser, clt_referent(type));
    reference->reference = type->reference == CLT_LVALUE_REFERENCE ? type->reference : kind;
    return reference;
}

const clt_type *clt_dependent_array(clt_parser *parser, const clt_type *element,
                                    const clt_type *count) {
    clt_type *array = clt_derive(parser->tree, CLT_ARRAY, element);
    array->count = 1;
    array->distinct = count->distinct;
    return array;
}

const clt_type *clt_plain_type(clt_parser *parser, const clt_type *type) {
    return clt_without(parser->tree, clt_as_declared(parser->tree, type), CLT_SPACES);
}

const clt_type *clt_decayed(clt_parser *parser, const clt_type *type) {
    type = clt_plain_type(parser, type);
    return type->kind == CLT_ARRAY ? clt_pointer_to(parser, type->of)
                                   : clt_unqualify(parser->tree, type);
}

bool clt_depends(const clt_type *type) {
    const clt_class *class = (const clt_class *)type->distinct;
    for (size_t i = 0; class && class->signature && i < class->arguments.count; i++)
        if (clt_depends(class->arguments.items[i].type))
            return true;
    return (class && class->kind >= CLT_PARAMETER_CLASS) || (type->of && clt_depends(type->of));
}

static const char *key_of_class(const clt_type *type) {
    return type->distinct ? ((const clt_class *)type->distinct)->key : "";
}

bool clt_identical(const clt_type *first, const clt_type *second) {
    if (first->kind != second->kind || first->count != second->count ||
        first->reference != second->reference ||
        (first->distinct != second->distinct &&
         strcmp(key_of_class(first), key_of_class(second)) != 0))
        return false;
    if (first->kind == CLT_POINTER &&
        ((clt_qualifiers(first->of) ^ clt_qualifiers(second->of)) & CLT_CV))
        return false;
    return !first->of || clt_identical(first->of, second->of);
}

static const char *key_of(clt_tree *tree, const clt_type *type) {
    return CLT_FORMAT(tree, "%d %u %zu %d %s(%s)", (int)type->kind, type->qualifiers & CLT_CV,
                      type->count, (int)type->reference, key_of_class(type),
                      type->of ? key_of(tree, type->of) : "");
}

const char *clt_arguments_key(clt_parser *parser, clt_arguments arguments) {
    clt_tree *tree = parser->tree;
    const char *key = "<";
    for (size_t i = 0; i < arguments.count; i++) {
        const clt_argument *argument = &arguments.items[i];
        key = !argument->type ? CLT_FORMAT(tree, "%s,", key)
                              : CLT_FORMAT(tree, "%s%s=%llx,", key, key_of(tree, argument->type),
                                           (unsigned long long)argument->number);
        clc_reader_charge(tree->reader, tree->place, 0, strlen(key));
    }
    return key;
}

static const char *show_argument(clt_tree *tree, clt_argument argument) {
    const clt_type *type = argument.type;
    if (!argument.is_value || clt_depends(type))
        return CLT_FORMAT(tree, "%s%s", clt_qualifiers(type) & CLT_CONST ? "const " : "",
                          clt_show(tree, type));
    const clt_class *callee = clt_class_of(type, CLT_CALLEE_CLASS);
    if (callee && argument.number - 1 < callee->parser->cxx->taken.count)
        return callee->parser->cxx->taken.items[argument.number - 1].routine->shown;
    if (type->kind == CLT_BOOL)
        return argument.number ? "true" : "false";
    return clt_is_unsigned(type->kind)
               ? CLT_FORMAT(tree, "%llu", (unsigned long long)argument.number)
               : CLT_FORMAT(tree, "%lld", (long long)argument.number);
}

const char *clt_show_instance(clt_parser *parser, const char *name, clt_arguments arguments) {
    clt_tree *tree = parser->tree;
    const char *list = "";
    for (size_t i = 0; i < arguments.count && strlen(list) < MOST_SHOWN; i++)
        list = CLT_FORMAT(tree, "%s%s%s", list, i ? ", " : "",
                          show_argument(tree, arguments.items[i]));
    return CLT_FORMAT(tree, "%s<%.*s%s>", name, MOST_SHOWN, list,
                      strlen(list) > MOST_SHOWN ? "..." : "");
}

clt_class *clt_completed(const clt_type *type) {
    clt_class *class = clt_class_of(type, CLT_RECORD_CLASS);
    if (class && !type->record->is_open)
        clt_complete_class(type);
    return class;
}

size_t clt_base_distance(const clt_type *type, const clt_type *base) {
    if (!type->record || !base->record)
        return SIZE_MAX;
    if (type->record == base->record)
        return 0;
    const clt_class *class = clt_completed(type);
    for (size_t i = 0; i < class->bases.count; i++) {
        clc_reader_charge(class->parser->tree->reader, class->parser->tree->place, 1, 0);
        const size_t distance = clt_base_distance(class->bases.items[i]->type, base);
        if (distance != SIZE_MAX)
            return distance + 1;
    }
    return SIZE_MAX;
}

bool clt_derives_from(const clt_type *type, const clt_type *base) {
    return clt_base_distance(type, base) != SIZE_MAX;
}

bool clt_is_aggregate(const clt_type *type) {
    const clt_class *class = clt_completed(type);
    return class ? class->is_aggregate : type->kind == CLT_ARRAY;
}

bool clt_is_trivial(const clt_type *type, clt_special special) {
    const clt_class *class = clt_completed(clt_element_type(type));
    return !class || class->is_trivial[special];
}

clt_node *clt_as_distinct(clt_parser *parser, clt_node *value, const clt_type *type) {
    if (value->type->distinct == type->distinct)
        return value;
    clt_node *copy = clt_remake(parser->tree, value, value->operands);
    copy->type = clt_unqualify(parser->tree, type);
    return copy;
}
