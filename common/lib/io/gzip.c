#include "lib/io/gzip.h"

#include "lib/base/parallel.h"

#define ZLIB_CONST
#include <zlib.h>

static constexpr size_t STORED_BLOCK_MAX = 65535;
static constexpr size_t MIN_DEFLATE_SIZE = 1024; /* a smaller input does not repay deflateInit */
static constexpr size_t TEXT_MEMBER_SIZE = 1 << 18;

uint32_t update_crc32(uint32_t checksum, StringView bytes)
{
    return bytes.size ? (uint32_t)crc32_z(checksum, (const Bytef *)bytes.data, bytes.size)
                      : checksum;
}

/* Ends on a byte boundary, and without a final block, so that stored blocks can follow. */
[[nodiscard]] static bool append_deflated_blocks(Buffer *out, StringView bytes, Error *error)
{
    z_stream stream = {.next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.size};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        return fail_out_of_memory(error);
    stream.avail_out = (uInt)deflateBound(&stream, bytes.size) + 16;
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    const bool succeeded = stream.next_out && deflate(&stream, Z_SYNC_FLUSH) == Z_OK;
    out->size += stream.total_out;
    deflateEnd(&stream);
    return succeeded || fail_out_of_memory(error);
}

static void append_stored_blocks(Buffer *out, StringView bytes)
{
    do {
        const uint32_t size = (uint32_t)MIN(bytes.size, STORED_BLOCK_MAX);
        char header[5] = {(char)(size == bytes.size)};
        store_le32(header + 1, size | ~size << 16);
        buffer_append(out, header, sizeof header);
        buffer_append(out, bytes.data, size);
        bytes = view_skip(bytes, size);
    } while (bytes.size > 0);
}

bool gzip_append_member(Buffer *out, StringView bytes, size_t compressible_size, uint32_t checksum,
                        Error *error)
{
    buffer_append(out, GZIP_MEMBER_HEADER, sizeof GZIP_MEMBER_HEADER);
    if (compressible_size < MIN_DEFLATE_SIZE)
        compressible_size = 0;
    else
        TRY(append_deflated_blocks(out, (StringView){bytes.data, compressible_size}, error));
    append_stored_blocks(out, view_skip(bytes, compressible_size));
    char trailer[8];
    store_le32(trailer, checksum);
    store_le32(trailer + 4, (uint32_t)bytes.size);
    buffer_append(out, trailer, sizeof trailer);
    return buffer_check(out, error);
}

typedef struct {
    StringView text;
    WorkRange range;
    Buffer *members;
} CompressionJob;

[[nodiscard]] static bool compress_members(void *context, Error *error)
{
    CompressionJob *job = context;
    for (uint64_t begin, end; work_range_take_chunk(&job->range, &begin, &end);) {
        const StringView chunk = {job->text.data + begin, end - begin};
        TRY(gzip_append_member(&job->members[begin / TEXT_MEMBER_SIZE], chunk, chunk.size,
                               update_crc32(0, chunk), error));
    }
    return true;
}

bool gzip_append_text(Buffer *out, StringView text, Error *error)
{
    CompressionJob job = {.text = text,
                          .range = {.count = text.size, .chunk_size = TEXT_MEMBER_SIZE}};
    const uint64_t member_count = work_range_count_chunks(&job.range);
    TRY(ALLOCATE_ZEROED(job.members, member_count, error));
    const bool succeeded = parallel_run_workers(member_count, compress_members, &job, error);
    for (uint64_t i = 0; i < member_count; i++) {
        buffer_append_view(out, buffer_get_view(&job.members[i]));
        buffer_free(&job.members[i]);
    }
    free(job.members);
    return succeeded && buffer_check(out, error);
}
