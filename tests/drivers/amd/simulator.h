/* A processor (processor.h) that interprets the machine code of gfx9, gfx10.3 and gfx11.
 *
 * It has no decoder of its own: comgr, which comes with hiprtc, disassembles each instruction when
 * it is first reached, and that text is parsed. Read wave.h first, and then instruction.h, which
 * says how to add an instruction. An instruction, operand or modifier that it lacks is a fault, as
 * is an access outside the memory that a kernel was given.
 *
 * It has no model of time, of caches or of memory order, and has never been compared with a GPU. */
#ifndef SIMULATOR_H
#define SIMULATOR_H

#include <stddef.h>

/* For tests: how often waves executed instructions whose text has this word, in the modules that
 * are still loaded. */
size_t simulator_executed(const char *word);

#endif
