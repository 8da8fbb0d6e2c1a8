#include "lib/io/input_guard.h"

#include "lib/base/memory.h"
#include "lib/io/path.h"

#include <sys/stat.h>
#include <unistd.h>

static Uint128 *input_ids, rewritable_id;
static size_t input_count, input_capacity;

bool protect_input(const char *path, Error *error)
{
    struct stat status;
    const bool is_stdin = strcmp(path, "-") == 0;
    if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode))
        return true;
    TRY(RESERVE(input_ids, input_capacity, input_count + 1, error));
    input_ids[input_count++] = is_stdin ? get_descriptor_id(STDIN_FILENO) : get_file_id(path);
    return true;
}

void allow_input_rewrite(const char *path)
{
    rewritable_id = get_file_id(path);
}

bool check_not_input(const char *path, bool is_atomic, Error *error)
{
    const Uint128 id = path ? get_file_id(path) : get_descriptor_id(STDOUT_FILENO);
    for (size_t i = 0; i < input_count; i++)
        if (input_ids[i] == id && !(is_atomic && id == rewritable_id))
            return fail_usage(
                error, "%s: the output is also an input, and %s; write the output to another file",
                path ? path : "stdout",
                path ? "writing would destroy it" : "the shell's > operator truncates it");
    return true;
}
