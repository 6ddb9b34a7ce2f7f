#include "input/columns.h"

#include <ctype.h>
#include <stdlib.h>

#define NO_COLUMN SIZE_MAX

enum { NEVER_GUESSED = ROLES, NAME_BYTES = 64 };

static const char *const role_names[ROLES] = {"user", "item", "rating"};

static const char *const known_names[] = {
    [USERS] = " user userid uid username customer customerid reviewer reviewerid member memberid "
              "visitor visitorid ",
    [ITEMS] = " item itemid iid movie movieid film filmid product productid asin isbn book bookid "
              "artist artistid song songid track trackid joke jokeid game gameid anime animeid "
              "business businessid ",
    [RATING_COLUMN] = " rating ratings bookrating score stars overall weight value ",
    [NEVER_GUESSED] = " timestamp time date datetime index unnamed0 ",
};

/* Makes "User_ID" and "userId" both " userid ". */
static void normalise(cofi_text name, char word[NAME_BYTES])
{
    size_t length = 0;
    word[length++] = ' ';
    for (size_t i = 0; i < name.size && length + 2 < NAME_BYTES; i++)
        if (!strchr(" _-:", name.bytes[i]))
            word[length++] = (char)tolower((unsigned char)name.bytes[i]);
    word[length++] = ' ';
    word[length] = '\0';
}

static const char *given_name(const cofi_input *input, int role)
{
    return role == USERS   ? input->user_column
           : role == ITEMS ? input->item_column
                           : input->rating_column;
}

/* `given` replaces the usual names of the role. */
static bool has_name(cofi_text name, int role, const char *given)
{
    char word[NAME_BYTES], wanted[NAME_BYTES];
    normalise(name, word);
    if (given)
        normalise((cofi_text){given, strlen(given)}, wanted);
    return strstr(given ? wanted : known_names[role], word);
}

bool columns_know(const cofi_input *input, cofi_text name)
{
    for (int role = 0; role < ROLES; role++)
        if (has_name(name, role, NULL) || has_name(name, role, given_name(input, role)))
            return true;
    return false;
}

typedef struct {
    const char *path;
    const cells *first;
    layout *layout;
    int roles;
} choice;

static bool is_taken(const choice *choice, size_t column)
{
    for (int role = 0; role < choice->roles; role++)
        if (choice->layout->column[role] == column)
            return true;
    return false;
}

static bool refuse_guess(const choice *choice, int role, cofi_error *error)
{
    return fail(error, COFI_BAD_INPUT,
                "%s: more than one column could be the %s (--%s-column says which)", choice->path,
                role_names[role], role_names[role]);
}

static bool choose_by_name(choice *choice, int role, const char *given, cofi_error *error)
{
    layout *layout = choice->layout;
    for (size_t i = 0; layout->has_header && i < layout->width; i++) {
        if (is_taken(choice, i) || !has_name(choice->first->cell[i], role, given))
            continue;
        if (layout->column[role] != NO_COLUMN)
            return refuse_guess(choice, role, error);
        layout->column[role] = i;
    }
    return true;
}

static bool choose_given(choice *choice, int role, const char *given, cofi_error *error)
{
    char *end;
    size_t number = strtoul(given, &end, 10);
    if (*end && !choose_by_name(choice, role, given, error))
        return false;
    if (!*end && number >= 1 && number <= choice->layout->width && !is_taken(choice, number - 1))
        choice->layout->column[role] = number - 1;
    return choice->layout->column[role] != NO_COLUMN ||
           fail(error, COFI_BAD_INPUT, "%s has no free column \"%s\" for --%s-column", choice->path,
                given, role_names[role]);
}

static size_t next_free(const choice *choice, size_t column)
{
    for (; column < choice->layout->width; column++) {
        cofi_text name = choice->first->cell[column];
        bool unlikely = name.size == 0 || has_name(name, NEVER_GUESSED, NULL) ||
                        (choice->roles < ROLES && has_name(name, RATING_COLUMN, NULL));
        if (!is_taken(choice, column) && !(choice->layout->has_header && unlikely))
            return column;
    }
    return NO_COLUMN;
}

static bool choose_by_position(choice *choice, int role, cofi_error *error)
{
    size_t column = choice->layout->column[role] = next_free(choice, 0);
    if (column == NO_COLUMN)
        return fail(error, COFI_BAD_INPUT, "%s has no %s column: a row is %s", choice->path,
                    role_names[role], choice->roles == ROLES ? "user,item,rating" : "user,item");
    /* Under a header that names none of them, no spare column is a better guess than another. */
    return role != RATING_COLUMN || !choice->layout->has_header ||
           next_free(choice, column) == NO_COLUMN || refuse_guess(choice, role, error);
}

bool columns_choose(const cofi_input *input, const char *path, const cells *first, layout *layout,
                    cofi_error *error)
{
    choice choice = {path, first, layout, layout->with_ratings ? ROLES : SIDES};
    size_t *column = layout->column;
    column[USERS] = column[ITEMS] = column[RATING_COLUMN] = NO_COLUMN;
    bool ok = true;
    for (int role = 0; ok && role < choice.roles; role++)
        ok =
            !given_name(input, role) || choose_given(&choice, role, given_name(input, role), error);
    for (int role = 0; ok && role < choice.roles; role++)
        ok = column[role] != NO_COLUMN || choose_by_name(&choice, role, NULL, error);
    for (int role = 0; ok && role < choice.roles; role++)
        ok = column[role] != NO_COLUMN || choose_by_position(&choice, role, error);
    return ok;
}
