/* Types, and the definitions that give records their layout. Every record is defined at the top,
 * wherever the source declares it. */
#include "base/size.h"
#include "compiler/print/cxx.h"

static const char *const basic_names[] = {
    [CLT_VOID] = "void",
    [CLT_BOOL] = "bool",
    [CLT_CHAR] = "schar",
    [CLT_UCHAR] = "uchar",
    [CLT_SHORT] = "short",
    [CLT_USHORT] = "ushort",
    [CLT_INT] = "int",
    [CLT_UINT] = "uint",
    [CLT_LONG] = "slong",
    [CLT_ULONG] = "ulong",
    [CLT_HALF] = "half",
    [CLT_FLOAT] = "float",
    [CLT_DOUBLE] = "double",
    [CLT_SAMPLER] = "uint",
    [CLT_EVENT] = "int",
    [CLT_IMAGE_1D] = "cl_image<1>",
    [CLT_IMAGE_1D_BUFFER] = "cl_image<1>",
    [CLT_IMAGE_1D_ARRAY] = "cl_image<1, 1>",
    [CLT_IMAGE_2D] = "cl_image<2>",
    [CLT_IMAGE_2D_ARRAY] = "cl_image<2, 1>",
    [CLT_IMAGE_3D] = "cl_image<3>",
};

void clt_put_cxx_type(clt_printer *printer, const clt_type *type) {
    if (type->kind == CLT_POINTER) {
        clt_put_type(printer, type->of);
        clt_put(printer, " *");
    } else if (type->kind == CLT_ARRAY) {
        clt_put(printer, clt_is_open_array(type) ? "cl_open_array<" : "cl_array<");
        clt_put_type(printer, type->of);
        if (!clt_is_open_array(type)) {
            clt_put(printer, ", ");
            clt_put_number(printer, clc_larger(type->count, 1));
        }
        clt_put(printer, ">");
    } else if (type->record) {
        clt_put_record(printer, type->record);
    } else {
        clt_put(printer, type->kind == CLT_VECTOR ? type->name : basic_names[type->kind]);
    }
    if (type->qualifiers & CLT_VOLATILE)
        clt_put(printer, " volatile");
}

/* Nothing may write what a __constant pointer points to, so it is as good as restrict. */
bool clt_is_restricted(const clt_type *parameter) {
    return parameter->kind == CLT_POINTER &&
           ((parameter->qualifiers & CLT_RESTRICT) || clt_space_of(parameter) == CLT_CONSTANT);
}

void clt_put_parameter_type(clt_printer *printer, const clt_type *type) {
    clt_put_type(printer, type);
    if (clt_is_restricted(type))
        clt_put(printer, " __restrict__");
}

bool clt_alike_in_cxx(const clt_type *first, const clt_type *second) {
    for (; first && second; first = first->of, second = second->of)
        if (first->kind != second->kind || first->count != second->count ||
            first->is_zero_length != second->is_zero_length || first->record != second->record ||
            ((first->qualifiers ^ second->qualifiers) & CLT_VOLATILE))
            return false;
    return true;
}

void clt_put_declarator(clt_printer *printer, const clt_variable *variable, const char *qualifier) {
    const clt_type *type = variable->entity.type;
    clt_put_type(printer, type);
    clt_put(printer, qualifier);
    clt_put(printer, " ");
    clt_put_variable(printer, variable);
    if (variable->alignment)
        clc_text_format(
            printer->out, " __attribute__((aligned(%zu)))",
            clc_larger(variable->alignment, clt_natural_alignment(printer->tree, type)));
}

/* ---- Records. Members of size 0 are left out. ---- */

static size_t member_size(clt_tree *tree, const clt_record *record, size_t index) {
    return clt_size(tree, record->members.items[index].type);
}

/* pass/access.c keeps the accesses volatile. */
static void put_member_type(clt_printer *printer, const clt_record *record, size_t index) {
    const clt_type *type = record->members.items[index].type;
    clt_put_type(printer, clt_is_volatile_struct(type)
                              ? clt_without(printer->tree, type, CLT_VOLATILE)
                              : type);
}

/* Where the next member could start. */
static size_t member_end(clt_tree *tree, const clt_record *record, size_t index) {
    return record->is_union ? 0 : record->places[index].offset + member_size(tree, record, index);
}

/* Whether C++ would lay it out otherwise, so that its gaps are spelled out. */
static bool is_irregular(clt_tree *tree, const clt_record *record) {
    size_t end = 0;
    for (size_t i = 0; i < record->members.count; i++) {
        const clt_placement *place = &record->places[i];
        if (!member_size(tree, record, i))
            continue;
        if (place->alignment < clt_natural_alignment(tree, record->members.items[i].type) ||
            place->offset != clc_round_up(end, place->alignment))
            return true;
        end = member_end(tree, record, i);
    }
    return false;
}

