/* Ctrl-C, a request to end, and a terminal that has gone. */
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "apps/cli/cli.h"

#define MAX_GUARDED 8
/* `timeout` and a closing terminal send their signal twice, so one this soon is an echo, ms. */
#define ECHO_TIME 1000

/* A handler may run on any thread, so all of these are atomic. */
static const dg_saving *_Atomic guarded[MAX_GUARDED];
static atomic_bool patient;
static atomic_llong interrupted_at; /* ms; 0 if it has not been */

static void end_now(int number)
{
    for (size_t i = 0; i < MAX_GUARDED; i++) {
        const dg_saving *saving = guarded[i];
        if (saving)
            unlink(saving->temporary);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void interrupt(int number)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const long long now = 1 + 1000LL * clock.tv_sec + clock.tv_nsec / 1000000;
    long long first = 0;
    if (!patient ||
        (!atomic_compare_exchange_strong(&interrupted_at, &first, now) && now - first > ECHO_TIME))
        end_now(number);
}

/* Writes are restarted, so that no row is torn. What nohup or a shell has ignored stays so. */
void cli_handle_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART}, before;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < DG_COUNT(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 &&
            (before.sa_handler != SIG_IGN || (patient && numbers[i] != SIGHUP)))
            sigaction(numbers[i], &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* A script's background job ignores SIGINT, but can still be asked to stop with `kill -INT`. */
void cli_defer_interrupts(void)
{
    patient = true;
    cli_handle_signals();
}

bool cli_interrupted(void)
{
    return interrupted_at != 0;
}

bool cli_guard(const dg_saving *saving)
{
    if (!*saving->temporary)
        return true;
    for (size_t i = 0; i < MAX_GUARDED; i++)
        if (guarded[i] && dg_same(guarded[i]->path, saving->path))
            return false;
    for (size_t i = 0; i < MAX_GUARDED; i++)
        if (!guarded[i]) {
            guarded[i] = saving;
            break;
        }
    return true;
}

void cli_unguard(const dg_saving *saving)
{
    for (size_t i = 0; i < MAX_GUARDED; i++)
        if (guarded[i] == saving)
            guarded[i] = NULL;
}
