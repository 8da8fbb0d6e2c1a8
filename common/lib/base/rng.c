#include "lib/base/rng.h"

#include <unistd.h>

size_t rng_draw_weighted(Rng *rng, const double *weights, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    const double threshold = rng_draw_unit(rng) * total;
    double cumulative = 0;
    size_t last_positive = 0;
    for (size_t i = 0; i < count; i++) {
        cumulative += weights[i];
        if (threshold < cumulative)
            return i;
        if (weights[i] > 0)
            last_positive = i;
    }
    return last_positive;
}

bool rng_generate_seed(int64_t *seed, Error *error)
{
    if (getentropy(seed, sizeof *seed) != 0)
        return fail(error, "cannot generate a random seed: %s; specify one with --seed",
                    strerror(errno));
    *seed &= SEED_MAX;
    return true;
}
