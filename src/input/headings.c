#include "input/headings.h"

#include "base/text.h"

#include <ctype.h>

#define COUNT_NAMES " weight plays playcount count counts quantity qty clicks views listens "

/* The sure ones, and then the likely ones. */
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

const char *role_name(int role)
{
    static const char *const names[ROLES] = {"user", "item", "rating", "time"};
    return names[role];
}

const char *role_option(const cofi_input *input, int role)
{
    return (const char *[]){input->user_column, input->item_column, input->rating_column,
                            input->time_column}[role];
}

bool role_is_none(const cofi_input *input, int role)
{
    return role_option(input, role) && strcmp(role_option(input, role), "none") == 0;
}

/* Makes "User_ID" and "userId" both " userid ". */
static void normalise(cofi_text name, char word[HEADING_BYTES])
{
    size_t length = 0;
    word[length++] = ' ';
    for (size_t i = 0; i < name.size && length + 2 < HEADING_BYTES; i++)
        if (!strchr(" _-:.", name.bytes[i]))
            word[length++] = (char)tolower((unsigned char)name.bytes[i]);
    word[length++] = ' ';
    word[length] = '\0';
}

bool name_is_among(cofi_text name, const char *words)
{
    char word[HEADING_BYTES];
    normalise(name, word);
    return strstr(words, word);
}

bool name_is(cofi_text name, const char *other)
{
    char word[HEADING_BYTES];
    normalise(as_text(other), word);
    return name_is_among(name, word);
}

bool name_is_sure(cofi_text name, int role)
{
    return name_is_among(name, known_names[role][0]);
}

bool name_is_likely(cofi_text name, int role)
{
    return name_is_among(name, known_names[role][1]);
}

bool name_suits(cofi_text name, int role)
{
    return name_is_sure(name, role) || name_is_likely(name, role);
}

bool name_is_known(const cofi_input *input, cofi_text name)
{
    for (int role = 0; role < ROLES; role++)
        if (name_suits(name, role) ||
            (role_option(input, role) && name_is(name, role_option(input, role))))
            return true;
    return false;
}

bool name_says_counts(cofi_text name)
{
    return name_is_among(name, COUNT_NAMES);
}

/* As "review_date" and "watchedAt" do. */
bool name_hints_at_time(cofi_text name)
{
    char word[HEADING_BYTES];
    normalise(name, word);
    return strstr(word, "time") || strstr(word, "date") || strstr(word, "edat ");
}
