/* Runs every suite. CK_RUN_SUITE=tires picks one, and CK_FORK=no keeps it in one process. */
#include <locale.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"

static struct {
    const char *name;
    void (*add_tests)(TCase *);
} suites[200];
static size_t suite_count;

void register_suite(const char *name, void (*add_tests)(TCase *))
{
    if (suite_count == DG_COUNT(suites))
        abort();
    suites[suite_count].name = name;
    suites[suite_count++].add_tests = add_tests;
}

static bool passes(size_t first, size_t stride)
{
    SRunner *runner = srunner_create(NULL);
    for (size_t i = first; i < suite_count; i += stride)
        srunner_add_suite(runner, make_suite(suites[i].name, suites[i].add_tests));
    srunner_run_all(runner, CK_ENV);
    const int total = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    printf("%d passed, %d failed\n", total - failed, failed);
    srunner_free(runner);
    return total && !failed;
}

/* A whole run is shared between two processes, which take every other suite. */
int main(void)
{
    setlocale(LC_ALL, ""); /* as a host with a user interface would */
    const bool whole = !getenv("CK_RUN_SUITE") && !getenv("CK_RUN_CASE") && !getenv("CK_FORK");
    const pid_t child = whole ? fork() : -1;
    if (child < 0)
        return !passes(0, 1);
    if (child == 0)
        return !passes(1, 2);
    const bool passed = passes(0, 2);
    int status;
    return waitpid(child, &status, 0) != child || status != 0 || !passed;
}
