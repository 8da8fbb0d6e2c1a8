#include "lib/io/path.h"

#include <strings.h>
#include <sys/stat.h>

const char *format_path(char path[static PATH_MAX + 1], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, PATH_MAX + 1, format, arguments);
    va_end(arguments);
    return path;
}

bool path_has_extension(const char *path, const char *extensions)
{
    StringView name = view_from_string(path ? path : "");
    if (view_ends_with_nocase(name, ".gz"))
        name.size -= strlen(".gz");
    for (StringView rest = view_from_string(extensions); rest.size > 0;) {
        const StringView extension = view_take_token(&rest, '|');
        if (name.size >= extension.size && strncasecmp(name.data + name.size - extension.size,
                                                       extension.data, extension.size) == 0)
            return true;
    }
    return false;
}

Uint128 get_file_id(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (Uint128)status.st_dev << 64 | status.st_ino : 0;
}

Uint128 get_descriptor_id(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? (Uint128)status.st_dev << 64 | status.st_ino : 0;
}
