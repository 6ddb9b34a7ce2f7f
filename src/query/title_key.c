#include "query/title_key.h"

#include "base/arithmetic.h"
#include "input/headings.h"

#include <ctype.h>
#include <wchar.h>
#include <wctype.h>

enum { LIKENESS_BYTES = 100 };

static const char english_articles[] = " the a an ";
static const char articles[] =
    " the a an le la les l' un une der die das ein eine el los las il lo i "
    "gli una o os as de het den det en ";

/* U+00E0 to U+00FF without their accents. */
static const char plain_letters[] = "aaaaaaaceeeeiiiidnooooo-ouuuuyty";

bool may_be_title(cofi_text name)
{
    for (size_t i = 0; i < name.size; i++)
        if ((name.bytes[i] < '0' || name.bytes[i] > '9') && name.bytes[i] != '.')
            return true;
    return false;
}

locale_t enter_utf8(void)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return utf8 ? uselocale(utf8) : NULL;
}

void leave_utf8(locale_t before)
{
    if (before)
        freelocale(uselocale(before));
}

static cofi_text between(const char *start, const char *end)
{
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    return (cofi_text){start, (size_t)(end - start)};
}

static char *put_letters(char *out, cofi_text text)
{
    mbstate_t state = {0};
    for (size_t at = 0, length; at < text.size; at += length) {
        wchar_t wide;
        length = mbrtowc(&wide, text.bytes + at, text.size - at, &state);
        if (length == 0 || length > text.size) {
            state = (mbstate_t){0};
            wide = (unsigned char)text.bytes[at]; /* an id may well be Latin-1 */
            length = 1;
        }
        wint_t letter = towlower((wint_t)wide);
        if (letter == '&')
            out = stpcpy(out, "and");
        else if (letter == 0xB2 || letter == 0xB3) /* raised digits */
            *out++ = (char)('0' + letter % 16);
        else if (letter >= 0xE0 && letter <= 0xFF)
            *out++ = plain_letters[letter - 0xE0];
        else if (iswalnum(letter))
            out += wcrtomb(out, (wchar_t)letter, &(mbstate_t){0});
    }
    return out;
}

static void add_key(title_keys *keys, const char *start, const char *end, bool is_main,
                    bool is_whole)
{
    if (start < end && keys->count < MOST_TITLE_KEYS)
        keys->keys[keys->count++] = (title_key){{start, (size_t)(end - start)}, is_main, is_whole};
}

static char *add_name(title_keys *keys, char *out, cofi_text name, bool is_main)
{
    const char *end = name.bytes + name.size;
    if (name.size > 7 && memcmp(name.bytes, "a.k.a. ", 7) == 0)
        name = between(name.bytes + 7, end);
    const char *comma = memrchr(name.bytes, ',', name.size),
               *blank = memchr(name.bytes, ' ', name.size);
    cofi_text article = {name.bytes, 0};
    if (comma && name_is_among(between(comma + 1, end), articles)) {
        article = between(comma + 1, end);
        name = between(name.bytes, comma);
    } else if (blank && name_is_among(between(name.bytes, blank), english_articles)) {
        article = between(name.bytes, blank);
        name = between(blank, end);
    }
    char *rest = put_letters(out, article), *stop = put_letters(rest, name);
    add_key(keys, out, stop, is_main, true);
    if (rest > out)
        add_key(keys, rest, stop, is_main, false);
    return stop;
}

static int year_at(const char *at)
{
    int year = 0;
    for (int i = 0; i < 4; i++)
        year = isdigit((unsigned char)at[i]) && year >= 0 ? 10 * year + at[i] - '0' : -1;
    return year >= 1800 && year < 2200 ? year : 0;
}

void title_keys_of(cofi_text title, title_keys *keys)
{
    char *out = keys->bytes;
    keys->count = 0;
    keys->year = 0;
    title = between(title.bytes, title.bytes + title.size);
    cofi_text others[MOST_TITLE_KEYS];
    size_t other_count = 0;
    for (const char *open;
         title.size && title.bytes[title.size - 1] == ')' && other_count < MOST_TITLE_KEYS &&
         (open = memrchr(title.bytes, '(', title.size)) && open > title.bytes;
         title = between(title.bytes, open)) {
        cofi_text inside = between(open + 1, title.bytes + title.size - 1);
        if (!keys->year && other_count == 0 && inside.size >= 4 && year_at(inside.bytes))
            keys->year = year_at(inside.bytes);
        else
            others[other_count++] = inside;
    }
    out = add_name(keys, out, title, true);
    for (size_t i = 0; i < other_count; i++)
        out = add_name(keys, out, others[i], false);
    memset(out, 0, ID_SLACK);
}

int title_take_year(cofi_text *name)
{
    const char *last = name->size > 5 ? name->bytes + name->size - 4 : NULL;
    int year = last && last[-1] == ' ' ? year_at(last) : 0;
    name->size -= year ? 5 : 0;
    name->size -= year && name->bytes[name->size - 1] == ',';
    return year;
}

double title_likeness(cofi_text a, cofi_text b)
{
    uint8_t longest[LIKENESS_BYTES + 1] = {0}; /* for the start of `a` so far, and each of `b` */
    for (size_t i = 0; i < smaller(a.size, LIKENESS_BYTES); i++)
        for (size_t j = 1, diagonal = 0; j <= smaller(b.size, LIKENESS_BYTES); j++) {
            size_t next =
                a.bytes[i] == b.bytes[j - 1] ? diagonal + 1 : larger(longest[j], longest[j - 1]);
            diagonal = longest[j];
            longest[j] = (uint8_t)next;
        }
    return 2.0 * longest[smaller(b.size, LIKENESS_BYTES)] / (double)(a.size + b.size);
}
