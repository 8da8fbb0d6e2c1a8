/*
 * Writes gzip data (RFC 1952) as independent members, which every gzip reader concatenates. The
 * functions append to `out`, and fail if memory runs out.
 */
#pragma once

#include "lib/base/buffer.h"

/* Deflate, no timestamp, no file name, Unix, and a CRC-16 of the first ten bytes. */
constexpr uint8_t GZIP_MEMBER_HEADER[] = {0x1f, 0x8b, 8, 2, 0, 0, 0, 0, 0, 3, 0xa7, 0x77};

/* Continues the CRC-32 `checksum`, which starts at 0, over `bytes`. */
uint32_t update_crc32(uint32_t checksum, StringView bytes);

/*
 * Appends one member that contains `bytes`, whose CRC-32 is `checksum`. Only the first
 * `compressible_size` bytes are deflated; the rest is stored, because random node IDs do not
 * compress.
 */
[[nodiscard]] bool gzip_append_member(Buffer *out, StringView bytes, size_t compressible_size,
                                      uint32_t checksum, Error *error);

/* Appends `text` as fixed-size members, which are compressed in parallel. */
[[nodiscard]] bool gzip_append_text(Buffer *out, StringView text, Error *error);
