/*
 * Removes the formula guard of base/quote.h from the text cells of one file, in linear time.
 * Fails only if memory runs out.
 */
#pragma once

#include "lib/graph/name_index.h"

/*
 * Removes the guard from each of the distinct `cells`, which keep their indices. The first
 * `prefix_size` bytes of a cell are not part of its text. If a cell is an unguarded formula, or two
 * cells would become equal, then no guarding writer produced the file and all cells stay unchanged.
 */
[[nodiscard]] bool guard_remove(NameIndex *cells, size_t prefix_size, Error *error);
