#include "lib/graph/name_index.h"

#include "lib/base/number_parse.h"
#include "lib/base/rng.h"

static constexpr uint32_t INLINE_BYTES_MAX = 11;
static constexpr uint32_t HASHED = 0xff;

/* A name of at most INLINE_BYTES_MAX bytes is its own key, so a lookup costs one cache miss. The
 * key of a longer name is its hash. */
struct NameSlot {
    uint64_t head;
    uint32_t tail; /* its top byte is the size, HASHED, or 0 in an empty slot */
    uint32_t number;
};

static uint64_t hash_words(uint64_t a, uint64_t b)
{
    return rng_next(&(Rng){a, b});
}

static uint64_t load_prefix(StringView text)
{
    if (text.size >= 8)
        return load_le64(text.data);
    if (text.size >= 4)
        return load_le32(text.data) | (uint64_t)load_le32(text.data + text.size - 4)
                                          << 8 * (text.size - 4);
    uint64_t word = 0;
    for (size_t i = 0; i < text.size; i++)
        word |= (uint64_t)(uint8_t)text.data[i] << 8 * i;
    return word;
}

static NameSlot make_key(StringView name)
{
    NameSlot key = {.head = load_prefix(name)};
    if (name.size <= INLINE_BYTES_MAX) {
        const uint64_t rest = name.size > 8 ? load_prefix(view_skip(name, 8)) : 0;
        key.tail = (uint32_t)(rest | name.size << 24);
        return key;
    }
    for (size_t position = 8; position < name.size; position += 8)
        key.head = hash_words(key.head, load_prefix(view_skip(name, position)));
    key.tail = (uint32_t)HASHED << 24;
    return key;
}

static size_t get_first_slot(const NameIndex *index, NameSlot key)
{
    return hash_words(key.head, key.tail) & (index->slot_count - 1);
}

/* Returns the slot that holds `name`, or else the empty slot where `name` belongs. */
static NameSlot *find_slot(const NameIndex *index, NameSlot key, StringView name)
{
    for (size_t position = get_first_slot(index, key);;
         position = (position + 1) & (index->slot_count - 1)) {
        NameSlot *slot = &index->slots[position];
        NameBuffer scratch;
        if (slot->tail == 0 ||
            (slot->head == key.head && slot->tail == key.tail &&
             (key.tail >> 24 != HASHED ||
              view_equals(name, names_get(&index->names, slot->number, &scratch)))))
            return slot;
    }
}

void name_index_prefetch(const NameIndex *index, StringView name)
{
    if (index->slots)
        prefetch(&index->slots[get_first_slot(index, make_key(name))]);
}

void name_index_prefetch_batch(const NameIndex *index, const StringView *names, size_t count)
{
    NameSlot keys[NAME_PREFETCH_BATCH];
    uint32_t numbers[NAME_PREFETCH_BATCH];
    size_t long_count = 0;
    for (size_t i = 0; i < count; i++)
        prefetch(&index->slots[get_first_slot(index, keys[i] = make_key(names[i]))]);
    for (size_t i = 0; i < count; i++) {
        if (names[i].size <= INLINE_BYTES_MAX)
            continue;
        size_t position = get_first_slot(index, keys[i]);
        while (index->slots[position].tail != 0 && index->slots[position].head != keys[i].head)
            position = (position + 1) & (index->slot_count - 1);
        const uint32_t number = numbers[long_count] =
            index->slots[position].tail == keys[i].tail ? index->slots[position].number : 0;
        long_count += number > 0;
        prefetch(&index->names.end_offsets[number]);
    }
    for (size_t i = 0; i < long_count; i++) {
        prefetch(index->names.text.data + index->names.end_offsets[numbers[i] - 1]);
        prefetch(index->names.text.data + index->names.end_offsets[numbers[i]] - 1);
    }
}

uint32_t name_index_find(const NameIndex *index, StringView name)
{
    if (index->slots && name.size > 0) {
        const NameSlot *slot = find_slot(index, make_key(name), name);
        if (slot->tail)
            return slot->number;
    }
    uint32_t number = 0;
    NameBuffer scratch;
    if (!parse_canonical_uint32(name, &number) || number >= index->count)
        return NO_NODE;
    const bool is_match = number >= index->names.count ||
                          view_equals(name, names_get(&index->names, number, &scratch));
    return is_match ? number : NO_NODE;
}

[[nodiscard]] static bool reserve_slot(NameIndex *index, Error *error)
{
    if (2 * index->used_slots < index->slot_count)
        return true;
    NameIndex larger = {.slot_count = MAX(64, 2 * index->slot_count)};
    TRY(ALLOCATE_ZEROED(larger.slots, larger.slot_count, error));
    FOR_EACH (const NameSlot, old, index->slots, index->slot_count) {
        if (old->tail == 0)
            continue;
        size_t position = get_first_slot(&larger, *old);
        while (larger.slots[position].tail)
            position = (position + 1) & (larger.slot_count - 1);
        larger.slots[position] = *old;
    }
    free(index->slots);
    index->slots = larger.slots;
    index->slot_count = larger.slot_count;
    return true;
}

bool name_index_append(NameIndex *index, StringView name, uint32_t *number, Error *error)
{
    if (index->count == NODES_MAX)
        return fail(error, "the node count exceeds the limit of %u; use a smaller network",
                    NODES_MAX);
    TRY(names_set(&index->names, index->count, name, error));
    *number = index->count++;
    return true;
}

bool name_index_add(NameIndex *index, StringView name, uint32_t *number, Error *error)
{
    TRY(name_index_append(index, name, number, error));
    if (names_are_numbers(&index->names))
        return true;
    TRY(reserve_slot(index, error));
    NameSlot key = make_key(name);
    NameSlot *slot = find_slot(index, key, name);
    index->used_slots += slot->tail == 0;
    key.number = *number;
    *slot = key;
    return true;
}

bool name_index_intern(NameIndex *index, StringView name, uint32_t *number, Error *error)
{
    *number = name_index_find(index, name);
    return *number != NO_NODE || name_index_add(index, name, number, error);
}

void name_index_free(NameIndex *index)
{
    names_free(&index->names);
    free(index->slots);
    *index = (NameIndex){};
}
