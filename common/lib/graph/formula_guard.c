#include "lib/graph/formula_guard.h"

#include "lib/base/quote.h"

static bool is_guarded(const NameIndex *cells, size_t prefix_size)
{
    bool has_guarded_cell = false;
    for (uint32_t i = 0; i < cells->count; i++) {
        const StringView text =
            view_skip(names_get(&cells->names, i, &(NameBuffer){}), prefix_size);
        if (formula_has_guard(text))
            has_guarded_cell = true;
        else if (formula_needs_guard(text, GUARD_MINIMAL))
            return false;
    }
    return has_guarded_cell;
}

bool guard_remove(NameIndex *cells, size_t prefix_size, Error *error)
{
    if (!is_guarded(cells, prefix_size))
        return true;
    CLEANUP(name_index_free) NameIndex decoded = {};
    CLEANUP(buffer_free) Buffer name = {};
    for (uint32_t i = 0; i < cells->count; i++) {
        NameBuffer scratch;
        const StringView cell = names_get(&cells->names, i, &scratch);
        uint32_t index = 0;
        name.size = 0;
        buffer_append(&name, cell.data, prefix_size);
        buffer_append_view(&name, unquote_formula(view_skip(cell, prefix_size)));
        TRY(buffer_check(&name, error) &&
            name_index_intern(&decoded, buffer_get_view(&name), &index, error));
        if (index != i)
            return true;
    }
    name_index_free(cells);
    *cells = decoded;
    decoded = (NameIndex){};
    return true;
}
