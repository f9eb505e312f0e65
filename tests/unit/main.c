/* Runs every suite. CK_RUN_SUITE=tires picks one, and CK_FORK=no keeps it in one process. */
#include "rig.h"

int main(void)
{
    Suite *(*const suites[])(void) = {
#define SUITE(name) name##_suite,
#include "suites.h"
    };
    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < DG_COUNT(suites); i++)
        srunner_add_suite(runner, suites[i]());
    srunner_run_all(runner, CK_ENV);
    const int total = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    printf("%d passed, %d failed\n", total - failed, failed);
    srunner_free(runner);
    return failed || !total;
}
