#include "input/feature_columns.h"

#include "base/text.h"
#include "input/headings.h"

/* With the empty name, which is what pandas gives its row numbers. */
static const char index_names[] = "  unnamed0 index ";

rating_kind feature_parse(cofi_text cell, bool commas_are_points, float *value)
{
    rating_kind kind = rating_parse(cell, commas_are_points, value);
    if (kind != RATING_NOT_A_NUMBER)
        return kind;
    bool truth = text_is_word(cell, "true") || text_is_word(cell, "yes");
    *value = truth;
    return truth || text_is_word(cell, "false") || text_is_word(cell, "no") ? RATING_GIVEN : kind;
}

static bool is_feature(cofi_text cell)
{
    return feature_parse(cell, true, &(float){0}) == RATING_GIVEN;
}

static bool is_text(cofi_text cell)
{
    return feature_parse(cell, true, &(float){0}) == RATING_NOT_A_NUMBER;
}

static size_t count_cells(const cells *row, bool (*test)(cofi_text))
{
    size_t count = 0;
    for (size_t column = 1; column < row->count; column++)
        count += test(cell_at(row, column));
    return count;
}

/* The one that gives the most numbers: rows with decimal commas split evenly at those too. */
static separator choose_separator(sample *sample, cofi_text text)
{
    separator best = sample_choose_separator(sample, text, 0);
    size_t most = 0;
    for (const char *candidate = ":\t;,| "; *candidate; candidate++) {
        size_t numbers = 0;
        sample_split(sample, text, *candidate);
        for (size_t i = 0; i < sample->count; i++)
            numbers += count_cells(&sample->row[i], is_feature);
        if (numbers > most) {
            best = *candidate;
            most = numbers;
        }
    }
    return best;
}

/* Fewer names than for ratings, since "title" or "game" may as well head a label or a feature. */
static bool names_side(cofi_text name, side side)
{
    return name_is_sure(name, side) ||
           name_is_among(name, side == USERS ? " user customer " : " item movie product ");
}

static bool names_ids(cofi_text name)
{
    return name_is(name, "id") || names_side(name, USERS) || names_side(name, ITEMS);
}

/* pandas calls the columns of an array 0, 1 and so on, so only the corner tells such a header. */
static bool is_header(const cells *row)
{
    return row->cell[0].size == 0 || names_ids(row->cell[0]) ||
           (count_cells(row, is_feature) == 0 && is_text(cell_at(row, row->count - 1)));
}

static bool is_surely_header(const void *context, const sample *sample)
{
    (void)context;
    return sample->separator != ' ' && names_ids(sample->row[0].cell[0]);
}

/* A title has one cell, or stands above a header. This leaves a sample of what follows. */
static void skip_title(row_file *file)
{
    sample *sample = file->sample;
    row_file_skip_title(file, is_surely_header, NULL);
    if (!file->source.separator)
        file->source.separator = choose_separator(sample, file->text);
    for (;; row_file_skip_row(file)) {
        sample_split(sample, file->text, file->source.separator);
        if (sample->count < 2 ||
            !(starts_comment(file->text.bytes) || cells_are_blank(&sample->row[0], 1)))
            return;
    }
}

static bool is_filled(cofi_text cell)
{
    return cell.size > 0;
}

static size_t width_without_padding(const sample *sample)
{
    size_t width = sample->row[0].count;
    while (width > 1 && width <= SAMPLE_COLUMNS && !sample_mostly(sample, 0, width - 1, is_filled))
        width--;
    return width;
}

static size_t find_ids(const cells *header)
{
    cofi_text corner = cell_at(header, 0);
    if (name_is_among(corner, index_names))
        return names_ids(cell_at(header, 1));
    for (size_t i = 1; !names_ids(corner) && i < smaller(header->count, header->capacity); i++)
        if (name_is_sure(header->cell[i], USERS) || name_is_sure(header->cell[i], ITEMS))
            return i;
    return 0;
}

/* `header` has no cells if there is none. */
static void find_columns(feature_columns *columns, const sample *sample, const cells *header)
{
    size_t first_row = header->count > 0, width = width_without_padding(sample);
    /* R leaves the column of ids without a heading. */
    bool unheaded = first_row && !names_ids(header->cell[0]) &&
                    sample->row[1].count == header->count + 1 && width == header->count &&
                    sample_mostly(sample, 1, header->count, is_feature);
    columns->width = width + unheaded;
    columns->id = unheaded ? 0 : find_ids(header);
    if (names_side(cell_at(header, columns->id), other_side(columns->side)))
        columns->side = other_side(columns->side);

    bool after_feature = false;
    for (size_t i = 0; i < smaller(columns->width, SAMPLE_COLUMNS); i++) {
        cofi_text name = cell_at(header, i - unheaded);
        bool holds_text = sample_mostly(sample, first_row, i, is_text);
        if (after_feature)
            columns->skipped[i] = i == columns->id || (first_row && holds_text);
        else if (i == columns->id || holds_text || name_is_among(name, " bias name title ") ||
                 (i < columns->id && name_is_among(name, index_names)))
            memset(columns->skipped, true, i + 1); /* with any empty columns before it */
        else
            after_feature = sample_mostly(sample, first_row, i, is_feature);
    }
}

bool feature_columns_find(feature_columns *columns, row_file *file, cofi_error *error)
{
    const sample *sample = file->sample;
    if (file->text.size == 0)
        return refuse_empty_file(&file->source, error);
    skip_title(file);
    bool has_header = is_header(&sample->row[0]);
    if (has_header && sample->count == 1)
        return fail(error, COFI_BAD_INPUT, "%s has no row with an id and then numbers",
                    file->source.name);
    find_columns(columns, sample, has_header ? &sample->row[0] : &(cells){0});
    if (has_header)
        row_file_skip_row(file);
    return true;
}
