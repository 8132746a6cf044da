/* Limits on a program's source. doc/errors.md states them. */
#ifndef CLC_SOURCE_LIMITS_H
#define CLC_SOURCE_LIMITS_H

enum {
    CLC_MAX_SOURCE_BYTES = 32 << 20, /* a file, and all the text that a build includes */
    CLC_MAX_FILES = 4096,
    CLC_MAX_FILE_NAMES = 16384, /* with those that #line gives */
    CLC_MAX_INCLUDE_DEPTH = 64,
    CLC_MAX_NESTING = 256,    /* of brackets, statements, conditionals and macro arguments */
    CLC_MAX_TOKENS = 8 << 20, /* read or made by macros, in one build */
    CLC_MAX_TRANSLATION_BYTES = 128 << 20, /* of text after macros, and of the C++ made from it */
    CLC_MAX_EXPRESSION_DEPTH = 4096,
    /* For OpenCL drivers. With the usual stack of 8 MiB, PoCL 3.1 crashes on a sum this long. */
    CLC_MAX_DRIVER_DEPTH = 32768,
    CLC_MAX_INSTANCE_NESTING = 8192, /* the nesting in all templates that are made at once */
    CLC_MAX_INSTANCES = 32768,       /* of one template */
    CLC_MAX_MEMBERS = 2048,
    CLC_MAX_ERRORS = 20, /* then the build stops */
};

#endif
