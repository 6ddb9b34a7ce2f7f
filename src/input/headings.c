#include "input/headings.h"

#include "base/arithmetic.h"
#include "base/text.h"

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

/* RecBole writes "user_id:token". */
static cofi_text without_type(cofi_text name)
{
    static const char *const types[] = {":token", ":float", ":token_seq", ":float_seq"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t kept = name.size - smaller(name.size, strlen(types[i]));
        if (text_is_word(text_after(name, kept), types[i]))
            name.size = kept;
    }
    return name;
}

/* Makes "User_ID" and "userId" both " userid ". */
static void normalise(cofi_text name, char word[HEADING_BYTES])
{
    size_t length = 0;
    name = without_type(name);
    word[length++] = ' ';
    for (size_t i = 0; i < name.size && length + 2 < HEADING_BYTES; i++)
        if (!strchr(" _-:.", name.bytes[i]))
            word[length++] = ascii_lower(name.bytes[i]);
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

/* Whether a new word begins at `at`, as in "view_count" and "viewCount". */
static bool starts_word(cofi_text name, size_t at)
{
    char before = name.bytes[at - 1], next = name.bytes[at];
    return ascii_is_letter(before) != ascii_is_letter(next) ||
           (ascii_lower(before) == before && ascii_lower(next) != next);
}

static bool has_word_among(cofi_text name, const char *words)
{
    name = without_type(name);
    for (size_t start = 0, end = 1; start < name.size; end++)
        if (end == name.size || starts_word(name, end)) {
            if (name_is_among((cofi_text){name.bytes + start, end - start}, words))
                return true;
            start = end;
        }
    return name_is_among(name, words);
}

static bool has_rating_word(cofi_text name)
{
    return has_word_among(name, " rating score stars grade vote ");
}

bool name_says_counts(cofi_text name)
{
    return !has_rating_word(name) &&
           has_word_among(name, COUNT_NAMES "units hours minutes seconds playtime duration "
                                            "purchases visits frequency freq cnt ");
}

bool name_rules_out_ratings(cofi_text name)
{
    char word[HEADING_BYTES];
    normalise(name, word);
    return !has_rating_word(name) && !name_says_counts(name) &&
           (strstr(word, "id ") ||
            has_word_among(name,
                           " no number code sku order invoice session transaction category "
                           "price unitprice cost amount revenue year age zip lat lon latitude "
                           "longitude event eventtype action behavior behaviour type "));
}

/* As "review_date" and "watchedAt" do. */
bool name_hints_at_time(cofi_text name)
{
    char word[HEADING_BYTES];
    normalise(name, word);
    return strstr(word, "time") || strstr(word, "date") || strstr(word, "edat ");
}
