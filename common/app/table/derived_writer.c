#include "app/table/derived_writer.h"

void derived_writer_add_column(DerivedWriter *writer, StringView stem, const char *suffix)
{
    buffer_append_view(&writer->extra_names, stem);
    buffer_append(&writer->extra_names, suffix, strlen(suffix) + 1);
}

bool derived_writer_open(DerivedWriter *writer, const char *path, bool json, TableKind kind,
                         Error *error)
{
    CLEANUP(buffer_free) Buffer results = {};
    append_column_names(&results, TABLE_SCHEMAS[kind].columns);
    buffer_append_view(&results, buffer_get_view(&writer->extra_names));
    TRY(buffer_check(&writer->extra_names, error));
    TRY(buffer_check(&results, error));
    CLEANUP(buffer_free) Buffer names = {};
    FOR_EACH (const uint16_t, column, writer->labels.indices, writer->labels.count) {
        const StringView label = writer->source->columns[*column].name;
        for (StringView rest = buffer_get_view(&results); rest.size > 0;)
            if (view_equals(label, view_take_token(&rest, '\0')))
                buffer_append_string(&names, SETTING_PREFIX);
        buffer_append_view(&names, label);
        buffer_append_char(&names, '\0');
    }
    buffer_append_view(&names, buffer_get_view(&results));
    TRY(table_writer_open_columns(&writer->table, path, json, &names, error));
    row_writer_init(&writer->rows, &writer->table, writer->table.output, nullptr);
    return true;
}

void derived_writer_begin_row(DerivedWriter *writer, size_t source_row)
{
    row_begin(&writer->rows);
    FOR_EACH (const uint16_t, column, writer->labels.indices, writer->labels.count) {
        const StringView cell = table_get_text(writer->source, source_row, *column);
        const Role role = writer->source->columns[*column].role;
        if (role & (ROLE_NETWORK | ROLE_NODE))
            row_add_text(&writer->rows, cell);
        else if (!(role & (ROLE_TAG | ROLE_KEY)) && view_equals_string(cell, "nan"))
            row_add_real(&writer->rows, NAN);
        else
            row_add_cell(&writer->rows, cell);
    }
}

void derived_writer_close(DerivedWriter *writer)
{
    row_writer_free(&writer->rows);
    table_writer_close(&writer->table);
    buffer_free(&writer->extra_names);
}
