/*
 * Upgrades an output directory of release 2.0.0, which has stamp files instead of a manifest. An
 * unreadable stamp does not match. Each imported file is read once, for its checksum.
 */
#pragma once

#include "app/pipeline/plan.h"

/* Imports the outputs that match their stamps and, if any do, the records and the report. */
[[nodiscard]] bool stamps_import(const Plan *plan, Error *error);
