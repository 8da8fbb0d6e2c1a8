/*
 * The options that are generated from the parameter tables of the registered models: one per
 * distinct parameter name, with the union of the models' ranges. They have no target. Their values
 * go into a RunHeader as text, and parameters_read applies the range of the selected model.
 */
#pragma once

#include "app/cli/option.h"
#include "lib/generate/registry.h"

/* Appends --model and the parameters of all models. */
[[nodiscard]] bool model_options_add_all(OptionTable *table, Error *error);

/* Appends the parameters of the default model that sftheory supports. */
[[nodiscard]] bool model_options_add_theory(OptionTable *table, Error *error);

bool is_model_parameter(const Option *option);

/* Returns the selected model and adds its arguments to `given`. Fails on an inapplicable option. */
[[nodiscard]] const Model *model_options_read(const OptionTable *table, RunHeader *given,
                                              Error *error);

/* Appends the name, summary and options of each model. */
void models_append_list(Buffer *out);
