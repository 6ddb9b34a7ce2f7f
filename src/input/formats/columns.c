#include "input/formats/columns.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "input/rating.h"
#include "input/stamp.h"

#include <stdio.h>

static const char index_names[] = " index unnamed0 unnamed01 id ";

cofi_text columns_value_name(const layout *layout)
{
    const cofi_text usual = as_text(role_name(RATING_COLUMN)), *header = layout->header.data;
    if (!header || layout->input->wide)
        return usual;
    cofi_text name = header[layout->column[RATING_COLUMN]];
    bool kept = name.size && name.size < HEADING_BYTES && ascii_is_letter(*name.bytes) &&
                !name_is_sure(name, RATING_COLUMN) && !name_rules_out_ratings(name);
    for (int role = 0; role < ROLES; role++)
        kept &= role == RATING_COLUMN || !name_suits(name, role);
    return kept ? name : usual;
}

typedef struct {
    layout *layout;
    const char *name;
    const sample *sample;
    const cofi_text *header; /* or NULL */
    bool settled[ROLES];     /* chosen, or known to have no column */
} choice;

typedef enum { BY_OPTION, BY_SURE_NAME, BY_LIKELY_NAME } naming;

static bool is_taken(const choice *choice, size_t column)
{
    for (int role = 0; role < ROLES; role++)
        if (choice->layout->column[role] == column)
            return true;
    return false;
}

static bool holds(const choice *choice, size_t column, bool (*test)(cofi_text))
{
    return sample_mostly(choice->sample, choice->header != NULL, column, test);
}

static bool settle(choice *choice, int role, size_t column)
{
    choice->layout->column[role] = column;
    return choice->settled[role] = true;
}

static bool refuse_guess(const choice *choice, int role, cofi_error *error)
{
    return fail(error, COFI_BAD_INPUT,
                "%s: more than one column could be the %s (--%s-column says which)", choice->name,
                role_name(role), role_name(role));
}

static bool has_name(const choice *choice, size_t column, int role, naming naming)
{
    cofi_text name = choice->header[column];
    return naming == BY_OPTION      ? name_is(name, role_option(choice->layout->input, role))
           : naming == BY_SURE_NAME ? name_is_sure(name, role)
                                    : name_is_likely(name, role);
}

static bool choose_by_name(choice *choice, int role, naming naming, cofi_error *error)
{
    size_t found = NO_COLUMN;
    for (size_t i = 0; choice->header && !choice->settled[role] && i < choice->layout->width; i++) {
        if (is_taken(choice, i) || !has_name(choice, i, role, naming))
            continue;
        if (found != NO_COLUMN)
            return refuse_guess(choice, role, error);
        found = i;
    }
    return found == NO_COLUMN || settle(choice, role, found);
}

static bool choose_by_option(choice *choice, int role, cofi_error *error)
{
    const layout *layout = choice->layout;
    const char *given = role_option(layout->input, role);
    if (!given)
        return true;
    bool is_optional = role >= SIDES || (role == USERS && layout->reading == READ_NEWCOMERS);
    if (is_optional && role_is_none(layout->input, role))
        return settle(choice, role, NO_COLUMN);

    char *end;
    size_t number = strtoul(given, &end, 10);
    if (!*end && number >= 1 && number <= layout->width && !is_taken(choice, number - 1))
        return settle(choice, role, number - 1);
    return choose_by_name(choice, role, BY_OPTION, error) &&
           (choice->settled[role] ||
            fail(error, COFI_BAD_INPUT, "%s has no free column \"%s\" for --%s-column",
                 choice->name, given, role_name(role)));
}

static bool is_candidate(const choice *choice, size_t column, int role)
{
    if (is_taken(choice, column) || !choice->header)
        return !is_taken(choice, column);
    cofi_text name = choice->header[column];
    bool is_index = column + SIDES < choice->layout->width && name_is_among(name, index_names);
    return name.size && !is_index && !name_suits(name, TIME_COLUMN) &&
           !(role == RATING_COLUMN ? name_rules_out_ratings(name)
                                   : name_suits(name, RATING_COLUMN));
}

static size_t next_candidate(const choice *choice, size_t column, int role)
{
    for (; column < choice->layout->width; column++)
        if (is_candidate(choice, column, role))
            return column;
    return NO_COLUMN;
}

