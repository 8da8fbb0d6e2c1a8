#include "lib/io/interrupt.h"

#include "lib/base/diagnostics.h"
#include "lib/base/memory.h"

#include <pthread.h>
#include <unistd.h>

static const int TERMINATION_SIGNALS[] = {SIGALRM, SIGHUP,  SIGINT,  SIGPIPE, SIGQUIT,
                                          SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

/* Modified only with the signals blocked, and read by the handler only on the main thread. */
static const char **paths;
static size_t path_count, path_capacity;
static pthread_mutex_t paths_mutex = PTHREAD_MUTEX_INITIALIZER;

static void (*_Atomic stop_callback)(void);
static _Atomic int deferred_signal;

static void terminate_with_signal(int signal_number)
{
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void handle_signal(int signal_number)
{
    const int saved_errno = errno;
    if (stop_callback) {
        deferred_signal = signal_number;
        stop_callback();
    } else if (gettid() != getpid()) {
        /* The main thread must not create or rename files while they are being unlinked. */
        tgkill(getpid(), getpid(), signal_number);
    } else {
        for (size_t i = 0; i < path_count; i++)
            unlink(paths[i]);
        terminate_with_signal(signal_number);
    }
    errno = saved_errno;
}

static sigset_t get_termination_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(TERMINATION_SIGNALS); i++)
        sigaddset(&signals, TERMINATION_SIGNALS[i]);
    return signals;
}

static void install_handlers(void)
{
    const struct sigaction action = {
        .sa_handler = handle_signal, .sa_mask = get_termination_signals(), .sa_flags = SA_RESTART};
    struct sigaction current;
    for (size_t i = 0; i < COUNT_OF(TERMINATION_SIGNALS); i++)
        if (sigaction(TERMINATION_SIGNALS[i], nullptr, &current) == 0 &&
            current.sa_handler == SIG_DFL)
            sigaction(TERMINATION_SIGNALS[i], &action, nullptr);
}

sigset_t interrupt_block(void)
{
    const sigset_t signals = get_termination_signals();
    sigset_t previous_mask;
    pthread_sigmask(SIG_BLOCK, &signals, &previous_mask);
    return previous_mask;
}

void interrupt_unblock(const sigset_t *previous_mask)
{
    pthread_sigmask(SIG_SETMASK, previous_mask, nullptr);
}

bool interrupt_register_file(const char *path, Error *error)
{
    CLEANUP(interrupt_unblock) const sigset_t mask = interrupt_block();
    pthread_mutex_lock(&paths_mutex);
    if (path_count == 0)
        install_handlers();
    const bool succeeded = RESERVE(paths, path_capacity, path_count + 1, error);
    if (succeeded)
        paths[path_count++] = path;
    pthread_mutex_unlock(&paths_mutex);
    return succeeded;
}

/* Takes constant time if files are unregistered in the reverse order of their registration. */
void interrupt_unregister_file(const char *path)
{
    CLEANUP(interrupt_unblock) const sigset_t mask = interrupt_block();
    pthread_mutex_lock(&paths_mutex);
    size_t index = path_count;
    while (index > 0 && paths[index - 1] != path)
        index--;
    if (index > 0)
        paths[index - 1] = paths[--path_count];
    pthread_mutex_unlock(&paths_mutex);
}

void interrupt_defer(void (*stop)(void))
{
    stop_callback = stop;
    install_handlers();
}

void interrupt_resume(void)
{
    if (deferred_signal) {
        progress_hide();
        terminate_with_signal(deferred_signal);
    }
}
