/* Bytes with a size, which need not end in a zero. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <cofi/common.h>
#include <string.h>
#include <strings.h>

static inline cofi_text as_text(const char *string)
{
    return (cofi_text){string, strlen(string)};
}

static inline bool same_text(cofi_text a, cofi_text b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* In any case. */
static inline bool text_is_word(cofi_text text, const char *word)
{
    return text.size == strlen(word) && strncasecmp(text.bytes, word, text.size) == 0;
}

/* Without its first `size` bytes. */
static inline cofi_text text_after(cofi_text text, size_t size)
{
    return (cofi_text){text.bytes + size, text.size - size};
}

#endif
