/*
 * Lays out a Table in aligned columns, transposed or split into blocks so that no line wraps. The
 * whole formatted table is held in memory.
 */
#pragma once

#include "app/table/display.h"
#include "lib/io/output.h"

/* Appends `table` to `output`, fitted to its window size. Fails only if memory runs out. */
[[nodiscard]] bool terminal_table_write(const Table *table, DetailLevel detail, Output *output,
                                        Error *error);
