/* What is left of a title without its case, accents, punctuation and the place of its article. */
#ifndef QUERY_TITLE_KEY_H
#define QUERY_TITLE_KEY_H

#include "input/dictionary.h"

#include <cofi/store.h>

#include <locale.h>

enum { MOST_TITLE_KEYS = 8 };

typedef struct {
    cofi_text text; /* followed by ID_SLACK readable bytes */
    bool is_main;   /* not another name, from inside brackets */
    bool is_whole;  /* with its article, if it has one */
} title_key;

/* "Seven (a.k.a. Se7en) (1995)" has two keys, and "Matrix, The" has "thematrix" and "matrix". */
typedef struct {
    title_key keys[MOST_TITLE_KEYS];
    size_t count;
    int year; /* from its last brackets, or 0 */
    char bytes[3 * COFI_MAX_ID_BYTES + ID_SLACK];
} title_keys;

/* A number is only ever an id, or an unknown id could be taken for a film. */
bool may_be_title(cofi_text name);

/* Titles are UTF-8, whatever locale the caller has. These switch the thread to that, and back. */
locale_t enter_utf8(void);
void leave_utf8(locale_t before);

/* Letters beyond ASCII count only between those two. */
void title_keys_of(cofi_text title, title_keys *keys);

/* Takes a year without brackets off the end of a name, and returns it, or 0. */
int title_take_year(cofi_text *name);

/* From 0 to 1: the share of two keys that their longest common subsequence makes up. */
double title_likeness(cofi_text a, cofi_text b);

#endif
