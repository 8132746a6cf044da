#include "compiler/tree/tree.h"

#include "base/size.h"
#include "compiler/parameters.h"

/* Far above any device's private or constant memory, and far below overflow. */
#define MAX_OBJECT_BYTES ((size_t)1 << 40)

static const struct {
    clt_type type;
    const char *name;
    size_t size;
} basics[] = {
#define BASIC(which, name, size) [which] = {{.kind = (which)}, name, size}
    BASIC(CLT_VOID, "void", 0),
    BASIC(CLT_BOOL, "bool", 1),
    BASIC(CLT_CHAR, "char", 1),
    BASIC(CLT_UCHAR, "uchar", 1),
    BASIC(CLT_SHORT, "short", 2),
    BASIC(CLT_USHORT, "ushort", 2),
    BASIC(CLT_INT, "int", 4),
    BASIC(CLT_UINT, "uint", 4),
    BASIC(CLT_LONG, "long", 8),
    BASIC(CLT_ULONG, "ulong", 8),
    BASIC(CLT_HALF, "half", 2),
    BASIC(CLT_FLOAT, "float", 4),
    BASIC(CLT_DOUBLE, "double", 8),
    BASIC(CLT_SAMPLER, "sampler_t", 4),
    BASIC(CLT_EVENT, "event_t", 4),
    BASIC(CLT_IMAGE_1D, "image1d_t", sizeof(clc_image_parameter)),
    BASIC(CLT_IMAGE_1D_BUFFER, "image1d_buffer_t", sizeof(clc_image_parameter)),
    BASIC(CLT_IMAGE_1D_ARRAY, "image1d_array_t", sizeof(clc_image_parameter)),
    BASIC(CLT_IMAGE_2D, "image2d_t", sizeof(clc_image_parameter)),
    BASIC(CLT_IMAGE_2D_ARRAY, "image2d_array_t", sizeof(clc_image_parameter)),
    BASIC(CLT_IMAGE_3D, "image3d_t", sizeof(clc_image_parameter)),
};

const clt_type *clt_basic(clt_kind kind) {
    return &basics[kind].type;
}

size_t clt_scalar_size(clt_kind kind) {
    return basics[kind].size;
}

clt_kind clt_integer_like(clt_kind kind, bool is_unsigned) {
    const size_t size = clt_scalar_size(kind);
    const clt_kind twin = size == 1   ? CLT_CHAR
                          : size == 2 ? CLT_SHORT
                          : size == 4 ? CLT_INT
                                      : CLT_LONG;
    return (clt_kind)(twin + is_unsigned);
}

clt_kind clt_common_kind(clt_kind a, clt_kind b) {
    const clt_kind higher = a > b ? a : b;
    return higher > CLT_INT ? higher : CLT_INT;
}

clt_type *clt_derive(clt_tree *tree, clt_kind kind, const clt_type *of) {
    clt_type *type = CLC_NEW(tree->reader, clt_type);
    *type = (clt_type){.kind = kind, .of = of, .depth = of->depth + 1};
    if (type->depth > CLC_MAX_NESTING)
        clc_reader_fail(tree->reader, tree->place, CLCUDA_ERROR_LIMIT,
                        "types nest deeper than the limit of %d", CLC_MAX_NESTING);
    if (of->kind == CLT_FUNCTION)
        CLT_FAIL(tree, tree->is_cuda ? "a function cannot be an element or a result"
                                     : "OpenCL C has no function pointers");
    return type;
}

const clt_type *clt_pointer(clt_tree *tree, const clt_type *to) {
    return clt_derive(tree, CLT_POINTER, to);
}

const clt_type *clt_truth_type(clt_tree *tree, const clt_type *type) {
    return type->kind == CLT_VECTOR
               ? clt_vector(tree, clt_integer_like(type->of->kind, false), type->count)
               : clt_basic(CLT_INT);
}

