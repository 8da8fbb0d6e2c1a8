/*
 * sfstat --regress: fits a line to each run, and averages the coefficients over runs, in linear
 * time. Fails if an axis is not numeric, or x is constant in a group.
 */
#pragma once

#include "app/report/stats/design.h"

typedef enum : int32_t { FORM_LINEAR, FORM_SEMILOG, FORM_LOGLOG, LINE_FORM_COUNT } LineForm;
static const char *const REGRESSION_FORMS[] = {
    [FORM_LINEAR] = "linear", [FORM_SEMILOG] = "semilog", [FORM_LOGLOG] = "loglog", nullptr};

typedef struct {
    const char *x, *y; /* nullptr selects the default axis of the table */
    int32_t form;      /* a LineForm, or negative for all */
} Regression;

[[nodiscard]] bool regress_write(const Table *table, const Regression *regression,
                                 const StatOptions *options, Error *error);
