#include "input/formats/columns.h"

#include "base/arithmetic.h"
#include "input/dictionary.h"
#include "input/rating.h"
#include "input/stamp.h"

#include <ctype.h>
#include <stdio.h>

enum { NAME_BYTES = 64 };

static const char *const role_names[ROLES] = {"user", "item", "rating", "time"};

#define COUNT_NAMES " weight plays playcount count counts quantity qty clicks views listens "

/* The first list of a role wins, so that userId beats userName. */
static const char *const known_names[ROLES][2] = {
    [USERS] = {" userid uid customerid custid reviewerid memberid visitorid ",
               " user users username customername customer reviewer member visitor "},
    [ITEMS] = {" itemid iid movieid filmid productid asin isbn bookid artistid songid trackid "
               "jokeid gameid animeid businessid ",
               " itemname productname moviename movietitle booktitle"
               " item items movie film product parentasin book artist song track joke game anime "
               "business title "},
    [RATING_COLUMN] = {" rating ratings bookrating userrating score stars star overall ",
                       COUNT_NAMES "value "},
    [TIME_COLUMN] = {" timestamp unixtimestamp unixreviewtime ts ",
                     " time date datetime ratedat createdat "},
};

static const char index_names[] = " index unnamed0 unnamed01 id ", never_ratings[] = " year age ";

/* Makes "User_ID" and "userId" both " userid ". */
static void normalise(cofi_text name, char word[NAME_BYTES])
{
    size_t length = 0;
    word[length++] = ' ';
    for (size_t i = 0; i < name.size && length + 2 < NAME_BYTES; i++)
        if (!strchr(" _-:.", name.bytes[i]))
            word[length++] = (char)tolower((unsigned char)name.bytes[i]);
    word[length++] = ' ';
    word[length] = '\0';
}

bool name_is_among(cofi_text name, const char *words)
{
    char word[NAME_BYTES];
    normalise(name, word);
    return strstr(words, word);
}

static const char *given_name(const cofi_input *input, int role)
{
    return (const char *[]){input->user_column, input->item_column, input->rating_column,
                            input->time_column}[role];
}

static const char *as_list(const char *given, char list[NAME_BYTES])
{
    normalise((cofi_text){given, strlen(given)}, list);
    return list;
}

static bool is_usual(cofi_text name, int role)
{
    return name_is_among(name, known_names[role][0]) || name_is_among(name, known_names[role][1]);
}

bool columns_know(const cofi_input *input, cofi_text name)
{
    char list[NAME_BYTES];
    for (int role = 0; role < ROLES; role++)
        if (is_usual(name, role) || (given_name(input, role) &&
                                     name_is_among(name, as_list(given_name(input, role), list))))
            return true;
    return false;
}

size_t columns_find_ids(const cells *row, side side, bool says_id)
{
    const char *const lists[] = {known_names[side][0], " id ids ", known_names[side][1]};
    for (size_t list = 0; list < COUNT_OF(lists) - says_id; list++)
        for (size_t i = 0; i < smaller(row->count, row->capacity); i++)
            if (row->cell[i].size && name_is_among(row->cell[i], lists[list]))
                return i;
    return NO_COLUMN;
}

cofi_text columns_value_name(const layout *layout)
{
    const cofi_text usual = {"rating", strlen("rating")}, *header = layout->header.data;
    if (!header || layout->input->wide)
        return usual;
    cofi_text name = header[layout->column[RATING_COLUMN]];
    bool kept = name.size && name.size < NAME_BYTES && isalpha((unsigned char)*name.bytes) &&
                !name_is_among(name, known_names[RATING_COLUMN][0]) &&
                !name_is_among(name, never_ratings);
    for (int role = 0; role < ROLES; role++)
        kept &= role == RATING_COLUMN || !is_usual(name, role);
    return kept ? name : usual;
}

typedef struct {
    layout *layout;
    const char *name;
    const sample *sample;
    const cofi_text *header; /* or NULL */
    bool settled[ROLES];     /* chosen, or known to have no column */
} choice;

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
                role_names[role], role_names[role]);
}

static bool choose_by_name(choice *choice, int role, const char *names, cofi_error *error)
{
    size_t found = NO_COLUMN;
    for (size_t i = 0; choice->header && !choice->settled[role] && i < choice->layout->width; i++) {
        if (is_taken(choice, i) || !name_is_among(choice->header[i], names))
            continue;
        if (found != NO_COLUMN)
            return refuse_guess(choice, role, error);
        found = i;
    }
    return found == NO_COLUMN || settle(choice, role, found);
}