const clt_type *clt_vector(clt_tree *tree, clt_kind lane, size_t lanes) {
    if (lanes == 1)
        return clt_basic(lane);
    if (!tree->vectors[lane][lanes]) {
        clt_type *type = clt_derive(tree, CLT_VECTOR, clt_basic(lane));
        type->count = lanes;
        type->name = CLT_FORMAT(tree, "%s%zu", basics[lane].name, lanes);
        tree->vectors[lane][lanes] = type;
    }
    return tree->vectors[lane][lanes];
}

const clt_type *clt_array(clt_tree *tree, const clt_type *of, size_t count) {
    if (count > MAX_OBJECT_BYTES / clc_larger(clt_size(tree, of), 1))
        CLT_FAIL(tree, "an array of %zu elements of %s is too large", count, clt_show(tree, of));
    clt_type *type = clt_derive(tree, CLT_ARRAY, of);
    type->count = count;
    return type;
}

const clt_type *clt_zero_length_array(clt_tree *tree, const clt_type *of) {
    clt_size(tree, of);
    clt_type *type = clt_derive(tree, CLT_ARRAY, of);
    type->is_zero_length = true;
    return type;
}

unsigned clt_qualifiers(const clt_type *type) {
    return type->kind == CLT_ARRAY ? clt_qualifiers(type->of) : type->qualifiers;
}

const clt_type *clt_qualify(clt_tree *tree, const clt_type *type, unsigned qualifiers) {
    if (!(qualifiers & ~clt_qualifiers(type)))
        return type;
    clt_type *copy = CLC_NEW(tree->reader, clt_type);
    *copy = *type;
    if (type->kind == CLT_ARRAY)
        copy->of = clt_qualify(tree, type->of, qualifiers);
    else
        copy->qualifiers |= qualifiers;
    const unsigned spaces = copy->qualifiers & CLT_SPACES;
    if (spaces) /* "private" beside another space says nothing */
        copy->qualifiers &= ~(unsigned)CLT_SAID_PRIVATE;
    if (clt_is_mixed(spaces))
        CLT_FAIL(tree, "a type has only one address space");
    return copy;
}

const clt_type *clt_without(clt_tree *tree, const clt_type *type, unsigned qualifiers) {
    if (!(qualifiers & clt_qualifiers(type)))
        return type;
    clt_type *copy = CLC_NEW(tree->reader, clt_type);
    *copy = *type;
    copy->qualifiers &= ~qualifiers;
    if (type->kind == CLT_ARRAY)
        copy->of = clt_without(tree, type->of, qualifiers);
    return copy;
}

const clt_type *clt_unqualify(clt_tree *tree, const clt_type *type) {
    const unsigned kept = type->qualifiers & CLT_ACCESS;
    if (type->qualifiers == kept)
        return type;
    if (type->kind <= CLT_VECTOR && !kept && !type->distinct)
        return clt_vector(tree, clt_lane(type), clt_lanes(type));
    clt_type *copy = CLC_NEW(tree->reader, clt_type);
    *copy = *type;
    copy->qualifiers = kept;
    return copy;
}

const clt_type *clt_named_type(clt_tree *tree, const char *name, size_t length) {
    static const char *const widths[] = {
        [1] = "", [2] = "2", [3] = "3", [4] = "4", [8] = "8", [16] = "16"};
    for (clt_kind kind = CLT_VOID; kind < CLT_VECTOR; kind++) {
        const size_t stem = strlen(basics[kind].name);
        if (*name != *basics[kind].name || stem > length ||
            memcmp(name, basics[kind].name, stem) != 0)
            continue;
        const size_t most = kind >= CLT_CHAR && kind <= CLT_DOUBLE ? CLT_MAX_LANES : 1;
        for (size_t lanes = 1; lanes <= most; lanes++)
            if (widths[lanes] && strlen(widths[lanes]) == length - stem &&
                memcmp(name + stem, widths[lanes], length - stem) == 0)
                return clt_vector(tree, kind, lanes);
    }
    return NULL;
}

