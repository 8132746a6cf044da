/* Limits on a program's source. doc/kernels.md states them. */
#ifndef CLC_SOURCE_LIMITS_H
#define CLC_SOURCE_LIMITS_H

enum {
    CLC_MAX_SOURCE_BYTES = 32 << 20, /* a file, and all the text that a build includes */
    CLC_MAX_FILES = 4096,
    CLC_MAX_INCLUDE_DEPTH = 64,
    CLC_MAX_NESTING = 256,    /* of brackets, statements, conditionals and macro arguments */
    CLC_MAX_TOKENS = 8 << 20, /* read or made by macros, in one build */
    CLC_MAX_TRANSLATION_BYTES = 128 << 20, /* of text after macros, and of the C++ made from it */
    CLC_MAX_EXPRESSION_DEPTH = 4096,
    CLC_MAX_MEMBERS = 2048,
};

#endif
