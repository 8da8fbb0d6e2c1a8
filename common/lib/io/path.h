/* File names and file identity. The path "-" denotes a standard stream. Nothing here allocates. */
#pragma once

#include "lib/base/string_view.h"

#include <limits.h>

/*
 * Formats a path in an array that lasts until the end of the enclosing block. A longer path is
 * truncated to PATH_MAX bytes, which every system call rejects with ENAMETOOLONG.
 */
#define FORMAT_PATH(...) format_path((char[PATH_MAX + 1]){}, __VA_ARGS__)
const char *format_path(char path[static PATH_MAX + 1], const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool path_is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static inline const char *get_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Returns the name of the input at `path` for use in messages. */
static inline const char *get_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "stdin" : path;
}

/* Returns whether `path` ends in one of the `extensions` (".one|.two") and an optional ".gz". */
bool path_has_extension(const char *path, const char *extensions);

/* These return the device and inode numbers, after following links, or 0 if there is no file. */
Uint128 get_file_id(const char *path);
Uint128 get_descriptor_id(int fd);
