/*
 * Streams a table that summarizes a source Table, and copies its label cells from that source. Its
 * errors and cost are those of TableWriter.
 */
#pragma once

#include "app/table/groups.h"
#include "app/table/table_writer.h"

/* Set the first three fields before opening. Close it even if opening has failed. */
typedef struct {
    const Table *source; /* borrowed; may be nullptr if there are no `labels` */
    ColumnSet labels;
    Buffer extra_names; /* of the columns after the schema's, each followed by a NUL */
    TableWriter table;
    RowWriter rows;
} DerivedWriter;

/* The header has the labels, the columns of `kind`, and the extra names. */
[[nodiscard]] bool derived_writer_open(DerivedWriter *writer, const char *path, bool json,
                                       TableKind kind, Error *error);

/* Adds the extra column whose name is `stem` followed by `suffix`. Call it before opening. */
void derived_writer_add_column(DerivedWriter *writer, StringView stem, const char *suffix);

/* Begins a row with the label cells of `source_row`. */
void derived_writer_begin_row(DerivedWriter *writer, size_t source_row);
void derived_writer_close(DerivedWriter *writer);