static bool has_named_rating(const choice *choice)
{
    bool named = choice->layout->column[RATING_COLUMN] != NO_COLUMN;
    for (size_t i = 0; choice->header && i < choice->layout->width; i++)
        named |= name_suits(choice->header[i], RATING_COLUMN);
    return named;
}

static bool is_date(cofi_text text)
{
    return !is_number(text) && looks_like_time(text);
}

static bool choose_id_by_position(choice *choice, int role, cofi_error *error)
{
    size_t column = next_candidate(choice, 0, role);
    if (column == NO_COLUMN)
        return fail(
            error, COFI_BAD_INPUT,
            "%s has no %s column: a row is user,item,rating (--separator names what divides them)",
            choice->name, role_name(role));

    if (holds(choice, column, is_date))
        return fail(error, COFI_BAD_INPUT,
                    "%s: column %zu holds times, and not %s ids (--%s-column says which does)",
                    choice->name, column + 1, role_name(role), role_name(role));

    /* Under a header that does not name it, position decides only where no column is left over. */
    int open_roles = !choice->settled[USERS] + !choice->settled[ITEMS] + !has_named_rating(choice),
        candidates = 0;
    for (size_t next = column; next != NO_COLUMN; next = next_candidate(choice, next + 1, role))
        candidates++;
    return choice->header && candidates > open_roles ? refuse_guess(choice, role, error)
                                                     : settle(choice, role, column);
}

/* Ratings of one newcomer need no column for the user. */
static bool lacks_user(const choice *choice)
{
    const layout *layout = choice->layout;
    if (layout->reading != READ_NEWCOMERS || choice->settled[USERS])
        return false;
    if (choice->settled[ITEMS] || layout->width != 2 || role_is_none(layout->input, RATING_COLUMN))
        return choice->settled[ITEMS] || layout->width == 1;
    /* Under a user, the first column would soon repeat. */
    const cells *rows = choice->sample->row;
    for (size_t i = 1; i < choice->sample->count; i++)
        if (same_text(rows[i].cell[0], rows[i - 1].cell[0]))
            return false;
    return true;
}

/* No scale of ratings is this large, and a count seldom is. */
static bool looks_like_id(cofi_text text)
{
    float value;
    return rating_parse(text, true, &value) == RATING_GIVEN && value >= 1e5F &&
           !memchr(text.bytes, '.', text.size) && text.size >= 6;
}

/* With no column left, each row is one interaction. */
static bool choose_rating_by_position(choice *choice, cofi_error *error)
{
    size_t column = next_candidate(choice, 0, RATING_COLUMN);
    size_t rival =
        column == NO_COLUMN ? NO_COLUMN : next_candidate(choice, column + 1, RATING_COLUMN);
    /* Without a header, a further number may mean an index column in front, or a decimal comma. */
    if (rival != NO_COLUMN && (choice->header || (!choice->layout->input->time_column &&
                                                  holds(choice, rival, is_number) &&
                                                  !holds(choice, rival, looks_like_time))))
        return refuse_guess(choice, RATING_COLUMN, error);
    if (column != NO_COLUMN && holds(choice, column, looks_like_time))
        return fail(error, COFI_BAD_INPUT,
                    "%s: column %zu looks like times, not ratings (--rating-column none counts "
                    "each row as one interaction, and --rating-column N names the ratings)",
                    choice->name, column + 1);
    if (!choice->header && rival != NO_COLUMN && holds(choice, column, looks_like_id))
        return fail(error, COFI_BAD_INPUT,
                    "%s: column %zu looks like ids, not ratings (--rating-column none counts each "
                    "row as one interaction, and --rating-column N names the ratings)",
                    choice->name, column + 1);
    return settle(choice, RATING_COLUMN, column);
}

