#ifndef CLC_ENCODING_H
#define CLC_ENCODING_H

#include "base/arena.h"

/* Turns source as people save it into what every compiler takes: UTF-8 with no BOM, with LF line
 * ends and a final one. Reads UTF-8 and UTF-16; any other byte is taken as Latin-1. */
clcuda_status clc_decode_source(clc_arena *arena, const char *name, const void *data, size_t bytes,
                                const char **text);
/* Moves past one character. A byte that starts no valid sequence stands for itself. */
uint32_t clc_next_utf8(const unsigned char **at, const unsigned char *end);

#endif
