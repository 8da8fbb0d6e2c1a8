#include "lib/generate/registry.h"

#define ADDRESS_OF(model) &(model),
const Model *const MODELS[] = {MODEL_LIST(ADDRESS_OF)};
const size_t MODEL_COUNT = COUNT_OF(MODELS);

const Model *model_find(const char *name)
{
    for (size_t i = 0; i < MODEL_COUNT; i++)
        if (strcmp(MODELS[i]->name, name) == 0)
            return MODELS[i];
    return nullptr;
}

bool is_covered_by_theory(const char *name, StringView value)
{
    if (strcmp(name, "model") == 0)
        return view_equals_string(value, SHI_ZHU_LIU.name);
    const Parameter *parameter = parameter_find(&SHI_ZHU_LIU, name);
    return !parameter || parameter_is_default(parameter, value) ||
           (parameter->theory &&
            (*parameter->theory == '*' || view_is_one_of(value, parameter->theory)));
}
