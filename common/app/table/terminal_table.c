#include "app/table/terminal_table.h"

#include "app/table/text_width.h"

#include <sys/ioctl.h>

static constexpr size_t COLUMN_GAP = 2;
static constexpr size_t MIN_TEXT_WIDTH = 12;
static constexpr size_t PREFERRED_TEXT_WIDTH = 48;

typedef struct {
    Display *display;
    size_t width, height;
    Buffer *out;
    size_t pending_spaces; /* written only if another cell follows on the line */
} Page;

/* A cell wider than `width` loses its middle, because labels tend to differ at their ends. */
static void append_cell(Page *page, StringView cell, size_t width, bool is_left_aligned)
{
    size_t cell_width = view_get_width(cell);
    const bool is_elided = cell_width > width;
    const StringView head = is_elided ? get_prefix_of_width(cell, width / 2) : cell;
    StringView tail = {};
    if (is_elided) {
        tail = get_suffix_of_width(cell, width - view_get_width(head) - 1);
        cell_width = view_get_width(head) + 1 + view_get_width(tail);
    }
    const size_t padding = width - MIN(cell_width, width);
    buffer_printf(page->out, "%*s", (int)(page->pending_spaces + (is_left_aligned ? 0 : padding)),
                  "");
    page->pending_spaces = COLUMN_GAP + (is_left_aligned ? padding : 0);
    buffer_append_view(page->out, head);
    if (is_elided)
        buffer_append_string(page->out, "…");
    buffer_append_view(page->out, tail);
}

static void end_line(Page *page)
{
    buffer_append_char(page->out, '\n');
    page->pending_spaces = 0;
}

static void append_labels(Page *page)
{
    size_t line_width = 0;
    for (StringView rest = buffer_get_view(&page->display->labels); rest.size > 0;) {
        const StringView label = view_take_token(&rest, '\n');
        const size_t width = MIN(view_get_width(label), page->width);
        if (line_width > 0 && line_width + width > page->width) {
            end_line(page);
            line_width = 0;
        }
        append_cell(page, label, width, true);
        line_width += width + COLUMN_GAP;
    }
    for (size_t i = 0; line_width > 0 && i < 2; i++)
        end_line(page);
}

static size_t get_max_cell_width(const Display *display, size_t row)
{
    size_t width = 0;
    for (size_t column = 0; column < display->column_count; column++)
        width = MAX(width, view_get_width(display_get_cell(display, row, column)));
    return width;
}

static bool fits_transposed(const Page *page)
{
    size_t width = 0;
    for (size_t row = 0; row <= page->display->row_count; row++) {
        width += get_max_cell_width(page->display, row) + COLUMN_GAP;
        if (width > page->width + COLUMN_GAP)
            return false;
    }
    return true;
}

static void append_transposed(Page *page)
{
    const Display *display = page->display;
    for (size_t column = 0; column < display->column_count; column++) {
        for (size_t row = 0; row <= display->row_count; row++)
            append_cell(page, display_get_cell(display, row, column),
                        get_max_cell_width(display, row), row == 0);
        end_line(page);
    }
}

/* Narrows the widest text columns by up to `excess` in total, but none below `min_width`. */
static void narrow_text_columns(Display *display, size_t excess, bool only_keys, size_t min_width)
{
    for (; excess > 0; excess--) {
        DisplayColumn *widest = nullptr;
        FOR_EACH (DisplayColumn, column, display->columns, display->column_count)
            if (column->is_text && (column->is_key || !only_keys) &&
                column->width > (widest ? widest->width : min_width))
                widest = column;
        if (!widest)
            return;
        widest->width--;
    }
}

static size_t sum_widths(const Display *display, bool only_keys)
{
    size_t width = 0;
    FOR_EACH (const DisplayColumn, column, display->columns, display->column_count)
        if (column->is_key || !only_keys)
            width += column->width + COLUMN_GAP;
    return width;
}

/* Appends the keys and the columns [first, end). A header that scrolls away is repeated below. */
static void append_block(Page *page, size_t first, size_t end)
{
    const Display *display = page->display;
    const bool repeats_header = display->row_count + 4 > page->height;
    for (size_t line = 0; line <= display->row_count + repeats_header; line++) {
        const size_t row = line <= display->row_count ? line : 0;
        for (size_t i = 0; i < display->column_count; i++) {
            const DisplayColumn *column = &display->columns[i];
            if (column->is_key || (i >= first && i < end))
                append_cell(page, display_get_cell(display, row, i), column->width,
                            column->is_text);
        }
        end_line(page);
    }
}

static void append_blocks(Page *page)
{
    Display *display = page->display;
    const size_t limit = page->width + COLUMN_GAP;
    const size_t total = sum_widths(display, false);
    if (total > limit && total - limit < page->width / 5)
        narrow_text_columns(display, total - limit, false, PREFERRED_TEXT_WIDTH);
    const size_t key_limit = 2 * limit / 3;
    if (sum_widths(display, false) > limit && sum_widths(display, true) > key_limit)
        narrow_text_columns(display, sum_widths(display, true) - key_limit, true, MIN_TEXT_WIDTH);
    const size_t key_width = sum_widths(display, true);
    size_t end = 0;
    do {
        const size_t first = end;
        for (size_t width = key_width; end < display->column_count; end++) {
            DisplayColumn *column = &display->columns[end];
            if (column->is_key)
                continue;
            if (column->is_text && key_width + column->width + COLUMN_GAP > limit)
                column->width = MAX(limit - MIN(limit, key_width + COLUMN_GAP), MIN_TEXT_WIDTH);
            if (width > key_width && width + column->width + COLUMN_GAP > limit)
                break;
            width += column->width + COLUMN_GAP;
        }
        if (first > 0)
            end_line(page);
        append_block(page, first, end);
    } while (end < display->column_count);
}

bool terminal_table_write(const Table *table, DetailLevel detail, Output *output, Error *error)
{
    CLEANUP(display_free) Display display = {};
    TRY(display_build(&display, table, detail, error));
    struct winsize window = {};
    ioctl(output->fd, TIOCGWINSZ, &window);
    Page page = {.display = &display,
                 .width = window.ws_col >= 20 ? window.ws_col : 100,
                 .height = window.ws_row ? window.ws_row : SIZE_MAX,
                 .out = &output->pending};
    append_labels(&page);
    if (sum_widths(&display, false) > page.width + COLUMN_GAP && fits_transposed(&page))
        append_transposed(&page);
    else
        append_blocks(&page);
    return buffer_check(page.out, error);
}
