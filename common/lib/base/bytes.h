/* Unaligned little-endian loads and stores. */
#pragma once

#include "lib/base/common.h"

#include <endian.h>

static inline uint32_t load_le32(const void *source)
{
    uint32_t value;
    memcpy(&value, source, sizeof value);
    return le32toh(value);
}

static inline uint64_t load_le64(const void *source)
{
    uint64_t value;
    memcpy(&value, source, sizeof value);
    return le64toh(value);
}

static inline void store_le32(void *destination, uint32_t value)
{
    value = htole32(value);
    memcpy(destination, &value, sizeof value);
}

static inline void store_le64(void *destination, uint64_t value)
{
    value = htole64(value);
    memcpy(destination, &value, sizeof value);
}
