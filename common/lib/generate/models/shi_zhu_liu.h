/* The parameters of the Shi-Zhu-Liu model, which sfmodel(7) defines, and its two generators. */
#pragma once

#include "lib/generate/model.h"

typedef enum : int32_t {
    DELETION_PAPER,
    DELETION_INVERSE,
    DELETION_RANDOM,
    DELETION_RULE_COUNT
} DeletionRule;
extern const char *const DELETION_RULE_NAMES[];

typedef struct {
    Parameters common;
    double m, c, internal, rewire; /* means per step; common.m is m rounded up */
    double p;                      /* the weight of a node is (1 - p) k + p + attractiveness */
    int32_t deletion;              /* a DeletionRule */
    double gamma;                  /* if given, it sets p, c and the deletion rule */
    double triad, attractiveness;
} ShiZhuLiu;

/* Returns the constant term of the weight, or -1 if every weight is zero, so that all clip. */
static inline double shi_zhu_liu_get_node_weight(const ShiZhuLiu *model)
{
    const double constant = model->p + model->attractiveness;
    return model->p == 1 && constant == 0 ? -1 : constant;
}

/* True if the model only attaches new nodes, by a weight that is never clipped. */
static inline bool shi_zhu_liu_is_pure_growth(const ShiZhuLiu *model)
{
    return model->c == 0 && model->internal == 0 && model->rewire == 0 && model->triad == 0 &&
           shi_zhu_liu_get_node_weight(model) >= 0;
}

static inline double shi_zhu_liu_estimate_edges(const ShiZhuLiu *model)
{
    return model_estimate_peak_edges(&model->common, model->m + model->internal, model->c);
}

/* The specialized generator, which requires shi_zhu_liu_is_pure_growth. */
[[nodiscard]] bool growth_run(Run *run, Error *error);
double growth_estimate_bytes(const ShiZhuLiu *model);

/* The general generator. `force_incidence` builds the incidence index before it is profitable. */
[[nodiscard]] bool evolution_run(Run *run, bool force_incidence, Error *error);
double evolution_estimate_bytes(const ShiZhuLiu *model);
