/*
 * Stationary solutions of the master equations in sfmodel(7), by damped iteration. The functions
 * fail if memory runs out.
 */
#pragma once

#include "lib/analysis/theory/mean_field.h"

/* Like get_paper_field, but for the actual effect of the deletion rule on the growth of a hub. */
[[nodiscard]] bool compute_effective_field(const ShiZhuLiu *model, MeanField *field, Error *error);

/*
 * Sets *pk to P(k) for k from 0 to at least `max_degree`, which the caller frees, or to nullptr if
 * the iteration does not converge. A solution exists only if the effective beta is below 1.
 */
[[nodiscard]] bool solve_degree_distribution(const ShiZhuLiu *model, size_t max_degree, double **pk,
                                             Error *error);
