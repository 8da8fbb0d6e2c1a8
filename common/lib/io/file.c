#include "lib/io/file.h"

#include "lib/base/bytes.h"
#include "lib/base/rng.h"

#include <sys/mman.h>

void descriptor_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool descriptor_write(int fd, StringView bytes)
{
    while (bytes.size > 0) {
        const ssize_t written = write(fd, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = view_skip(bytes, written > 0 ? (size_t)written : 0);
    }
    return true;
}

bool memory_file_open(int *fd, Error *error)
{
    *fd = memfd_create("sfnet", MFD_CLOEXEC);
    return *fd >= 0 ||
           fail(error, "cannot create an in-memory temporary file: %s", strerror(errno));
}

/* `name` identifies the seekable file `fd` in messages. */
[[nodiscard]] static bool read_descriptor(int fd, const char *name, Buffer *out, Error *error)
{
    const off_t size = lseek(fd, 0, SEEK_END);
    char *destination = buffer_reserve(out, (size_t)MAX(size, 0));
    TRY(buffer_check(out, error));
    if (size < 0 || pread(fd, destination, (size_t)size, 0) != size)
        return fail_file(error, "read", name);
    out->size += (size_t)size;
    return true;
}

bool memory_file_read(int fd, Buffer *out, Error *error)
{
    return read_descriptor(fd, "in-memory temporary file", out, error);
}

bool file_read(const char *path, Buffer *out, Error *error)
{
    CLEANUP(descriptor_close) int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT || fail_file(error, "read", path);
    return read_descriptor(fd, path, out, error);
}

bool file_write(const char *path, int flags, StringView bytes, Error *error)
{
    CLEANUP(descriptor_close) int fd =
        open(path, flags | O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    return (fd >= 0 && descriptor_write(fd, bytes)) || fail_file(error, "write", path);
}

static uint64_t mix_word(uint64_t state, uint64_t word)
{
    return rng_next(&(Rng){state ^ word, 0});
}

/* CRC-32 is unsuitable: it is constant over data followed by its own CRC, as in a gzip file. */
bool file_compute_checksum(const char *path, uint64_t *checksum, Error *error)
{
    constexpr size_t LANE_COUNT = 4;
    constexpr size_t STRIPE_BYTES = 8 * LANE_COUNT;
    constexpr size_t BLOCK_BYTES = 1 << 16;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_file(error, "read", path);
    char block[BLOCK_BYTES];
    uint64_t lanes[LANE_COUNT] = {};
    uint64_t file_size = 0;
    for (size_t size = BLOCK_BYTES; size == BLOCK_BYTES; file_size += size) {
        size = fread(block, 1, BLOCK_BYTES, file);
        memset(block + size, 0, -size % STRIPE_BYTES);
        for (size_t offset = 0; offset < size; offset += STRIPE_BYTES)
            for (size_t lane = 0; lane < LANE_COUNT; lane++)
                lanes[lane] = mix_word(lanes[lane], load_le64(block + offset + 8 * lane));
    }
    *checksum = mix_word(0, file_size);
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        *checksum = mix_word(*checksum, lanes[lane]);
    const bool succeeded = !ferror(file) || fail_file(error, "read", path);
    fclose(file);
    return succeeded;
}

bool file_has_checksum(const char *path, uint64_t expected)
{
    uint64_t checksum = 0;
    return file_compute_checksum(path, &checksum, &(Error){}) && checksum == expected;
}
