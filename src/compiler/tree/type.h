/* The types of OpenCL C, and those of CUDA C, whose classes are records and whose references are
 * pointers. */
#ifndef CLT_TYPE_H
#define CLT_TYPE_H

#include "compiler/source/reader.h"

typedef struct clt_tree clt_tree;

/* Arithmetic kinds are in order of rank, and each unsigned one follows its signed twin. */
typedef enum clt_kind {
    CLT_VOID,
    CLT_BOOL,
    CLT_CHAR,
    CLT_UCHAR,
    CLT_SHORT,
    CLT_USHORT,
    CLT_INT,
    CLT_UINT,
    CLT_LONG,
    CLT_ULONG,
    CLT_HALF,
    CLT_FLOAT,
    CLT_DOUBLE,
    CLT_SAMPLER,
    CLT_EVENT,
    CLT_IMAGE_1D,
    CLT_IMAGE_1D_BUFFER,
    CLT_IMAGE_1D_ARRAY,
    CLT_IMAGE_2D,
    CLT_IMAGE_2D_ARRAY,
    CLT_IMAGE_3D,
    CLT_VECTOR, /* the first kind that is made from others */
    CLT_POINTER,
    CLT_ARRAY,
    CLT_RECORD,
    CLT_FUNCTION
} clt_kind;

enum {
    CLT_CONST = 1 << 0,
    CLT_VOLATILE = 1 << 1,
    CLT_RESTRICT = 1 << 2,
    CLT_ATOMIC = 1 << 3,
    CLT_WRITE_ONLY = 1 << 4, /* an image with neither is read-only */
    CLT_READ_WRITE = 1 << 5,
    CLT_GLOBAL = 1 << 6, /* no address space means private */
    CLT_LOCAL = 1 << 7,
    CLT_CONSTANT = 1 << 8,
    CLT_GENERIC = 1 << 9,
    CLT_SAID_PRIVATE = 1 << 10, /* keeps a pointer that is declared to it from being generic */
    CLT_ACCESS = CLT_WRITE_ONLY | CLT_READ_WRITE,
    CLT_SPACES = CLT_GLOBAL | CLT_LOCAL | CLT_CONSTANT | CLT_GENERIC,
    CLT_MAX_LANES = 16
};

/* A member of a record, or a parameter of a function. */
typedef struct clt_field {
    clc_spelling *name; /* NULL if it has none */
    const struct clt_type *type;
    clc_place place;
    const clc_token *fallback; /* C++: where its default value starts, or NULL */
    /* Of a parameter: the type that its specifiers give, and their `type_word`. */
    const struct clt_type *base;
    const clc_token *type_word;
} clt_field;

typedef struct clt_fields {
    clt_field *items;
    size_t count;
} clt_fields;

typedef struct clt_placement {
    size_t offset, alignment;
} clt_placement;

typedef struct clt_record {
    const char *tag;   /* "" if it has none */
    const char *shown; /* its name in messages */
    unsigned number;   /* unique in the tree */
    bool is_union, is_unnamed;
    bool is_open, is_complete; /* its definition has begun, and ended */
    bool holds_pointers;
    bool holds_loose; /* some part may lie off its natural alignment */
    clt_fields members;
    clt_placement *places; /* of each member */
    size_t size, alignment;
    unsigned depth;
} clt_record;

/* What attributes and pragmas ask of a record or of a member. 0 asks for nothing. */
typedef struct clt_packing {
    bool is_packed;
    size_t least_alignment;
    size_t most_alignment; /* of a record's members */
} clt_packing;

typedef enum clt_reference {
    CLT_NO_REFERENCE,
    CLT_LVALUE_REFERENCE,
    CLT_RVALUE_REFERENCE
} clt_reference;

/* C++ tells apart types that are one to a device, such as long and long long, or an enum and an
 * int. The parser keeps more behind this. Passes need not care. */
typedef struct clt_distinct {
    const char *name;
} clt_distinct;

/* An array's qualifiers are those of its elements. */
typedef struct clt_type {
    clt_kind kind;
    unsigned qualifiers, depth;
    const struct clt_type *of; /* the lane, pointee, element or result */
    size_t count;              /* lanes or elements; 0 for an array of unknown length */
    size_t alignment;          /* from a typedef or from where the object lies, or 0 */
    /* What it was before the place of the object lowered `alignment`, or NULL. */
    const struct clt_type *unlimited;
    bool is_zero_length; /* an array whose count of 0 is its length */
    const char *name;    /* of a vector */
    clt_record *record;
    clt_fields parameters;
    clt_reference reference; /* of a pointer */
    const clt_distinct *distinct;
} clt_type;

const clt_type *clt_basic(clt_kind kind);
/* The scalar itself for one lane. */
const clt_type *clt_vector(clt_tree *tree, clt_kind lane, size_t lanes);
/* A pointer, array or function. */
clt_type *clt_derive(clt_tree *tree, clt_kind kind, const clt_type *of);
const clt_type *clt_pointer(clt_tree *tree, const clt_type *to);
const clt_type *clt_array(clt_tree *tree, const clt_type *of, size_t count);
const clt_type *clt_zero_length_array(clt_tree *tree, const clt_type *of);
const clt_type *clt_qualify(clt_tree *tree, const clt_type *type, unsigned qualifiers);
const clt_type *clt_unqualify(clt_tree *tree, const clt_type *type);
const clt_type *clt_without(clt_tree *tree, const clt_type *type, unsigned qualifiers);
unsigned clt_qualifiers(const clt_type *type);
/* The built-in type that the first `length` bytes of `name` spell, such as "uint4"; else NULL. */
const clt_type *clt_named_type(clt_tree *tree, const char *name, size_t length);

