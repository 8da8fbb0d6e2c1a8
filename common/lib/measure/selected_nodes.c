#include "lib/measure/selected_nodes.h"

#include "lib/base/diagnostics.h"
#include "lib/base/number_parse.h"
#include "lib/graph/formula_guard.h"

/* Removes the first item from `rest`. Quotes are literal unless they enclose the entire item. */
static StringView take_item(StringView *rest, Buffer *unquoted)
{
    const StringView text = view_trim(*rest);
    unquoted->size = 0;
    for (size_t i = 1; view_starts_with(text, "\"") && i < text.size; i++) {
        if (text.data[i] == '"' && (++i == text.size || text.data[i] != '"')) {
            StringView after = view_skip(text, i);
            if (view_trim(view_take_token(&after, ',')).size > 0)
                break;
            *rest = after;
            return buffer_get_view(unquoted);
        }
        buffer_append_char(unquoted, text.data[i]);
    }
    return view_trim(view_take_token(rest, ','));
}

bool selection_parse(Selection *selection, const char *text, Error *error)
{
    *selection = (Selection){.text = text};
    CLEANUP(buffer_free) Buffer unquoted = {};
    TRY(!text || ALLOCATE_ZEROED(selection->is_matched, strlen(text), error));
    for (StringView rest = view_from_string(text ? text : ""); rest.size > 0;) {
        const StringView item = take_item(&rest, &unquoted);
        StringView high = item;
        const StringView low = view_take_token(&high, '-');
        NodeRange range;
        uint32_t number = 0;
        if (item.size == 0)
            return fail_usage(error,
                              "--select takes names and ranges separated by commas, as in "
                              "0-199,500, but '%s' has an empty item",
                              text);
        TRY(buffer_check(&unquoted, error) &&
            name_index_intern(&selection->names, item, &number, error));
        if (!parse_count(low, &range.low) || !parse_count(high, &range.high))
            continue;
        if (range.low > range.high)
            return fail_usage(
                error, "--select: the range '%.*s' is reversed; write the lower number first",
                VIEW_ARGS(item));
        TRY(RESERVE(selection->ranges, selection->range_capacity, selection->range_count + 1,
                    error));
        selection->ranges[selection->range_count++] = range;
        selection->is_matched[number] = true;
    }
    return guard_remove(&selection->names, 0, error);
}

void selection_free(Selection *selection)
{
    free(selection->ranges);
    free(selection->is_matched);
    name_index_free(&selection->names);
}

static bool is_selected(const Selection *selection, StringView name)
{
    int64_t number = 0;
    char digits[NUMBER_BUFFER_SIZE];
    /* A range matches only the canonical form of a number: 7, but not 007. */
    if (selection->range_count > 0 && parse_integer(name, &number) &&
        view_equals(name, (StringView){digits, (size_t)(format_integer(digits, number) - digits)}))
        for (size_t i = 0; i < selection->range_count; i++)
            if (number >= selection->ranges[i].low && number <= selection->ranges[i].high)
                return true;
    const uint32_t index = name_index_find(&selection->names, name);
    if (index != NO_NODE)
        selection->is_matched[index] = true;
    return index != NO_NODE;
}

bool selection_check(const Selection *selection, Error *error)
{
    if (selection->text && !selection->has_match)
        return fail(error,
                    "no node matches --select %s; list the names with --per-node, and enclose a "
                    "name that contains a comma in double quotes",
                    selection->text);
    for (uint32_t i = 0; i < selection->names.count; i++) {
        NameBuffer scratch;
        const StringView name = names_get(&selection->names.names, i, &scratch);
        if (!selection->is_matched[i])
            log_note("--select: no node is named '%.*s'; if the name contains a comma, enclose it "
                     "in double quotes",
                     VIEW_ARGS(name));
    }
    return true;
}

[[nodiscard]] static bool sort_by_name(SelectedNodes *selected, const NodeNames *names,
                                       Error *error)
{
    CLEANUP(names_free) NodeNames selected_names = {};
    for (uint32_t i = 0; i < selected->count; i++)
        TRY(names_set(&selected_names, i,
                      names_get(names, selected_nodes_get(selected, i), &(NameBuffer){}), error));
    uint32_t *order = names_sort_nodes(&selected_names, (uint32_t)selected->count, error);
    TRY(order);
    for (size_t i = 0; i < selected->count; i++)
        order[i] = selected_nodes_get(selected, order[i]);
    free(selected->nodes);
    selected->nodes = order;
    selected->capacity = selected->count;
    return true;
}

bool selected_nodes_update(SelectedNodes *selected, Selection *selection, const NodeNames *names,
                           uint32_t node_count, Error *error)
{
    const size_t previous_count = selected->count;
    const bool selects_all = selection->names.count == 0;
    if (selects_all && !selected->nodes)
        selected->count = selected->examined_count = node_count;
    for (; selected->examined_count < node_count; selected->examined_count++) {
        NameBuffer scratch;
        if (!selects_all &&
            !is_selected(selection, names_get(names, selected->examined_count, &scratch)))
            continue;
        TRY(RESERVE(selected->nodes, selected->capacity, selected->count + 1, error));
        selected->nodes[selected->count++] = selected->examined_count;
    }
    if (selected->count > 0 && !selection->has_match) /* avoids a shared atomic write */
        selection->has_match = true;
    if (names_are_numbers(names) ||
        (selected->is_sorted_by_name && selected->count == previous_count))
        return true;
    selected->is_sorted_by_name = true;
    return sort_by_name(selected, names, error);
}

bool selected_nodes_remove(SelectedNodes *selected, const uint32_t *values, uint32_t removed_value,
                           Error *error)
{
    const bool is_identity = !selected->nodes;
    TRY(RESERVE(selected->nodes, selected->capacity, selected->count + 1, error));
    size_t kept_count = 0;
    for (size_t i = 0; i < selected->count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): RESERVE has allocated the array
        const uint32_t node = selected->nodes[kept_count] =
            is_identity ? (uint32_t)i : selected->nodes[i];
        kept_count += values[node] != removed_value;
    }
    selected->count = kept_count;
    return true;
}

void selected_nodes_free(SelectedNodes *selected)
{
    free(selected->nodes);
}
