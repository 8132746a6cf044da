/* The types of OpenCL C. */
#ifndef CLT_TYPE_H
#define CLT_TYPE_H

#include "compiler/source/reader.h"

typedef struct clt_translator clt_translator;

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
    CLT_IMAGE_2D,
    CLT_IMAGE_3D,
    CLT_VECTOR, /* the first kind that is made from others */
    CLT_POINTER,
    CLT_ARRAY,
    CLT_RECORD,
    CLT_FUNCTION
} clt_kind;

enum {
    CLT_CONST = 1,
    CLT_VOLATILE = 2,
    CLT_RESTRICT = 4,
    CLT_WRITE_ONLY = 8,
    CLT_GLOBAL = 16, /* no address space means private */
    CLT_LOCAL = 32,
    CLT_CONSTANT = 64,
    CLT_SPACES = CLT_GLOBAL | CLT_LOCAL | CLT_CONSTANT,
    CLT_MAX_LANES = 16
};

/* A member of a record, or a parameter of a function. */
typedef struct clt_field {
    clc_spelling *name; /* NULL if it has none */
    const struct clt_type *type;
} clt_field;

typedef struct clt_fields {
    clt_field *items;
    size_t count;
} clt_fields;

typedef struct clt_placement {
    size_t offset, alignment;
    size_t gap; /* the bytes between it and the last member that has a size */
} clt_placement;

typedef struct clt_record {
    const char *shown, *cxx; /* its names for people and for the compiler */
    bool is_union, is_unnamed;
    bool is_open, is_complete; /* its definition has begun, and ended */
    bool is_irregular;         /* C++ would lay it out otherwise, so its gaps are spelled out */
    bool is_designated;        /* a union of which a constant sets another member than the first */
    clt_fields members;
    clt_placement *places; /* of each member */
    size_t size, alignment;
    unsigned depth;
} clt_record;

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
} clt_type;

const clt_type *clt_basic(clt_kind kind);
/* The scalar itself for one lane. */
const clt_type *clt_vector(clt_translator *t, clt_kind lane, size_t lanes);
/* A pointer, array or function. */
clt_type *clt_derive(clt_translator *t, clt_kind kind, const clt_type *of);
const clt_type *clt_array(clt_translator *t, const clt_type *of, size_t count);
const clt_type *clt_zero_length_array(clt_translator *t, const clt_type *of);
const clt_type *clt_qualify(clt_translator *t, const clt_type *type, unsigned qualifiers);
const clt_type *clt_unqualify(clt_translator *t, const clt_type *type);
unsigned clt_qualifiers(const clt_type *type);
/* The built-in type that the first `length` bytes of `name` spell, such as "uint4"; else NULL. */
const clt_type *clt_named_type(clt_translator *t, const char *name, size_t length);

/* Qualifiers aside, but for the address spaces of pointees. */
bool clt_same_type(const clt_type *a, const clt_type *b);
/* These fail if the type is incomplete. */
size_t clt_size(clt_translator *t, const clt_type *type);
size_t clt_alignment(clt_translator *t, const clt_type *type);
size_t clt_natural_alignment(clt_translator *t, const clt_type *type); /* that of its C++ type */

const clt_type *clt_realign(clt_translator *t, const clt_type *type, size_t alignment);
const clt_type *clt_limit_alignment(clt_translator *t, const clt_type *type, size_t most);
/* Undoes that limit, which belongs to one object. */
const clt_type *clt_as_declared(clt_translator *t, const clt_type *type);
/* Whether an object of the type may lie where its C++ type may not. */
bool clt_is_loose(clt_translator *t, const clt_type *type);

const char *clt_show(clt_translator *t, const clt_type *type);  /* as OpenCL C spells it */
const char *clt_spell(clt_translator *t, const clt_type *type); /* as a C++ type name */

const char *clt_spell_parameter(clt_translator *t, const clt_type *type);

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
/* C's usual arithmetic conversions; with one kind twice, its promotion. */
clt_kind clt_common_kind(clt_kind a, clt_kind b);

#endif
