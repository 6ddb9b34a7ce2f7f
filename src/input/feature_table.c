#include "input/feature_table.h"

#include "base/arithmetic.h"
#include "input/formats/columns.h"
#include "input/parser.h"

#include <cofi/settings.h>

#include <inttypes.h>
#include <strings.h>

enum { MOST_CELLS = SAMPLE_COLUMNS + COFI_MAX_RANK, QUOTED_BYTES = 40 };

static const char *const id_names[SIDES] = {
    [USERS] = " user userid uid customer customerid ",
    [ITEMS] = " item itemid iid movie movieid product productid isbn asin ",
};

struct feature_table {
    lines source;
    buffer piece;
    uint64_t line;
    side side;
    size_t id, first_feature, width; /* the features are all the columns from the first on */
    cofi_text cells[MOST_CELLS + 1];
    float values[COFI_MAX_RANK];
};

static bool is_word(cofi_text cell, const char *word)
{
    return cell.size == strlen(word) && strncasecmp(cell.bytes, word, cell.size) == 0;
}

static rating_kind parse_feature(cofi_text cell, bool commas_are_points, float *value)
{
    rating_kind kind = rating_parse(cell, commas_are_points, value);
    if (kind != RATING_NOT_A_NUMBER)
        return kind;
    bool truth = is_word(cell, "true") || is_word(cell, "yes");
    *value = truth;
    return truth || is_word(cell, "false") || is_word(cell, "no") ? RATING_GIVEN : kind;
}

static bool is_feature(cofi_text cell)
{
    return parse_feature(cell, true, &(float){0}) == RATING_GIVEN;
}

static bool is_text(cofi_text cell)
{
    return parse_feature(cell, true, &(float){0}) == RATING_NOT_A_NUMBER;
}

/* The last cell stands for those that a sample has no room for. */
static cofi_text cell_in(const cells *row, size_t column)
{
    return column < row->count ? row->cell[smaller(column, row->capacity)] : (cofi_text){"", 0};
}

static size_t count_cells(const cells *row, bool (*test)(cofi_text))
{
    size_t count = 0;
    for (size_t column = 1; column < row->count; column++)
        count += test(cell_in(row, column));
    return count;
}

