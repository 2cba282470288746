#include "generate/graph.h"

typedef ARRAY_OF(uint32_t) node_stack_t;

graph_t graph_new(size_t count)
{
    return (graph_t){alloc_zeroed(count, sizeof(graph_node_t)), .count = count};
}

void graph_free(graph_t *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        free(graph->nodes[i].targets.items);
    }
    free(graph->nodes);
    free(graph->finished.items);
}

static void enter(graph_t *graph, uint32_t number, node_stack_t *path, node_stack_t *open)
{
    graph_node_t *node = &graph->nodes[number];
    node->is_reached = node->is_open = true;
    node->order = node->lowest = graph->reached_count++;
    ARRAY_PUSH(path, number);
    ARRAY_PUSH(open, number);
}

/* Learns from a target that has been entered. An edge to an open node is part of a cycle. */
static void follow(graph_node_t *node, graph_node_t *target)
{
    if (target->is_open) {
        node->lowest = target->lowest < node->lowest ? target->lowest : node->lowest;
        node->is_in_cycle = node->reaches_cycle = true;
    }
    node->reaches_cycle |= target->reaches_cycle;
}

void graph_explore(graph_t *graph, uint32_t root)
{
    node_stack_t path = {0};
    node_stack_t open = {0};
    if (!graph->nodes[root].is_reached) {
        enter(graph, root, &path, &open);
    }
    while (path.count) {
        graph_node_t *node = &graph->nodes[path.items[path.count - 1]];
        if (node->next_target == node->targets.count) {
            while (node->lowest == node->order && node->is_open) {
                graph->nodes[open.items[--open.count]].is_open = false;
            }
            ARRAY_PUSH(&graph->finished, path.items[--path.count]);
            continue;
        }
        uint32_t target = node->targets.items[node->next_target];
        if (graph->nodes[target].is_reached) {
            follow(node, &graph->nodes[target]);
            node->next_target++;
        } else {
            enter(graph, target, &path, &open);
        }
    }
    free(path.items);
    free(open.items);
}
