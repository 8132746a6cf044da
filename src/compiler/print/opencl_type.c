/* Types as OpenCL C writes them, and the definitions of records. */
#include "base/size.h"
#include "compiler/print/opencl.h"

static const char *space_name(unsigned qualifiers) {
    switch (qualifiers & CLT_SPACES) {
    case CLT_GLOBAL: return "__global ";
    case CLT_LOCAL: return "__local ";
    case CLT_CONSTANT: return "__constant ";
    default: return "";
    }
}

/* A tag cannot clash with a kernel's name, as a typedef might. */
static void put_tag(clt_printer *printer, const clt_record *record) {
    clt_put(printer, record->is_union ? "union " : "struct ");
    clt_put_record(printer, record);
}

static void put_plain_name(clt_printer *printer, const clt_type *type) {
    if (type->record)
        put_tag(printer, type->record);
    else if (type->kind == CLT_DOUBLE && printer->tree->has_no_doubles)
        clt_put(printer, "long");
    else
        clc_text_format(printer->out, "%s%s", type->qualifiers & CLT_ATOMIC ? "atomic_" : "",
                        clt_plain_name(type));
}

clc_text *clt_put_shared_name(clt_printer *printer, const char *name) {
    clc_spelling *known = clc_intern(printer->tree->reader, CLC_TOKEN_STRING, name, strlen(name));
    const bool is_new = !known->meaning;
    known->meaning = printer;
    clt_put(printer, name);
    return is_new ? ((clt_opencl_printer *)printer)->shared_names : NULL;
}

/* CUDA's compiler lets any two accesses alias, and kernels count on that, as in (&v.x)[i]. Checks
 * reach a union's members through plain pointers. A driver goes by the accesses' types and has no
 * option against that, so each record and pointee says so. */
static bool lets_types_alias(const clt_tree *tree) {
    return tree->is_cuda || tree->has_checks;
}

static const char *aliasing(const clt_printer *printer) {
    return lets_types_alias(printer->tree) ? ", may_alias" : "";
}

/* Only a typedef can lower an alignment, or let a number alias others. */
static void put_loose_name(clt_printer *printer, const clt_type *type) {
    clt_tree *tree = printer->tree;
    const size_t alignment = clt_alignment(tree, type);
    const char *name =
        type->record ? CLT_FORMAT(tree, "__loose%zu_record%u", alignment, type->record->number)
                     : CLT_FORMAT(tree, "__loose%zu_%s", alignment, clt_plain_name(type));
    clc_text *definition = clt_put_shared_name(printer, name);
    if (!definition)
        return;
    clc_text *out = printer->out;
    printer->out = definition;
    clt_put(printer, "typedef ");
    put_plain_name(printer, type);
    clc_text_format(printer->out, " %s __attribute__((aligned(%zu)%s));\n", name, alignment,
                    aliasing(printer));
    printer->out = out;
}

static bool is_loose_pointee(clt_tree *tree, const clt_type *type) {
    /* A half may be for builtins alone, and it is enough that the other access says so. */
    const bool can_pun = type->kind >= CLT_SHORT && type->kind <= CLT_DOUBLE &&
                         type->kind != CLT_HALF && !(type->qualifiers & CLT_ATOMIC);
    return (can_pun && lets_types_alias(tree)) || (type->alignment && clt_is_loose(tree, type));
}

static void put_start(clt_printer *printer, const clt_type *type, bool is_pointee) {
    const unsigned qualifiers = type->qualifiers;
    if (type->kind == CLT_ARRAY) {
        put_start(printer, type->of, is_pointee);
        return;
    }
    if (type->kind == CLT_POINTER) {
        put_start(printer, type->of, true);
        clt_put(printer, type->of->kind == CLT_ARRAY ? "(*" : "*");
        clt_put(printer, qualifiers & CLT_RESTRICT && !is_pointee ? "restrict " : "");
    }
    /* From OpenCL C 2.0 on, a pointer to no space in particular is generic. */
    const bool is_private = is_pointee && !(qualifiers & CLT_SPACES);
    clt_put(printer, is_private ? "__private " : space_name(qualifiers));
    clt_put(printer, qualifiers & CLT_VOLATILE ? "volatile " : "");
    if (type->kind == CLT_POINTER)
        return;
    clt_put(printer, qualifiers & CLT_WRITE_ONLY   ? "__write_only "
                     : qualifiers & CLT_READ_WRITE ? "__read_write "
                                                   : "");
    if (is_pointee && is_loose_pointee(printer->tree, type))
        put_loose_name(printer, type);
    else
        put_plain_name(printer, type);
    clt_put(printer, " ");
}