/* The one that gives the most numbers: rows with decimal commas split evenly at those too. */
static separator choose_separator(sample *sample, cofi_text text)
{
    separator best = sample_choose_separator(sample, text);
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

static void skip_first_row(feature_table *table, const sample *sample, cofi_text *text)
{
    *text = (cofi_text){text->bytes + sample->first_end, text->size - sample->first_end};
    table->line += 1 + sample->row[0].breaks;
}

static bool is_comment(const char *line)
{
    return line[0] == '#' && line[1] == ' ';
}

/* Passes over comments, "sep=;" and titles, which have one cell, and splits what follows. */
static void skip_preamble(feature_table *table, sample *sample, cofi_text *text)
{
    for (;; skip_first_row(table, sample, text)) {
        sample_split(sample, *text, table->source.separator);
        if (sample->count < 2 || !(is_comment(text->bytes) || cells_are_blank(&sample->row[0], 1)))
            return;
    }
}

static bool names_ids(cofi_text name)
{
    return name_is_among(name, " id ") || name_is_among(name, id_names[USERS]) ||
           name_is_among(name, id_names[ITEMS]);
}

/* pandas calls the columns of an array 0, 1 and so on, so only the corner tells such a header. */
static bool is_header(const cells *row)
{
    return row->cell[0].size == 0 || names_ids(row->cell[0]) ||
           (count_cells(row, is_feature) == 0 && is_text(cell_in(row, row->count - 1)));
}

static bool is_filled(cofi_text cell)
{
    return cell.size > 0;
}

static void find_columns(feature_table *table, const sample *sample, const cells *header)
{
    size_t first_row = header->count > 0;
    table->width = sample->row[0].count;
    while (table->width > 1 && table->width <= SAMPLE_COLUMNS &&
           !sample_mostly(sample, 0, table->width - 1, is_filled))
        table->width--;

    /* pandas puts its row numbers first, and R leaves the column of ids without a heading. */
    table->id = name_is_among(cell_in(header, 0), "  unnamed0 ") && names_ids(cell_in(header, 1));
    size_t unheaded = first_row && !names_ids(header->cell[0]) &&
                      sample->row[1].count == header->count + 1 && table->width == header->count &&
                      sample_mostly(sample, 1, header->count, is_feature);
    table->width += unheaded;
    if (name_is_among(cell_in(header, table->id), id_names[other_side(table->side)]))
        table->side = other_side(table->side);

    table->first_feature = table->id + 1;
    for (size_t i = table->first_feature; i < smaller(table->width, SAMPLE_COLUMNS); i++) {
        if (name_is_among(cell_in(header, i - unheaded), " bias name title ") ||
            sample_mostly(sample, first_row, i, is_text))
            table->first_feature = i + 1;
        else if (sample_mostly(sample, first_row, i, is_feature))
            break;
    }
}

static bool study(feature_table *table, sample *sample, const job *job, cofi_error *error)
{
    const char *name = table->source.name;
    cofi_text text;
    if (!sample_start(&table->source, &table->piece, &text, &table->line, error))
        return false;
    table->source.separator = choose_separator(sample, text);
    skip_preamble(table, sample, &text);
    bool has_header = is_header(&sample->row[0]);
    if (has_header && sample->count == 1)
        return fail(error, COFI_BAD_INPUT, "%s has no row with an id and then numbers", name);
    find_columns(table, sample, has_header ? &sample->row[0] : &(cells){0});
    if (has_header)
        skip_first_row(table, sample, &text);

    if (table->first_feature >= table->width)
        return fail(error, COFI_BAD_INPUT, "%s has no features: a row is an id and then numbers",
                    name);
    if (table->width - table->first_feature > COFI_MAX_RANK)
        return fail(error, COFI_BAD_INPUT, "%s has more than %d features", name, COFI_MAX_RANK);
    if (table->first_feature > 1)
        job_notice(job,
                   "%s: ids are in column %zu and features start in column %zu; the other columns "
                   "before that are ignored",
                   name, table->id + 1, table->first_feature + 1);
    return lines_put_back(&table->source, text, error);
}

feature_table *feature_table_open(const location *where, side usual_side, const job *job,
                                  parameter_shape *shape, cofi_error *error)
{
    feature_table *table = allocate(1, sizeof *table, error);
    if (!table)
        return NULL;
    table->side = usual_side;
    sample *sample = allocate(1, sizeof *sample, error);
    bool ok = sample && lines_open(&table->source, where, NULL, job, 0, error) &&
              study(table, sample, job, error);
    free(sample);
    if (!ok) {
        feature_table_close(table);
        return NULL;
    }
    *shape = (parameter_shape){(int)(table->width - table->first_feature),
                               .memory = sizeof *table + STREAM_BYTES + 3 * (size_t)PIECE_BYTES};
    shape->has[table->side] = true;
    return table;
}

void feature_table_close(feature_table *table)
{
    if (!table)
        return;
    lines_close(&table->source);
    buffer_free(&table->piece);
    free(table);
}

static bool parse_row(feature_table *table, const cells *row, cofi_error *error)
{
    if (row->open_quote || row->count < table->width || row->count > row->capacity ||
        !cells_are_blank(row, table->width))
        return parser_refuse_width(row, table->width, error);
    for (size_t i = table->first_feature; i < table->width; i++) {
        cofi_text cell = row->cell[i];
        rating_kind kind = parse_feature(cell, table->source.separator == ';',
                                         &table->values[i - table->first_feature]);
        if (kind != RATING_GIVEN)
            return fail(error, COFI_BAD_INPUT, "feature \"%.*s\" in column %zu %s",
                        (int)smaller(cell.size, QUOTED_BYTES), cell.bytes, i + 1,
                        kind == RATING_MISSING ? "is missing: every feature needs a number"
                                               : rating_complaint(kind));
    }
    return parser_check_id(row->cell[table->id], table->side, error);
}

static bool refuse_line(const feature_table *table, const cofi_error *cause, cofi_error *error)
{
    return fail(error, COFI_BAD_INPUT, "%.400s:%" PRIu64 ": %.400s", table->source.name,
                table->line, cause->message);
}

static bool read_piece(feature_table *table, row_sink *sink, void *context, cofi_error *error)
{
    char *at = table->piece.data, *limit = at + table->piece.size;
    cofi_error cause;
    if (limit[-1] != '\n') {
        error_set(&cause, COFI_BAD_INPUT, "the line is longer than %d bytes", COFI_MAX_LINE_BYTES);
        return refuse_line(table, &cause, error);
    }
    for (cells row = {table->cells, MOST_CELLS}; at < limit; table->line += 1 + row.breaks) {
        bool comment = is_comment(at);
        at = cells_split(at, limit, table->source.separator, &row);
        if (comment || cells_are_blank(&row, 0))
            continue;
        if (!parse_row(table, &row, &cause))
            return refuse_line(table, &cause, error);
        if (!sink(context, table->side, row.cell[table->id], table->values, 0, error))
            return false;
    }
    return true;
}

bool feature_table_read(feature_table *table, row_sink *sink, void *context, cofi_error *error)
{
    bool ok = true;
    while (ok && (ok = lines_next(&table->source, &table->piece, error)) && table->piece.size)
        ok = read_piece(table, sink, context, error);
    return ok;
}
