#ifndef WAITING_H
#define WAITING_H

#include <check.h>

void add_waiting_tests(Suite *suite);

#endif
