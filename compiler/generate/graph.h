/* A directed graph, for finding what a program can reach and where it can recurse. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"

typedef struct {
    ARRAY_OF(uint32_t) targets;
    bool is_reached;
    bool is_in_cycle;
    bool reaches_cycle;
    /* For Tarjan's algorithm. */
    bool is_open;
    uint32_t order;
    uint32_t lowest;
    uint32_t next_target;
} graph_node_t;

typedef struct {
    graph_node_t *nodes;
    size_t count;
    uint32_t reached_count;
    ARRAY_OF(uint32_t) finished; /* each node after its targets, except around a cycle */
} graph_t;

graph_t graph_new(size_t count);
void graph_free(graph_t *graph);
/* Fills in the facts of every node that can be reached from this one. */
void graph_explore(graph_t *graph, uint32_t root);