/* "13.883" beside "883", with never another number of decimals, may well be thirteen thousand. */
static bool check_for_thousands(const choice *choice, cofi_error *error)
{
    size_t column = choice->layout->column[RATING_COLUMN], grouped = 0;
    if (column == NO_COLUMN || choice->layout->input->rating_column)
        return true;
    bool counts = choice->header && name_is_likely(choice->header[column], RATING_COLUMN);
    for (size_t i = choice->header != NULL; i < choice->sample->count; i++) {
        cofi_text cell = cell_at(&choice->sample->row[i], column);
        const char *point = memchr(cell.bytes, '.', cell.size);
        if (point &&
            (cell.bytes + cell.size - point != 4 || *cell.bytes <= '0' || point - cell.bytes > 3))
            return true;
        grouped += point != NULL;
        counts |= !point && cell.size == 3 && is_number(cell) && *cell.bytes > '0';
    }
    return !(grouped && counts) ||
           fail(error, COFI_BAD_INPUT,
                "%s: the points in column %zu could mark thousands: remove them, or give "
                "--rating-column %zu if they are decimal points",
                choice->name, column + 1, column + 1);
}

static bool may_be_time(const choice *choice, size_t column)
{
    return (!choice->header || name_hints_at_time(choice->header[column])) &&
           holds(choice, column, looks_like_time);
}

static void choose_time_by_content(choice *choice)
{
    for (size_t column = 0; !choice->settled[TIME_COLUMN] && column < choice->layout->width;
         column++)
        if (!is_taken(choice, column) && may_be_time(choice, column))
            settle(choice, TIME_COLUMN, column);
}

/* From --time-format, or else from the dates at the start of the input. */
static bool choose_date_order(const choice *choice, cofi_text start, cofi_error *error)
{
    layout *layout = choice->layout;
    const char *format = layout->input->time_format;
    if (format)
        return (layout->date_order = date_order_named(format)) != ORDER_UNKNOWN ||
               fail(error, COFI_BAD_ARGUMENT,
                    "--time-format gives the order of the day and the month, as %%d/%%m/%%Y does");
    size_t column = layout->column[TIME_COLUMN];
    if (column != NO_COLUMN && holds(choice, column, is_date))
        layout->date_order = date_order_in(start);
    return true;
}

static void describe(const choice *choice)
{
    layout *layout = choice->layout;
    char *at = layout->description;
    for (int role = 0; role < ROLES; role++) {
        size_t column = layout->column[role];
        if (column == NO_COLUMN)
            continue;
        at += sprintf(at, "%s%s is column %zu", at > layout->description ? ", " : "",
                      role_name(role), column + 1);
        if (choice->header)
            at += sprintf(at, " (%.*s)", (int)smaller(choice->header[column].size, HEADING_BYTES),
                          choice->header[column].bytes);
    }
    if (layout->reading != READ_PAIRS && layout->column[RATING_COLUMN] == NO_COLUMN)
        sprintf(at, ", and each row is a rating of 1");
}

bool columns_choose(layout *layout, const beginning *start, cofi_error *error)
{
    choice choice = {layout, start->name, start->sample, layout->header.data};
    choice.settled[RATING_COLUMN] = layout->reading == READ_PAIRS;
    choice.settled[TIME_COLUMN] =
        !is_copying(layout->reading) &&
        (layout->reading != READ_TO_STORE || layout->input->duplicates != COFI_DUPLICATES_LATEST);
    for (int role = 0; role < ROLES; role++)
        layout->column[role] = NO_COLUMN;

    bool ok = true;
    for (int role = 0; ok && role < ROLES; role++)
        ok = choice.settled[role] || choose_by_option(&choice, role, error);
    for (int role = 0; ok && role < ROLES; role++)
        ok = choose_by_name(&choice, role, BY_SURE_NAME, error) &&
             choose_by_name(&choice, role, BY_LIKELY_NAME, error);
    if (ok && lacks_user(&choice))
        settle(&choice, USERS, NO_COLUMN);
    for (int role = USERS; ok && role <= ITEMS; role++)
        ok = choice.settled[role] || choose_id_by_position(&choice, role, error);
    if (!ok || !(choice.settled[RATING_COLUMN] || choose_rating_by_position(&choice, error)))
        return false;
    size_t values = layout->column[RATING_COLUMN];
    layout->names_counts =
        choice.header && values != NO_COLUMN && name_says_counts(choice.header[values]);
    choose_time_by_content(&choice);
    describe(&choice);
    return choose_date_order(&choice, start->text, error) && check_for_thousands(&choice, error);
}
