/* What the tests of the host's side of checked mode share. check_program_test.c defines it. */
#ifndef CHECK_HOST_H
#define CHECK_HOST_H

#include "support.h"

/* Replaces `context` and `queue` with new ones, made with $CLCUDA_CHECK on or off. */
void check_everything(bool is_on);

void capture_standard_error(void);
/* Each ends the capture, and looks only at the library's own lines. */
#define EXPECT_ONE_LINE(...) expect_lines(__FILE__, __LINE__, OPTIONS(__VA_ARGS__))
#define EXPECT_NO_LINE() expect_lines(__FILE__, __LINE__, NULL)
void expect_lines(const char *file, int line, const char *const *words);

void add_check_program_tests(Suite *suite);

#endif
