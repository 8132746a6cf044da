/* usage: icd_tests [--stand-in], with the driver registered and $CLCUDA_ICD_DEVICES as wanted.
 * A stand-in for a GPU's driver runs no kernels. */
#include "support.h"

static int run(Suite *suite, enum fork_status forking) {
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures;
}

int main(int argc, char **argv) {
    const bool is_on_stand_in = argc > 1 && strcmp(argv[1], "--stand-in") == 0;
    Suite *working = suite_create("the OpenCL driver");
    add_query_tests(working, is_on_stand_in);
    add_map_tests(working);
    if (is_on_stand_in)
        return run(working, CK_NOFORK) != 0;

    /* These need a new process each, and a child cannot use a driver that its parent has loaded. */
    Suite *starting = suite_create("starting the OpenCL driver");
    add_platform_tests(starting);
    const int failures = run(starting, CK_FORK);

    add_memory_tests(working);
    add_event_tests(working);
    add_program_tests(working);
    return failures + run(working, CK_NOFORK) != 0;
}
