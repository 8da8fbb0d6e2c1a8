#include "lib/analysis/fit/histogram.h"

bool histogram_add(Histogram *histogram, double value, double count, Error *error)
{
    if (value == 0 || count == 0) {
        histogram->zero_count += count;
        return true;
    }
    uint32_t *cache_entry = &histogram->cache[(uint64_t)value % BIN_CACHE_SIZE];
    Bin *cached =
        histogram->bin_count > 0 ? &histogram->bins[*cache_entry % histogram->bin_count] : nullptr;
    if (cached && cached->value == value) {
        cached->count += count;
        return true;
    }
    /* Merging before the array grows bounds its size by the number of distinct values. */
    if (histogram->bin_count == histogram->capacity && histogram->bin_count >= 4096) {
        histogram_finish(histogram);
        TRY(RESERVE(histogram->bins, histogram->capacity, 2 * histogram->bin_count, error));
    }
    TRY(RESERVE(histogram->bins, histogram->capacity, histogram->bin_count + 1, error));
    *cache_entry = (uint32_t)histogram->bin_count;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): RESERVE has allocated the bins
    histogram->bins[histogram->bin_count++] = (Bin){.value = value, .count = count};
    return true;
}

static int compare_bins(const void *a, const void *b)
{
    return (((const Bin *)a)->value > ((const Bin *)b)->value) -
           (((const Bin *)a)->value < ((const Bin *)b)->value);
}

void histogram_finish(Histogram *histogram)
{
    if (histogram->bin_count == 0)
        return;
    Bin *bins = histogram->bins;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): there is at least one bin
    qsort(bins, histogram->bin_count, sizeof *bins, compare_bins);
    size_t last = 0;
    for (size_t i = 1; i < histogram->bin_count; i++) {
        if (bins[i].value == bins[last].value)
            bins[last].count += bins[i].count;
        else
            bins[++last] = bins[i];
    }
    histogram->bin_count = last + 1;
    double at_least = 0;
    double log_sum = 0;
    for (size_t i = histogram->bin_count; i-- > 0;) {
        bins[i].log_value = log(bins[i].value);
        bins[i].at_least = at_least += bins[i].count;
        bins[i].log_sum = log_sum += bins[i].count * bins[i].log_value;
    }
}

size_t histogram_find(const Histogram *histogram, double value)
{
    size_t low = 0;
    for (size_t high = histogram->bin_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (histogram->bins[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void histogram_free(Histogram *histogram)
{
    free(histogram->bins);
    *histogram = (Histogram){};
}
