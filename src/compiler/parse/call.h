/* What the files that resolve calls share. */
#ifndef CLT_CALL_H
#define CLT_CALL_H

#include "compiler/parse/parser.h"

typedef struct clt_request {
    clt_parser *parser;
    clc_spelling *name;
    clt_nodes arguments;       /* values */
    const clt_function *rival; /* the program's function that fits them best, or NULL */
    bool is_known;             /* set if there is a builtin of that name, whether or not it fits */
} clt_request;

/* ---- call.c ---- */

/* How badly an argument fits a parameter: 0 for exactly, up to CLT_UNFIT for not at all. */
size_t clt_distance(const clt_node *argument, const clt_type *to);
#define CLT_UNFIT ((size_t)UINT32_MAX)
/* Whether parameters at these distances fit no argument worse than the rival, and one better. */
bool clt_beats_rival(const clt_request *request, const size_t *distances);

/* ---- prototype.c: the form of a prototype is in device/library.h ---- */

enum { CLT_MAX_BUILTIN_PARAMETERS = 6 };

/* How a type in a prototype follows from the generic type of a call. */
typedef enum clt_role {
    CLT_FIXED,
    CLT_ITSELF,
    CLT_ITS_LANE,
    CLT_ITS_INT,
    CLT_ITS_SIGNED,
    CLT_ITS_UNSIGNED,
    CLT_ITS_WIDER,
    CLT_ITS_FLOATING,
    CLT_ITS_TRUTH,
    CLT_ITS_MASK
} clt_role;

typedef struct clt_pattern {
    clt_role role;
    const clt_type *fixed;
    bool is_pointer, is_atomic;
    bool is_read, is_written; /* an image */
} clt_pattern;

#define CLT_KIND_BIT(kind) (1U << (kind))

typedef struct clt_prototype {
    clt_builtin builtin;
    unsigned kinds; /* that the generic type's lanes may have; 0 if there is no such type */
    bool takes_scalars, takes_vectors;
    bool widens_half;  /* to float and back */
    bool is_extension; /* it yields to any function of the program's that fits */
    clt_pattern result, parameters[CLT_MAX_BUILTIN_PARAMETERS];
    size_t count;
    const struct clt_prototype *next;
} clt_prototype;

/* Those that this version of the language has. */
const clt_prototype *clt_prototypes_of(clt_parser *parser, clc_spelling *name);

/* ---- builtin.c, named_builtin.c. These return NULL unless a builtin beats the rival. ---- */

clt_node *clt_call_builtin(clt_request *request);
/* For those that no prototype describes. */
clt_node *clt_call_named_builtin(clt_request *request);
/* Whether a builtin has this name and just these parameters. */
bool clt_is_builtin(clt_parser *parser, clc_spelling *name, const clt_fields *parameters);

#endif
