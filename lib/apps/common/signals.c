#include "apps/common/signals.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define MAX_GUARDED 8
/* `timeout` and a closing terminal send their signal twice, so one this soon is an echo, ms. */
#define ECHO_TIME 1000

/* A handler may run on any thread, so all of these are atomic. */
static const dg_saving *_Atomic guarded[MAX_GUARDED];
static atomic_bool patient;
static atomic_llong interrupted_at; /* ms; 0 if it has not been */

static void remove_unfinished(void)
{
    for (size_t i = 0; i < MAX_GUARDED; i++) {
        const dg_saving_info *info = dg_saving_describe(guarded[i]);
        const char *path = info ? info->temporary : NULL;
        if (path)
            unlink(path);
    }
}

static void end_now(int number)
{
    remove_unfinished();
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
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART}, before;
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 &&
            (before.sa_handler != SIG_IGN || (patient && numbers[i] != SIGHUP)))
            sigaction(numbers[i], &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void cli_handle_signals(void)
{
    atexit(remove_unfinished);
    catch_signals();
}

/* A script's background job ignores SIGINT, but can still be asked to stop with `kill -INT`. */
void cli_defer_interrupts(void)
{
    patient = true;
    catch_signals();
}

bool cli_interrupted(void)
{
    return interrupted_at != 0;
}

static void replace_guarded(const dg_saving *old, const dg_saving *new)
{
    size_t i = 0;
    while (i < MAX_GUARDED && guarded[i] != old)
        i++;
    if (i < MAX_GUARDED)
        guarded[i] = new;
}

void cli_guard(const dg_saving *saving)
{
    replace_guarded(NULL, saving);
}

void cli_unguard(const dg_saving *saving)
{
    replace_guarded(saving, NULL);
}