static void put_members(clt_printer *printer, const clt_record *record, bool has_gaps) {
    size_t end = 0;
    for (size_t i = 0; i < record->members.count; i++) {
        const clt_type *type = record->members.items[i].type;
        const clt_placement *place = &record->places[i];
        if (!member_size(printer->tree, record, i))
            continue;
        clt_put(printer, "    ");
        if (has_gaps && place->offset > end)
            clc_text_format(printer->out, "char gap%zu[%zu]; ", i, place->offset - end);
        else if (!has_gaps && place->alignment > clt_natural_alignment(printer->tree, type))
            clc_text_format(printer->out, "alignas(%zu) ", place->alignment);
        put_member_type(printer, record, i);
        clt_put(printer, " ");
        clt_put_member(printer, record, i);
        clt_put(printer, ";\n");
        end = member_end(printer->tree, record, i);
    }
}

/* What CL_CHOOSE in the library calls where C++ has no designators. */
static void put_constructors(clt_printer *printer, const clt_record *record) {
    clt_put(printer, "#ifdef CL_NO_DESIGNATORS\n    ");
    clt_put_record(printer, record);
    clt_put(printer, "() = default;\n");
    for (size_t i = 0; i < record->members.count; i++) {
        if (!member_size(printer->tree, record, i))
            continue;
        clt_put(printer, "    cl_box<");
        put_member_type(printer, record, i);
        clc_text_format(printer->out, "> box%zu;\n    constexpr ", i);
        clt_put_record(printer, record);
        clc_text_format(printer->out, i ? "(cl_choice<%zu>, " : "(", i);
        put_member_type(printer, record, i);
        clc_text_format(printer->out, " const &value) : box%zu(cl_boxed(value)) {}\n", i);
    }
    clt_put(printer, "#endif\n");
}

static void put_definition(clt_printer *printer, const clt_record *record) {
    const bool has_gaps = is_irregular(printer->tree, record);
    clc_text_format(printer->out, "%s%s alignas(%zu) ", has_gaps ? "#pragma pack(push, 1)\n" : "",
                    record->is_union ? "union" : "struct", record->alignment);
    clt_put_record(printer, record);
    clt_put(printer, " {\n");
    put_members(printer, record, has_gaps);
    if (((clt_cxx_printer *)printer)->is_designated[record->number])
        put_constructors(printer, record);
    clc_text_format(printer->out, "};\n%sstatic_assert(sizeof(",
                    has_gaps ? "#pragma pack(pop)\n" : "");
    clt_put_record(printer, record);
    clc_text_format(printer->out, ") == %zu, \"layout\");\n",
                    clc_larger(record->size, record->alignment));
}

void clt_put_cxx_types(clt_printer *printer) {
    const clt_tree *tree = printer->tree;
    for (clt_kind lane = CLT_CHAR; lane <= CLT_DOUBLE; lane++)
        for (size_t lanes = 2; lanes <= CLT_MAX_LANES; lanes++)
            if (tree->vectors[lane][lanes])
                clc_text_format(printer->out, "typedef cl_vector<%s, %zu> %s;\n", basic_names[lane],
                                lanes, tree->vectors[lane][lanes]->name);
    for (size_t i = 0; i < tree->records.count; i++) {
        clt_put(printer, tree->records.items[i]->is_union ? "union " : "struct ");
        clt_put_record(printer, tree->records.items[i]);
        clt_put(printer, ";\n");
    }
    for (size_t i = 0; i < tree->defined_records.count; i++)
        put_definition(printer, tree->defined_records.items[i]);
}

void clt_put_initializer(clt_printer *printer, const clt_node *initializer) {
    if (initializer && initializer->kind != CLT_LIST) {
        clt_put_exactly(printer, initializer);
        return;
    }
    clt_tree *tree = printer->tree;
    const size_t count = initializer ? initializer->count : 0;
    const clt_record *record = count ? initializer->type->record : NULL;
    const bool has_gaps = record && is_irregular(tree, record);
    const char *separator = "";
    clt_put(printer, "{");
    for (size_t i = record && record->is_union ? count - 1 : 0, end = 0; i < count; i++) {
        if (!clt_size(tree, clt_part_type(initializer->type, i)))
            continue;
        clt_put(printer, separator);
        separator = ", ";
        if (record && record->is_union && i) {
            ((clt_cxx_printer *)printer)->is_designated[record->number] = true;
            clc_text_format(printer->out, "CL_CHOOSE(%zu, ", i);
            clt_put_member(printer, record, i);
            clt_put(printer, ") ");
        } else if (has_gaps && record->places[i].offset > end) {
            clt_put(printer, "{}, ");
        }
        end = record ? member_end(tree, record, i) : 0;
        clt_put_initializer(printer, initializer->operands[i]);
    }
    clt_put(printer, "}");
}
