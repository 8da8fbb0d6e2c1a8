/*
 * Dependency hashes, which decide whether a file is up to date. A hash covers the release, the
 * commands, and the content of every file that they read. Each external file is read once, and the
 * Plan keeps its checksum.
 */
#pragma once

#include "app/pipeline/plan.h"

/* Adds the stages of `chain` to `hash`, and raises `level` above that of each target they read. */
[[nodiscard]] bool dependencies_hash_chain(Plan *plan, const Chain *chain, uint64_t *hash,
                                           uint32_t *level, Error *error);

/* Fails if the content of an external file has changed since it was hashed. Thread-safe. */
[[nodiscard]] bool dependencies_check_unchanged(const Plan *plan, Error *error);
