/* The files of tests that add_language_tests brings in. */
#ifndef LANGUAGE_H
#define LANGUAGE_H

#include "support.h"

void add_case_table_tests(TCase *tests);
void add_header_tests(Suite *suite);

#endif
