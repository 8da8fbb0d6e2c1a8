#include "lib/measure/component/labels.h"

#include "lib/measure/component/union_find.h"

static constexpr size_t PREFETCH_DISTANCE = 32;

/* Returns the component count. */
static uint32_t label_weak_components(const Graph *graph, uint32_t *labels)
{
    uint32_t *parents = labels;
    for (uint32_t u = 0; u < graph->node_count; u++) {
        uint32_t root = parents[u] = u;
        for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++) {
            prefetch(&parents[graph->neighbours[e + PREFETCH_DISTANCE]]);
            if (parents[graph->neighbours[e]] != root)
                root = merge_sets(parents, root, graph->neighbours[e]);
        }
    }
    uint32_t count = 0;
    for (uint32_t u = 0; u < graph->node_count; u++) /* a parent is labelled before its children */
        labels[u] = parents[u] == u ? count++ : labels[parents[u]];
    return count;
}

/* The depth-first search keeps its call stack in an array, because paths may be long. */
typedef struct {
    uint32_t node, stack_index, next_edge;
} CallFrame;

bool label_strong_components(const Adjacency *out, uint32_t *labels, uint32_t *component_count,
                             Error *error)
{
    /* The lowest stack index (from 1) reached by a node; 0 if unvisited, UINT32_MAX if labelled. */
    AUTO_FREE uint32_t *lowlink = nullptr;
    AUTO_FREE uint32_t *stack = nullptr;
    AUTO_FREE CallFrame *frames = nullptr;
    TRY(ALLOCATE_ZEROED(lowlink, out->node_count, error) &&
        ALLOCATE(stack, out->node_count, error) && ALLOCATE(frames, out->node_count, error));
    uint32_t stack_size = 0;
    size_t depth = 0;
    *component_count = 0;
    for (uint32_t root = 0; root < out->node_count || depth > 0;) {
        CallFrame *frame = depth > 0 ? &frames[depth - 1] : nullptr;
        if (frame && frame->next_edge == adjacency_get_degree(out, frame->node)) {
            if (lowlink[frame->node] == frame->stack_index) {
                while (stack_size >= frame->stack_index) {
                    lowlink[stack[--stack_size]] = UINT32_MAX;
                    labels[stack[stack_size]] = *component_count;
                }
                ++*component_count;
            }
            depth--;
            continue;
        }
        const uint32_t next =
            frame ? out->neighbours[out->offsets[frame->node] + frame->next_edge] : root++;
        if (lowlink[next] == 0) { /* the same edge is examined again when the call returns */
            stack[stack_size] = next;
            lowlink[next] = ++stack_size;
            frames[depth++] = (CallFrame){next, stack_size, 0};
        } else if (frame) {
            lowlink[frame->node] = MIN(lowlink[frame->node], lowlink[next]);
            frame->next_edge++;
        }
    }
    return true;
}

bool find_largest_strong_size(const Adjacency *out, uint32_t *size, Error *error)
{
    CLEANUP(component_labels_free) ComponentLabels components = {};
    TRY(ALLOCATE(components.labels, out->node_count, error) &&
        label_strong_components(out, components.labels, &components.count, error) &&
        ALLOCATE_ZEROED(components.sizes, components.count, error));
    *size = 0;
    for (uint32_t u = 0; u < out->node_count; u++)
        if (++components.sizes[components.labels[u]] > *size)
            ++*size;
    return true;
}

bool component_labels_compute(ComponentLabels *components, const Graph *graph, bool is_strong,
                              Error *error)
{
    *components = (ComponentLabels){};
    TRY(ALLOCATE(components->labels, (size_t)graph->node_count + 1, error));
    if (is_strong && graph->is_directed) {
        AUTO_FREE uint32_t *degrees = graph_compute_degrees(graph, DEGREE_OUT, error);
        CLEANUP(adjacency_free) Adjacency out = {};
        TRY(degrees && adjacency_build(&out, graph, degrees, nullptr, DEGREE_OUT, error));
        TRY(label_strong_components(&out, components->labels, &components->count, error));
    } else {
        components->count = label_weak_components(graph, components->labels);
    }
    TRY(ALLOCATE_ZEROED(components->sizes, components->count, error));
    for (uint32_t u = 0; u < graph->node_count; u++)
        components->sizes[components->labels[u]]++;
    return true;
}

bool component_labels_sort(ComponentLabels *components, const uint32_t *order, uint32_t node_count,
                           Error *error)
{
    const uint32_t count = components->count;
    AUTO_FREE uint32_t *ordinals = nullptr; /* by label: from 1, by first appearance in `order` */
    AUTO_FREE uint32_t *sizes = nullptr;    /* by ordinal - 1 */
    TRY(ALLOCATE_ZEROED(ordinals, count, error) && ALLOCATE_ZEROED(sizes, count, error));
    for (uint32_t i = 0, seen_count = 0; i < node_count; i++) {
        const uint32_t label = components->labels[order ? order[i] : i];
        if (ordinals[label] == 0) {
            sizes[seen_count] = components->sizes[label];
            ordinals[label] = ++seen_count;
        }
    }
    AUTO_FREE uint32_t *by_size = sort_nodes_by_degree(sizes, count, error);
    AUTO_FREE uint32_t *ranks =
        by_size ? invert_permutation(by_size, count, count, error) : nullptr;
    TRY(ranks);
    for (uint32_t u = 0; u < node_count; u++)
        components->labels[u] = ranks[ordinals[components->labels[u]] - 1];
    for (uint32_t i = 0; i < count; i++)
        components->sizes[i] = sizes[by_size[i]];
    return true;
}

void component_labels_free(ComponentLabels *components)
{
    free(components->labels);
    free(components->sizes);
}
