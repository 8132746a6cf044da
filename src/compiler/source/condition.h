#ifndef CLC_CONDITION_H
#define CLC_CONDITION_H

#include "compiler/source/reader.h"

/* The value of an #if line whose macros and `defined` are already replaced. */
bool clc_evaluate_condition(clc_reader *reader, const clc_token *directive, const clc_tokens *line);

#endif
