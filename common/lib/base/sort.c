#include "lib/base/sort.h"

#include "lib/base/memory.h"

static constexpr uint32_t DIGIT_BITS = 11;
static constexpr uint32_t RADIX = 1 << DIGIT_BITS;

static void sort_by_digit(const SortItem *source, SortItem *destination, size_t count,
                          uint32_t shift)
{
    size_t offsets[RADIX + 1] = {};
    for (size_t i = 0; i < count; i++)
        offsets[(source[i].key >> shift) % RADIX + 1]++;
    for (size_t digit = 1; digit < RADIX; digit++)
        offsets[digit] += offsets[digit - 1];
    for (size_t i = 0; i < count; i++)
        destination[offsets[(source[i].key >> shift) % RADIX]++] = source[i];
}

bool sort_by_key(SortItem *items, size_t count, Error *error)
{
    uint64_t varying_bits = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying_bits |= items[i].key ^ items[0].key;
        is_sorted &= items[i - 1].key <= items[i].key;
    }
    if (is_sorted)
        return true;
    AUTO_FREE SortItem *scratch = nullptr;
    TRY(ALLOCATE(scratch, count, error));
    SortItem *sorted = items;
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying_bits >> shift) % RADIX == 0)
            continue;
        SortItem *destination = sorted == items ? scratch : items;
        sort_by_digit(sorted, destination, count, shift);
        sorted = destination;
    }
    if (sorted != items)
        memcpy(items, sorted, count * sizeof *items);
    return true;
}