void clt_put_type_start(clt_printer *printer, const clt_type *type) {
    put_start(printer, type, false);
}

void clt_put_type_end(clt_printer *printer, const clt_type *type) {
    for (; type->kind == CLT_ARRAY || type->kind == CLT_POINTER; type = type->of) {
        if (type->kind == CLT_ARRAY)
            clc_text_format(printer->out, clt_is_open_array(type) ? "[]" : "[%zu]", type->count);
        else if (type->of->kind == CLT_ARRAY)
            clt_put(printer, ")");
    }
}

void clt_put_opencl_type(clt_printer *printer, const clt_type *type) {
    clt_put_type_start(printer, type);
    clt_put_type_end(printer, type);
}

bool clt_alike_in_opencl(const clt_type *first, const clt_type *second) {
    const unsigned printed = CLT_VOLATILE | CLT_SPACES | CLT_ATOMIC;
    for (; first && second; first = first->of, second = second->of)
        if (first->kind != second->kind || first->count != second->count ||
            first->record != second->record || first->alignment != second->alignment ||
            ((first->qualifiers ^ second->qualifiers) & printed))
            return false;
    return true;
}

void clt_put_opencl_declaration(clt_printer *printer, const clt_variable *variable) {
    const clt_type *type = variable->entity.type;
    clt_put_type_start(printer, type);
    clt_put_variable(printer, variable);
    clt_put_type_end(printer, type);
    if (variable->alignment)
        clc_text_format(
            printer->out, " __attribute__((aligned(%zu)))",
            clc_larger(variable->alignment, clt_natural_alignment(printer->tree, type)));
}

void clt_put_record_names(clt_printer *printer) {
    const clt_tree *tree = printer->tree;
    for (size_t i = 0; i < tree->records.count; i++) {
        put_tag(printer, tree->records.items[i]);
        clt_put(printer, ";\n");
    }
}

/* NVIDIA's OpenCL keeps a struct with padding in memory, and may then lose a store through a
 * pointer that the struct holds. So there a member fills each gap. */
static void put_gap(clt_printer *printer, const clt_record *record, size_t from, size_t to) {
    if (printer->tree->has_warps && !record->is_union && from < to)
        clc_text_format(printer->out, "    uchar __gap%zu[%zu];\n", from, to - from);
}

static void put_definition(clt_printer *printer, const clt_record *record) {
    put_tag(printer, record);
    clt_put(printer, " {\n");
    size_t end = 0;
    for (size_t i = 0; i < record->members.count; i++) {
        const clt_type *type = record->members.items[i].type;
        const size_t alignment = record->places[i].alignment;
        put_gap(printer, record, end, record->places[i].offset);
        clt_put(printer, "    ");
        clt_put_type_start(printer, type);
        clt_put_member(printer, record, i);
        /* Intel's compiler takes a flexible array, and none of length 0. */
        const bool is_flexible = type->kind == CLT_ARRAY && !type->count && !record->is_union &&
                                 i && i + 1 == record->members.count;
        clt_put(printer, is_flexible ? "[]" : "");
        clt_put_type_end(printer, is_flexible ? type->of : type);
        if (alignment != clt_natural_alignment(printer->tree, type))
            clc_text_format(printer->out, " __attribute__((packed, aligned(%zu)))", alignment);
        clt_put(printer, ";\n");
        end = is_flexible ? record->size : record->places[i].offset + clt_size(printer->tree, type);
    }
    put_gap(printer, record, end, record->size);
    clc_text_format(printer->out, "} __attribute__((aligned(%zu)%s));\n", record->alignment,
                    aliasing(printer));
    /* A driver that lays it out otherwise, as one with narrower pointers does, must refuse it. */
    clc_text_format(printer->out, "typedef char __layout%u[sizeof(", record->number);
    put_tag(printer, record);
    clc_text_format(printer->out, ") == %zu ? 1 : -1];\n", record->size);
}

void clt_put_opencl_records(clt_printer *printer) {
    for (size_t i = 0; i < printer->tree->defined_records.count; i++)
        put_definition(printer, printer->tree->defined_records.items[i]);
}