bool clt_same_type(const clt_type *a, const clt_type *b) {
    if (a->kind != b->kind || a->record != b->record || a->parameters.count != b->parameters.count)
        return false;
    if (a->count != b->count && a->count && b->count)
        return false;
    if (a->kind == CLT_POINTER &&
        ((clt_qualifiers(a->of) ^ clt_qualifiers(b->of)) & (CLT_SPACES | CLT_ATOMIC)))
        return false;
    for (size_t i = 0; i < a->parameters.count; i++)
        if (!clt_same_type(a->parameters.items[i].type, b->parameters.items[i].type))
            return false;
    return !a->of || clt_same_type(a->of, b->of);
}

bool clt_qualified_alike(const clt_type *a, const clt_type *b) {
    if ((a->qualifiers ^ b->qualifiers) & CLT_ACCESS)
        return false;
    if (a->kind == CLT_POINTER &&
        ((clt_qualifiers(a->of) ^ clt_qualifiers(b->of)) & (CLT_CONST | CLT_VOLATILE)))
        return false;
    for (size_t i = 0; i < a->parameters.count; i++)
        if (!clt_qualified_alike(a->parameters.items[i].type, b->parameters.items[i].type))
            return false;
    return !a->of || clt_qualified_alike(a->of, b->of);
}

size_t clt_size(clt_tree *tree, const clt_type *type) {
    size_t size = 0;
    if (type->record && !type->record->is_open && tree->complete_class)
        tree->complete_class(type);
    if (type->kind < CLT_VECTOR)
        size = basics[type->kind].size;
    else if (type->kind == CLT_VECTOR)
        size = clt_size(tree, type->of) * (type->count == 3 ? 4 : type->count);
    else if (type->kind == CLT_POINTER)
        size = sizeof(uint64_t);
    else if (type->kind == CLT_ARRAY)
        size = clt_size(tree, type->of) * type->count;
    else if (type->record && type->record->is_complete)
        size = type->record->size;
    const bool may_be_empty =
        type->record ? type->record->is_complete : type->count || type->is_zero_length;
    if ((!size && !may_be_empty) || size > MAX_OBJECT_BYTES)
        CLT_FAIL(tree, "the type %s is %s", clt_show(tree, type),
                 size ? "too large" : "incomplete");
    return size;
}

size_t clt_natural_alignment(clt_tree *tree, const clt_type *type) {
    if (type->kind == CLT_ARRAY)
        return clt_natural_alignment(tree, type->of);
    const size_t size = clt_size(tree, type);
    return type->record ? type->record->alignment : size;
}

size_t clt_alignment(clt_tree *tree, const clt_type *type) {
    if (type->alignment)
        return type->alignment;
    return type->kind == CLT_ARRAY ? clt_alignment(tree, type->of)
                                   : clt_natural_alignment(tree, type);
}

static clt_type *with_alignment(clt_tree *tree, const clt_type *type, size_t alignment) {
    clt_type *copy = CLC_NEW(tree->reader, clt_type);
    *copy = *type;
    copy->alignment = alignment;
    if (type->kind == CLT_ARRAY)
        copy->of = clt_limit_alignment(tree, type->of, alignment);
    return copy;
}

const clt_type *clt_realign(clt_tree *tree, const clt_type *type, size_t alignment) {
    clt_type *copy = with_alignment(tree, type, alignment);
    copy->unlimited = NULL;
    return copy;
}

const clt_type *clt_limit_alignment(clt_tree *tree, const clt_type *type, size_t most) {
    if (clt_alignment(tree, type) <= most)
        return type;
    clt_type *copy = with_alignment(tree, type, most);
    copy->unlimited = type->unlimited ? type->unlimited : type;
    return copy;
}

const clt_type *clt_as_declared(clt_tree *tree, const clt_type *type) {
    if (!type->unlimited)
        return type;
    clt_type *copy = CLC_NEW(tree->reader, clt_type);
    *copy = *type->unlimited;
    copy->qualifiers = 0;
    return clt_qualify(tree, copy, clt_qualifiers(type));
}

bool clt_is_loose(clt_tree *tree, const clt_type *type) {
    return type->alignment && type->alignment < clt_natural_alignment(tree, type);
}

const char *clt_plain_name(const clt_type *type) {
    return type->kind == CLT_VECTOR ? type->name : basics[type->kind].name;
}