static bool choose_given(choice *choice, int role, const char *given, cofi_error *error)
{
    char *end, list[NAME_BYTES];
    size_t number = strtoul(given, &end, 10);
    if ((role >= SIDES || (role == USERS && choice->layout->reading == READ_NEWCOMERS)) &&
        strcmp(given, "none") == 0)
        return settle(choice, role, NO_COLUMN);
    if (!*end && number >= 1 && number <= choice->layout->width && !is_taken(choice, number - 1))
        return settle(choice, role, number - 1);
    return choose_by_name(choice, role, as_list(given, list), error) &&
           (choice->settled[role] ||
            fail(error, COFI_BAD_INPUT, "%s has no free column \"%s\" for --%s-column",
                 choice->name, given, role_names[role]));
}

static bool is_candidate(const choice *choice, size_t column, int role)
{
    if (is_taken(choice, column) || !choice->header)
        return !is_taken(choice, column);
    cofi_text name = choice->header[column];
    bool is_index = column + SIDES < choice->layout->width && name_is_among(name, index_names);
    return name.size && !is_index && !is_usual(name, TIME_COLUMN) &&
           !(role == RATING_COLUMN ? name_is_among(name, never_ratings)
                                   : is_usual(name, RATING_COLUMN));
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
        named |= is_usual(choice->header[i], RATING_COLUMN);
    return named;
}

static bool choose_id_by_position(choice *choice, int role, cofi_error *error)
{
    size_t column = next_candidate(choice, 0, role);
    if (column == NO_COLUMN)
        return fail(
            error, COFI_BAD_INPUT,
            "%s has no %s column: a row is user,item,rating (--separator names what divides them)",
            choice->name, role_names[role]);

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
    const char *ratings = layout->input->rating_column;
    if (choice->settled[ITEMS] || layout->width != 2 || (ratings && strcmp(ratings, "none") == 0))
        return choice->settled[ITEMS] || layout->width == 1;
    /* Under a user, the first column would soon repeat. */
    const cells *rows = choice->sample->row;
    for (size_t i = 1; i < choice->sample->count; i++)
        if (same_text(rows[i].cell[0], rows[i - 1].cell[0]))
            return false;
    return true;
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
                    "each row as one "
                    "interaction, and --rating-column N names the ratings)",
                    choice->name, column + 1);
    return settle(choice, RATING_COLUMN, column);
}

/* "13.883" beside "883", with never another number of decimals, may well be thirteen thousand. */
static bool check_for_thousands(const choice *choice, cofi_error *error)
{
    size_t column = choice->layout->column[RATING_COLUMN], grouped = 0;
    if (column == NO_COLUMN || choice->layout->input->rating_column)
        return true;
    bool counts =
        choice->header && name_is_among(choice->header[column], known_names[RATING_COLUMN][1]);
    for (size_t i = choice->header != NULL; i < choice->sample->count; i++) {
        const cells *row = &choice->sample->row[i];
        cofi_text cell = column < row->count ? row->cell[column] : (cofi_text){"", 0};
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
    char word[NAME_BYTES] = "time";
    if (choice->header)
        normalise(choice->header[column], word);
    return (strstr(word, "time") || strstr(word, "date") || strstr(word, "edat ")) &&
           holds(choice, column, looks_like_time);
}

static void choose_time_by_content(choice *choice)
{
    for (size_t column = 0; !choice->settled[TIME_COLUMN] && column < choice->layout->width;
         column++)
        if (!is_taken(choice, column) && may_be_time(choice, column))
            settle(choice, TIME_COLUMN, column);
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
                      role_names[role], column + 1);
        if (choice->header)
            at += sprintf(at, " (%.*s)", (int)smaller(choice->header[column].size, NAME_BYTES),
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
        ok = choice.settled[role] || !given_name(layout->input, role) ||
             choose_given(&choice, role, given_name(layout->input, role), error);
    for (int role = 0; ok && role < ROLES; role++)
        ok = choose_by_name(&choice, role, known_names[role][0], error) &&
             choose_by_name(&choice, role, known_names[role][1], error);
    if (ok && lacks_user(&choice))
        settle(&choice, USERS, NO_COLUMN);
    for (int role = USERS; ok && role <= ITEMS; role++)
        ok = choice.settled[role] || choose_id_by_position(&choice, role, error);
    if (!ok || !(choice.settled[RATING_COLUMN] || choose_rating_by_position(&choice, error)))
        return false;
    size_t values = layout->column[RATING_COLUMN];
    layout->names_counts =
        choice.header && values != NO_COLUMN && name_is_among(choice.header[values], COUNT_NAMES);
    choose_time_by_content(&choice);
    describe(&choice);
    return check_for_thousands(&choice, error);
}
