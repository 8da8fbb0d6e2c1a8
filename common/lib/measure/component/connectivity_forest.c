#include "lib/measure/component/connectivity_forest.h"

#include "lib/events/event.h"

/* A bijective hash. A parent has a higher priority than its children. */
static uint32_t get_priority(uint32_t node)
{
    node = (node ^ node >> 16) * 0x7feb352d;
    node = (node ^ node >> 15) * 0x846ca68b;
    return node ^ node >> 16;
}

bool forest_add_node(ConnectivityForest *forest, Error *error)
{
    TRY(RESERVE(forest->nodes, forest->capacity, forest->node_count + 1, error));
    forest->nodes[forest->node_count] = (ForestNode){(uint32_t)forest->node_count, 0, 1};
    forest->node_count++;
    return component_sizes_add(&forest->sizes, 1, error);
}

/* Follows the pointers of at least `min_expiry`. Compression skips those that expire later. */
static uint32_t find_ancestor(ForestNode *nodes, uint32_t node, uint32_t min_expiry)
{
    for (ForestNode *child; (child = &nodes[node])->expiry >= min_expiry; node = child->parent) {
        for (ForestNode *parent; (parent = &nodes[child->parent])->expiry >= child->expiry;) {
            parent->size -= child->size;
            child->parent = parent->parent;
        }
    }
    return node;
}

/* Fills forest->path with `u`, `v` and their ancestors by priority, and finds both roots. */
[[nodiscard]] static bool merge_root_paths(ConnectivityForest *forest, uint32_t u, uint32_t v,
                                           size_t *length, uint32_t roots[2], Error *error)
{
    const ForestNode *nodes = forest->nodes;
    for (size_t root_count = 0; u != NO_NODE || v != NO_NODE;) {
        const uint32_t lower =
            v == NO_NODE || (u != NO_NODE && get_priority(u) < get_priority(v)) ? u : v;
        const uint32_t parent = nodes[lower].expiry ? nodes[lower].parent : NO_NODE;
        TRY(RESERVE(forest->path, forest->path_capacity, *length + 1, error));
        forest->path[(*length)++] = lower;
        if (parent == NO_NODE)
            roots[root_count++] = roots[1] = lower;
        u = u == lower ? parent : u;
        v = v == lower ? parent : v;
    }
    return true;
}

/* The new pointer replaces one that expires earlier, which is then inserted in the same way. */
static void insert_pointer(ForestNode *nodes, uint32_t u, uint32_t v, uint32_t expiry)
{
    while (expiry > 0) {
        while (nodes[u].expiry >= expiry)
            u = nodes[u].parent;
        while (nodes[v].expiry >= expiry)
            v = nodes[v].parent;
        if (u == v)
            return;
        const uint32_t lower = get_priority(u) < get_priority(v) ? u : v;
        const ForestNode replaced = nodes[lower];
        v = nodes[lower].parent = u ^ v ^ lower;
        nodes[lower].expiry = expiry;
        u = replaced.parent;
        expiry = replaced.expiry;
    }
}

bool forest_add_edge(ConnectivityForest *forest, Edge edge, uint32_t expiry, Error *error)
{
    ForestNode *nodes = forest->nodes;
    const uint32_t u = find_ancestor(nodes, edge.u, expiry);
    const uint32_t v = find_ancestor(nodes, edge.v, expiry);
    if (u == v)
        return true;
    find_ancestor(nodes, u, 1); /* compresses the rest of both paths */
    find_ancestor(nodes, v, 1);
    uint32_t roots[2] = {};
    size_t length = 0;
    TRY(merge_root_paths(forest, u, v, &length, roots, error));
    const uint32_t *path = forest->path;
    const uint32_t sizes[] = {nodes[roots[0]].size, nodes[roots[1]].size};
    if (sizes[0] == 0 || sizes[1] == 0)
        return fail_invalid_event(error);
    /* Only the nodes in `path` change parents, so their sizes are subtracted and added back. */
    for (size_t i = length; i-- > 0;)
        if (nodes[path[i]].expiry)
            nodes[nodes[path[i]].parent].size -= nodes[path[i]].size;
    insert_pointer(nodes, u, v, expiry);
    for (size_t i = 0; i < length; i++)
        if (nodes[path[i]].expiry)
            nodes[nodes[path[i]].parent].size += nodes[path[i]].size;
    if (roots[0] == roots[1])
        return true;
    component_sizes_remove(&forest->sizes, sizes[0]);
    component_sizes_remove(&forest->sizes, sizes[1]);
    return component_sizes_add(&forest->sizes, sizes[0] + sizes[1], error);
}

bool forest_delete_edge(ConnectivityForest *forest, Edge edge, uint32_t expiry, Error *error)
{
    ForestNode *nodes = forest->nodes;
    const uint32_t u = find_ancestor(nodes, edge.u, expiry + 1);
    const uint32_t v = find_ancestor(nodes, edge.v, expiry + 1);
    if (u == v)
        return true;
    const uint32_t detached = nodes[u].expiry == expiry ? u : v;
    const uint32_t size = nodes[detached].size;
    uint32_t root = detached;
    while (nodes[root].expiry)
        nodes[root = nodes[root].parent].size -= size;
    nodes[detached] = (ForestNode){detached, 0, size};
    component_sizes_remove(&forest->sizes, nodes[root].size + size);
    return component_sizes_add(&forest->sizes, nodes[root].size, error) &&
           component_sizes_add(&forest->sizes, size, error);
}

bool forest_remove_node(ConnectivityForest *forest, uint32_t node, Error *error)
{
    if (forest->nodes[node].expiry > 0 || forest->nodes[node].size != 1)
        return fail_invalid_event(error);
    forest->nodes[node].size = 0;
    component_sizes_remove(&forest->sizes, 1);
    return true;
}

void forest_free(ConnectivityForest *forest)
{
    free(forest->nodes);
    free(forest->path);
    component_sizes_free(&forest->sizes);
}
