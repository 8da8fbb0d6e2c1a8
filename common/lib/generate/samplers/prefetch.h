/*
 * Group prefetching for a SampleBuffer that has just been refilled. Each function predicts the
 * accesses of all samples from the current graph, one level of indirection at a time, so that the
 * cache misses overlap. Nothing is modified, so a misprediction costs only time.
 */
#pragma once

#include "lib/generate/samplers/sample_buffer.h"
#include "lib/graph/dynamic_graph.h"

/* For attachment targets, and the neighbours that follow each with probability `triad`. */
void prefetch_targets(const SampleBuffer *buffer, const DynamicGraph *graph, double triad);

/* For the adjacency test of each consecutive pair of samples. */
void prefetch_pairs(const SampleBuffer *buffer, const DynamicGraph *graph);

/* For nodes that will each lose a uniform incident edge. Requires the incidence index. */
void prefetch_incident_removals(const SampleBuffer *buffer, const DynamicGraph *graph);

/* A trial of the half-edge at u of edge (u, v) is accepted with probability 1, 1/k_u, 1/k_u k_v. */
typedef enum : uint8_t { ACCEPT_ALL, ACCEPT_BY_DEGREE, ACCEPT_BY_DEGREE_PRODUCT } AcceptanceRule;

/* For the edges of the accepted trials and, if `is_rewiring`, their replacement endpoints. */
void prefetch_trials(const SampleBuffer *buffer, const DynamicGraph *graph, AcceptanceRule rule,
                     bool is_rewiring);
