/*
 * Turns one study into targets and shards, in three steps: cases.c expands the cases, outputs.c
 * parses the outputs, and shards.c splits each output into one part per case and block of runs. The
 * Plan owns every array and string. An error cites the file, line and column. Validation starts one
 * process for each stage and each case.
 */
#pragma once

#include "app/pipeline/stages.h"

/* One element of the Cartesian product of the named cases and the sweep. */
typedef struct {
    const char *name;       /* nullptr if the study has no named cases */
    const char *label;      /* "KEY=VALUE,..." for everything that varies, or "" */
    Command source;         /* sfgen, or a tool that reads the case's file */
    Command shuffle;        /* reads the output of `source`; unused if its program is nullptr */
    const YamlNode *config; /* names the output that holds the model, or is nullptr */
    const YamlNode *location;
    StringList tags; /* "COLUMN=VALUE" for the case's tables */
    const char *seed;
    int64_t run_count, first_run; /* `run_count` is 0 if the source is a file */
} Case;

typedef struct {
    Target *target;
    Chain head; /* the stages that run in each shard; `target` has the remaining stages */
    const YamlNode *name;
    const YamlNode *const *cases; /* the cases to read; all of them if `case_count` is 0 */
    size_t case_count;
} OutputSpec;

typedef struct {
    Plan *plan;
    Study *study;
    Case *cases;
    OutputSpec *outputs;
    size_t case_count, output_count;
    int64_t max_block_count; /* for each case */
} Planner;

/* Runs all three steps. `study` must have a `seed`. */
[[nodiscard]] bool study_add_targets(Study *study, int64_t max_block_count, Error *error);

/* Fills `planner->cases`. Without a sweep or named cases, the only case has the study's seed. */
[[nodiscard]] bool planner_expand_cases(Planner *planner, Error *error);

/* Adds the shards, and sets the parts, the dependency hash and the level of each target. */
[[nodiscard]] bool planner_add_shards(const Planner *planner, Error *error);

/* Fails unless `node` is a file name that cannot refer outside the output directory. */
[[nodiscard]] bool check_plain_name(const YamlNode *node, Error *error);

/* Returns whether `spec` starts with sftheory, which reads a case's options, not its events. */
static inline bool is_theory_output(const OutputSpec *spec)
{
    return spec->head.stage_count == 1 && command_has_tool(spec->head.stages, "sftheory");
}
