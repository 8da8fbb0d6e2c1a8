#include "lib/io/process.h"

#include <fcntl.h>
#include <omp.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *const *argv;
    char **environment;
    const int *streams;
    cpu_set_t cpus; /* empty to inherit the affinity mask */
    sigset_t signal_mask;
    pid_t parent_pid;
    int error_fd; /* receives errno if the program cannot be executed */
} ChildSetup;

/* With thread binding, the calling thread's mask has one place, and a child would inherit that. */
static void get_openmp_cpus(cpu_set_t *cpus)
{
    int cpu_ids[CPU_SETSIZE];
    CPU_ZERO(cpus);
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int cpu_count = omp_get_place_num_procs(place);
        if (cpu_count > CPU_SETSIZE)
            continue;
        omp_get_place_proc_ids(place, cpu_ids);
        for (int i = 0; i < cpu_count; i++)
            CPU_SET((size_t)cpu_ids[i], cpus);
    }
}

/* Omits the binding variables, with which every child would bind itself to the first place. */
[[nodiscard]] static bool copy_environment(char ***environment, Error *error)
{
    size_t count = 0;
    while (environ[count])
        count++;
    TRY(ALLOCATE_ZEROED(*environment, count + 1, error));
    char **next = *environment;
    for (size_t i = 0; i < count; i++)
        if (!view_is_one_of(view_take_token((StringView[]){view_from_string(environ[i])}, '='),
                            "OMP_PROC_BIND|OMP_PLACES|GOMP_CPU_AFFINITY"))
            *next++ = environ[i];
    return true;
}

/* Runs between vfork and exec, in the parent's memory, so no signal handler may run here. */
[[noreturn]] static void exec_child(const ChildSetup *setup)
{
    struct sigaction action;
    for (int signal_number = 1; signal_number < NSIG; signal_number++)
        if (sigaction(signal_number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN &&
            action.sa_handler != SIG_DFL)
            signal(signal_number, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (CPU_COUNT(&setup->cpus) > 0)
        sched_setaffinity(0, sizeof setup->cpus, &setup->cpus);
    bool is_ready = getppid() == setup->parent_pid; /* the parent may have died before prctl */
    for (int stream = 0; stream < 3 && is_ready; stream++)
        is_ready = dup2(setup->streams[stream], stream) >= 0;
    sigprocmask(SIG_SETMASK, &setup->signal_mask, nullptr);
    if (is_ready)
        execvpe(setup->argv[0], (char *const *)setup->argv, setup->environment);
    const int error_number = errno;
    descriptor_write(setup->error_fd,
                     (StringView){(const char *)&error_number, sizeof error_number});
    _exit(EXIT_FAILURE);
}

/* posix_spawn can set neither a parent-death signal nor an affinity mask. Returns 0 or errno. */
static int spawn_child(ChildSetup *setup, pid_t *pid)
{
    sigset_t all_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &setup->signal_mask);
    // NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-*fork): exec_child does not allocate
    const pid_t child_pid = vfork();
    if (child_pid == 0)
        exec_child(setup);
    // NOLINTEND(bugprone-unsafe-functions,clang-analyzer-*fork)
    const int error_number = child_pid < 0 ? errno : 0;
    pthread_sigmask(SIG_SETMASK, &setup->signal_mask, nullptr);
    *pid = child_pid;
    return error_number;
}

bool process_start(pid_t *pid, const char *const *argv, const int streams[3], Error *error)
{
    AUTO_FREE char **environment = nullptr;
    int error_pipe[2];
    TRY(copy_environment(&environment, error));
    if (pipe2(error_pipe, O_CLOEXEC) != 0)
        return fail(error, "cannot run %s: %s", argv[0], strerror(errno));
    ChildSetup setup = {.argv = argv,
                        .environment = environment,
                        .streams = streams,
                        .parent_pid = getpid(),
                        .error_fd = error_pipe[1]};
    get_openmp_cpus(&setup.cpus);
    int error_number = spawn_child(&setup, pid);
    close(error_pipe[1]);
    if (!error_number && read(error_pipe[0], &error_number, sizeof error_number) > 0)
        process_wait(*pid);
    close(error_pipe[0]);
    return !error_number ||
           fail(error, "cannot run %s: %s%s", argv[0], strerror(error_number),
                error_number == ENOENT ? "; install it or add its directory to PATH" : "");
}

int process_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

bool process_run(const char *const *argv, StringView input, Buffer *output, Error *error)
{
    CLEANUP(descriptor_close) int input_fd = -1;
    CLEANUP(descriptor_close) int output_fd = -1;
    CLEANUP(descriptor_close) int error_fd = -1;
    TRY(memory_file_open(&input_fd, error) && memory_file_open(&output_fd, error) &&
        memory_file_open(&error_fd, error));
    if (!descriptor_write(input_fd, input) || lseek(input_fd, 0, SEEK_SET) != 0)
        return fail(error, "cannot write an in-memory temporary file: %s", strerror(errno));
    pid_t pid = 0;
    TRY(process_start(&pid, argv, (const int[]){input_fd, output_fd, error_fd}, error));
    const int status = process_wait(pid);
    if (status == 0)
        return memory_file_read(output_fd, output, error);
    CLEANUP(buffer_free) Buffer message = {};
    TRY(memory_file_read(error_fd, &message, error));
    while (message.size > 0 && message.data[message.size - 1] == '\n')
        message.size--;
    if (message.size == 0)
        buffer_printf(&message, "%s failed with %s %d and no message", argv[0],
                      WIFEXITED(status) ? "exit status" : "signal",
                      WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    if (WIFEXITED(status) && WEXITSTATUS(status) == 2)
        return fail_usage(error, "%s", buffer_get_string(&message));
    return fail(error, "%s", buffer_get_string(&message));
}
