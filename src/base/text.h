/* Bytes with a size, which need not end in a zero. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <cofi/common.h>
#include <string.h>

static inline cofi_text as_text(const char *string)
{
    return (cofi_text){string, strlen(string)};
}

static inline bool same_text(cofi_text a, cofi_text b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* These three know ASCII alone. The C library's follow the locale, in which I may not be i. */

static inline char ascii_lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static inline bool ascii_is_letter(char byte)
{
    return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z';
}

/* In any case. */
static inline bool text_starts_with_word(cofi_text text, const char *word)
{
    size_t same = 0;
    while (word[same] && same < text.size &&
           ascii_lower(text.bytes[same]) == ascii_lower(word[same]))
        same++;
    return !word[same];
}

static inline bool text_is_word(cofi_text text, const char *word)
{
    return text.size == strlen(word) && text_starts_with_word(text, word);
}

/* Without its first `size` bytes. */
static inline cofi_text text_after(cofi_text text, size_t size)
{
    return (cofi_text){text.bytes + size, text.size - size};
}

#endif
