#include "lib/measure/component/sizes.h"

#include "lib/measure/component/labels.h"

/* Returns the index of the first item of at least `size`. Item i has a size above i. */
static size_t find_lower_bound(const ComponentSizes *sizes, uint32_t size)
{
    size_t low = 0;
    for (size_t high = MIN(sizes->item_count, size); low < high;) {
        const size_t middle = (low + high) / 2;
        if (sizes->items[middle].size < size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool component_sizes_add(ComponentSizes *sizes, uint32_t size, Error *error)
{
    const size_t index = find_lower_bound(sizes, size);
    if (index == sizes->item_count || sizes->items[index].size != size) {
        TRY(RESERVE(sizes->items, sizes->capacity, sizes->item_count + 1, error));
        memmove(sizes->items + index + 1, sizes->items + index,
                (sizes->item_count++ - index) * sizeof *sizes->items);
        sizes->items[index] = (SizeCount){size, 0};
    }
    sizes->items[index].count++;
    sizes->component_count++;
    sizes->node_count += size;
    return true;
}

void component_sizes_remove(ComponentSizes *sizes, uint32_t size)
{
    const size_t index = find_lower_bound(sizes, size);
    if (--sizes->items[index].count == 0)
        memmove(sizes->items + index, sizes->items + index + 1,
                (--sizes->item_count - index) * sizeof *sizes->items);
    sizes->component_count--;
    sizes->node_count -= size;
}

uint32_t component_sizes_get_largest(const ComponentSizes *sizes, uint32_t rank)
{
    if (rank >= sizes->component_count)
        return 0;
    const SizeCount *top = &sizes->items[sizes->item_count - 1];
    return rank < top->count ? top->size : top[-1].size;
}

bool component_sizes_add_graph(ComponentSizes *sizes, const Graph *graph, bool is_strong,
                               Error *error)
{
    CLEANUP(component_labels_free) ComponentLabels components;
    TRY(component_labels_compute(&components, graph, is_strong, error));
    for (uint32_t i = 0; i < components.count; i++)
        TRY(component_sizes_add(sizes, components.sizes[i], error));
    return true;
}
