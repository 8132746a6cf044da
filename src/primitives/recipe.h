/* A recipe says how an algorithm's kernels are specialised. Making one is cheap, since every call
 * does: it only collects pointers, and text is written when a context first meets it. */
#ifndef CLC_RECIPE_H
#define CLC_RECIPE_H

#include "base/hash.h"
#include "primitives/element.h"
#include "primitives/tuning.h"

typedef struct clc_recipe {
    clc_algorithm algorithm;
    clc_needs needs;
    size_t carry_bytes; /* at least the size of its clc_carry */
    size_t count;       /* the largest index that its kernels meet */
    size_t offsets;     /* of all that moves in vectors, ORed together */
    bool never_waits;   /* not in a single pass, even where the device could */
    bool never_serial;  /* the serial kernels lack what it asks for */
    bool may_look_back; /* its carry is one integer, so that any grouping gives the same bits */

    /* The strings below are literals, but for sources, bodies and the names of elements. */
    const char *sources[2];
    struct clc_recipe_type {
        const char *alias;
        clcuda_element element; /* with no name, any type of that size; with no size, unchecked */
    } types[6];
    struct clc_recipe_function {
        const char *head, *title, *body;
    } functions[3];
    struct clc_recipe_setting {
        const char *name, *text; /* NULL: the number */
        size_t number;
    } settings[10];
    size_t type_count, function_count, setting_count;
    bool is_overfull; /* something was left out for want of room, so it does not build */
} clc_recipe;

/* `source` may be NULL. */
void clc_recipe_source(clc_recipe *recipe, const char *source);
void clc_recipe_type(clc_recipe *recipe, const char *alias, clcuda_element element);
/* The function returns the expression `body`, which diagnostics call `title`. That sees a
 * parameter whose type is a half as a float, and such a result is rounded from one. */
void clc_recipe_function(clc_recipe *recipe, const char *head, const char *title, const char *body);
void clc_recipe_set(clc_recipe *recipe, const char *name, size_t number);
void clc_recipe_set_text(clc_recipe *recipe, const char *name, const char *text);

/* That of the widest of its types clc_input, clc_key and clc_value; with none, that of 4 bytes. */
clc_size_class clc_recipe_size_class(const clc_recipe *recipe);

/* What a recipe becomes on one device. */
typedef struct clc_variant {
    clc_shape shape;
    clc_size_class size;
    bool serial;       /* it has the algorithm's serial kernels */
    size_t slot_words; /* for a carry in the workspace */
    clc_driver_lanes driver_lanes;
    bool single_pass, looks_back, tickets, shuns_padding, is_aligned, is_wide;
} clc_variant;

/* All of it but the shape and the slots. */
clc_variant clc_recipe_variant(const clc_recipe *recipe, const clc_tuning *tuning);
/* Equal for recipes that give the same kernels under one tuning. */
clc_digest clc_recipe_key(const clc_recipe *recipe, const clc_variant *variant);
/* The program borrows its context. */
clcuda_status clc_recipe_build(const clc_recipe *recipe, const clc_variant *variant,
                               clcuda_context *context, clcuda_program **program);

#endif
