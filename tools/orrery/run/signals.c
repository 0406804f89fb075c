#include "tools/orrery/run/signals.h"

#include <glib.h>

signals_t signals_hold(bool wakes_for_children)
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    signals_t signals;
    sigemptyset(&signals.awaited);
    signal(SIGCHLD, SIG_DFL);
    if (wakes_for_children) {
        sigaddset(&signals.awaited, SIGCHLD);
    }
    /* A signal that the caller ignores, as under nohup, stays ignored. */
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&signals.awaited, interruptions[i]);
        }
    }
    sigprocmask(SIG_BLOCK, &signals.awaited, &signals.blocked_before);
    return signals;
}

void signals_release(const signals_t *signals)
{
    sigprocmask(SIG_SETMASK, &signals->blocked_before, NULL);
}

int signals_wait(const signals_t *signals, double seconds)
{
    time_t whole = (time_t)seconds;
    struct timespec limit = {whole, (long)((seconds - (double)whole) * 1e9)};
    int number = sigtimedwait(&signals->awaited, NULL, &limit);
    return number > 0 && number != SIGCHLD ? number : 0;
}
