/* Fails each allocation in turn. The library must say so, or manage without; and it must leak no
 * memory and no file, and print nothing. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "allocator.h"
#include "workloads.h"

/* AddressSanitizer makes each run so slow that it takes a sample. */
#ifdef __SANITIZE_ADDRESS__
#define STRIDE 7
#else
#define STRIDE 1
#endif

typedef struct outcome {
    dg_status status;
    double result;
    allocation_report allocations;
    int free_descriptor; /* the lowest */
    off_t printed;
} outcome;

static outcome attempt(const workload *e, size_t failing, bool for_good, dg_errors *errors)
{
    outcome o = {0};
    struct stat output = {0};
    watch_allocations(failing, for_good);
    o.status = e->run(&o.result, errors);
    dg_errors_text(errors);
    dg_errors_clear(errors);
    o.allocations = stop_watching();
    o.free_descriptor = dup(STDOUT_FILENO);
    close(o.free_descriptor);
    fstat(STDERR_FILENO, &output);
    o.printed = output.st_size;
    return o;
}

static const char *fault_of(const outcome *o, const outcome *usual)
{
    if (o->allocations.leaked)
        return "memory leaks";
    if (o->free_descriptor != usual->free_descriptor)
        return "a file stays open";
    if (o->printed != usual->printed)
        return "something is printed";
    if (o->status != DG_NO_MEMORY && (o->status != usual->status || o->result != usual->result))
        return "the outcome is neither DG_NO_MEMORY nor the usual one";
    return NULL;
}

/* The first run lets other libraries make what they keep for good. */
static bool survives(const workload *e, dg_errors *errors)
{
    double result = 0;
    if (e->run(&result, errors) != e->expected || (e->expected == DG_OK && result == 0)) {
        printf("FAILED: %s, with memory to spare: %s\n", e->name, dg_errors_text(errors));
        return false;
    }
    dg_errors_clear(errors);
    outcome usual = attempt(e, 0, false, errors);
    size_t refusals = 0, faults = 0;
    for (size_t n = 1; n <= usual.allocations.asked; n += STRIDE)
        for (int for_good = 0; for_good <= (n % 5 == 0); for_good++) {
            const outcome o = attempt(e, n, for_good, errors);
            const char *fault = fault_of(&o, &usual);
            if (fault && faults++ < 20)
                printf("FAILED: %s, without allocation %zu%s: %s\n", e->name, n,
                       for_good ? " and all after it" : "", fault);
            refusals += !for_good && o.status == DG_NO_MEMORY;
            usual.printed = o.printed;
        }
    printf("%s: %zu allocations, %zu refusals\n", e->name, usual.allocations.asked, refusals);
    return refusals > 0 && faults == 0;
}

int main(void)
{
    int passed = 0, failed = 0;
    dg_errors *errors = dg_errors_create();
    FILE *captured = tmpfile();
    const int console = dup(STDERR_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    if (!captured || !workloads_begin(errors)) {
        printf("cannot begin: %s\n", dg_errors_text(errors));
        return 1;
    }
#ifndef __SANITIZE_ADDRESS__ /* whose reports go there */
    dup2(fileno(captured), STDERR_FILENO);
#endif
    for (const workload *e = workloads; e->name; e++)
        *(survives(e, errors) ? &passed : &failed) += 1;
    dup2(console, STDERR_FILENO);
    fclose(captured);
    workloads_end();
    dg_errors_destroy(errors);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
