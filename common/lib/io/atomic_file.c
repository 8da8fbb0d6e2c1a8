#include "lib/io/atomic_file.h"

#include "lib/base/rng.h"
#include "lib/io/interrupt.h"
#include "lib/io/path.h"

bool atomic_file_create(AtomicFile *file, const char *target, const char *directory, int *fd,
                        Error *error)
{
    constexpr size_t MAX_EXTENSION_SIZE = 24;
    const char *name = get_base_name(target);
    const char *extension =
        strchr(name + strlen(name) - MIN(strlen(name), MAX_EXTENSION_SIZE), '.');
    CLEANUP(buffer_free) Buffer path = {};
    int64_t nonce = 0;
    TRY(rng_generate_seed(&nonce, error));
    buffer_append_string(&file->target, target);
    buffer_append_view(&path, directory ? view_from_string(directory)
                                        : (StringView){target, (size_t)(name - target)});
    buffer_printf(&path, TEMPORARY_PREFIX "%" PRIx64 "%s", nonce, extension ? extension : "");
    buffer_get_string(&file->target); /* terminates target.data */
    const char *temporary_path = buffer_get_string(&path);
    TRY(buffer_check(&path, error) && buffer_check(&file->target, error));
    CLEANUP(interrupt_unblock) const sigset_t mask = interrupt_block();
    *fd = open(temporary_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (*fd < 0)
        return fail_file(error, "write", target);
    file->temporary = path;
    path = (Buffer){};
    return interrupt_register_file(file->temporary.data, error);
}

bool atomic_file_write(AtomicFile *file, const char *target, const char *directory,
                       StringView content, Error *error)
{
    CLEANUP(descriptor_close) int fd = -1;
    TRY(atomic_file_create(file, target, directory, &fd, error));
    return descriptor_write(fd, content) || fail_file(error, "write", target);
}

/* Opens the temporary file anew, because a child process may have replaced it. */
[[nodiscard]] static bool sync_file(const AtomicFile *file, Error *error)
{
    const char *path = file->temporary.data;
    const int fd = open(path, (access(path, R_OK) == 0 ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
    if (fd < 0)
        return fail_file(error, "write", file->target.data);
    const bool is_synced = fsync(fd) == 0 || errno == EINVAL; /* EINVAL: fsync is unsupported */
    return (close(fd) == 0 && is_synced) || fail_file(error, "write", file->target.data);
}

[[nodiscard]] static bool rename_to_target(AtomicFile *file, Error *error)
{
    if (rename(file->temporary.data, file->target.data) != 0)
        return fail_file(error, "write", file->target.data);
    file->temporary.size = 0;
    return true;
}

bool atomic_file_commit(AtomicFile *file, Error *error)
{
    return sync_file(file, error) && rename_to_target(file, error);
}

void atomic_file_close(AtomicFile *file)
{
    if (file->temporary.size > 0)
        unlink(file->temporary.data);
    if (file->temporary.data)
        interrupt_unregister_file(file->temporary.data);
    buffer_free(&file->target);
    buffer_free(&file->temporary);
}

bool transaction_add(Transaction *transaction, AtomicFile *file, Error *error)
{
    TRY(RESERVE(transaction->files, transaction->capacity, transaction->count + 1, error));
    transaction->files[transaction->count++] = *file;
    *file = (AtomicFile){};
    return true;
}

/* Moves an existing `target` to a temporary file. `backup` stays zeroed if nothing was moved. */
[[nodiscard]] static bool back_up_file(const char *target, AtomicFile *backup, Error *error)
{
    if (!file_exists(target))
        return errno == ENOENT || fail_file(error, "write", target);
    const bool succeeded =
        atomic_file_write(backup, target, nullptr, (StringView){}, error) &&
        (rename(target, backup->temporary.data) == 0 || fail_file(error, "write", target));
    if (!succeeded)
        atomic_file_close(backup);
    return succeeded;
}

/* Restores the target of `file` from `backup`, or unlinks a target that did not exist before. */
static void roll_back_file(const AtomicFile *file, AtomicFile *backup, Error *error)
{
    if (backup->temporary.size == 0) {
        if (file->temporary.size == 0)
            unlink(file->target.data);
    } else if (!rename_to_target(backup, error)) {
        error_prefix(error, "cannot restore %s from its backup %s", backup->target.data,
                     backup->temporary.data);
        backup->temporary.size = 0; /* keeps the backup */
    }
}

bool transaction_commit(Transaction *transaction, Error *error)
{
    AtomicFile *files = transaction->files;
    const size_t count = transaction->count;
    FOR_EACH (AtomicFile, file, files, count)
        TRY(sync_file(file, error));
    AUTO_FREE AtomicFile *backups = nullptr;
    TRY(ALLOCATE_ZEROED(backups, count, error));
    CLEANUP(interrupt_unblock) const sigset_t mask = interrupt_block();
    bool succeeded = true;
    size_t index = 0;
    for (; succeeded && index < count; index++) {
        const bool is_last = index + 1 == count; /* its rename is never rolled back */
        const char *target = files[index].target.data;
        succeeded = (is_last || back_up_file(target, &backups[index], error)) &&
                    rename_to_target(&files[index], error);
    }
    while (index-- > 0) {
        if (!succeeded)
            roll_back_file(&files[index], &backups[index], error);
        atomic_file_close(&backups[index]);
    }
    return succeeded;
}

void transaction_close(Transaction *transaction)
{
    while (transaction->count > 0)
        atomic_file_close(&transaction->files[--transaction->count]);
    free(transaction->files);
    *transaction = (Transaction){};
}