/* Qualifiers aside, but for the address space and atomicity of pointees. */
bool clt_same_type(const clt_type *a, const clt_type *b);
/* For types of one shape: whether their pointees are const and volatile alike, and their images
 * have the same access. */
bool clt_qualified_alike(const clt_type *a, const clt_type *b);
/* These fail if the type is incomplete. */
size_t clt_size(clt_tree *tree, const clt_type *type);
size_t clt_alignment(clt_tree *tree, const clt_type *type);
size_t clt_natural_alignment(clt_tree *tree, const clt_type *type); /* without a typedef's */

const clt_type *clt_realign(clt_tree *tree, const clt_type *type, size_t alignment);
const clt_type *clt_limit_alignment(clt_tree *tree, const clt_type *type, size_t most);
/* Undoes that limit, which belongs to one object. */
const clt_type *clt_as_declared(clt_tree *tree, const clt_type *type);
/* Whether an object of the type may lie off its natural alignment. */
bool clt_is_loose(clt_tree *tree, const clt_type *type);

/* OpenCL C's name for a scalar, a vector or an opaque type. */
const char *clt_plain_name(const clt_type *type);
/* As the source's language spells it, without the qualifiers of the type itself. */
const char *clt_show(clt_tree *tree, const clt_type *type);

/* Completes the record. `each` is for each member. */
void clt_lay_out(clt_tree *tree, clt_record *record, clt_packing whole, const clt_packing *each);
/* The index of the member that is `name`, or that is anonymous and holds it; else the count. */
size_t clt_find_member(const clt_record *record, const clc_spelling *name);

/* Of an array or a record. */
static inline const clt_type *clt_part_type(const clt_type *type, size_t index) {
    return type->record ? type->record->members.items[index].type : type->of;
}

static inline size_t clt_part_count(const clt_type *type) {
    return type->record ? type->record->members.count : type->count;
}

/* Of an array, through all its dimensions; any other type as it is. */
static inline const clt_type *clt_element_type(const clt_type *type) {
    while (type->kind == CLT_ARRAY)
        type = type->of;
    return type;
}

/* A record, a vector or a half, or an array of those, that is volatile. C++ cannot copy one. */
static inline bool clt_is_volatile_struct(const clt_type *type) {
    type = clt_element_type(type);
    return (type->qualifiers & CLT_VOLATILE) &&
           (type->kind == CLT_RECORD || type->kind == CLT_VECTOR || type->kind == CLT_HALF);
}

/* Whether it is a pointer, or has one among its parts. */
static inline bool clt_holds_pointers(const clt_type *type) {
    type = clt_element_type(type);
    return type->record ? type->record->holds_pointers : type->kind == CLT_POINTER;
}

static inline bool clt_holds_loose(const clt_type *type) {
    type = clt_element_type(type);
    return type->record && type->record->holds_loose;
}

static inline bool clt_is_union(const clt_type *type) {
    return type->record && type->record->is_union;
}

static inline bool clt_is_open_array(const clt_type *type) {
    return type->kind == CLT_ARRAY && !type->count && !type->is_zero_length;
}

static inline bool clt_is_image(const clt_type *type) {
    return type->kind >= CLT_IMAGE_1D && type->kind <= CLT_IMAGE_3D;
}

/* The address space that a pointer points into. */
static inline unsigned clt_space_of(const clt_type *pointer) {
    return clt_qualifiers(pointer->of) & CLT_SPACES;
}

/* Whether the bits of several address spaces are set. */
static inline bool clt_is_mixed(unsigned spaces) {
    return spaces & (spaces - 1);
}

static inline clt_kind clt_lane(const clt_type *type) {
    return type->kind == CLT_VECTOR ? type->of->kind : type->kind;
}

static inline size_t clt_lanes(const clt_type *type) {
    return type->kind == CLT_VECTOR ? type->count : 1;
}

static inline bool clt_is_integer(clt_kind kind) {
    return kind >= CLT_BOOL && kind <= CLT_ULONG;
}

static inline bool clt_is_floating(clt_kind kind) {
    return kind >= CLT_HALF && kind <= CLT_DOUBLE;
}

static inline bool clt_is_arithmetic(clt_kind kind) {
    return kind >= CLT_BOOL && kind <= CLT_DOUBLE;
}

static inline bool clt_is_unsigned(clt_kind kind) {
    return clt_is_integer(kind) && kind % 2 == CLT_UCHAR % 2;
}

size_t clt_scalar_size(clt_kind kind);
/* The integer kind of the same size. */
clt_kind clt_integer_like(clt_kind kind, bool is_unsigned);
/* What comparing values of the type gives. */
const clt_type *clt_truth_type(clt_tree *tree, const clt_type *type);
/* C's usual arithmetic conversions; with one kind twice, its promotion. */
clt_kind clt_common_kind(clt_kind a, clt_kind b);

#endif
