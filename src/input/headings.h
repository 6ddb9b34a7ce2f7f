/* The roles of columns, and the names that headers and options give them. */
#ifndef INPUT_HEADINGS_H
#define INPUT_HEADINGS_H

#include "input/entry.h"

#include <cofi/store.h>

/* USERS and ITEMS are the first two roles. */
enum { RATING_COLUMN = SIDES, TIME_COLUMN, ROLES };

#define NO_COLUMN SIZE_MAX

const char *role_name(int role);

/* What --user-column or its like says, or NULL. */
const char *role_option(const cofi_input *input, int role);
bool role_is_none(const cofi_input *input, int role);

/* Longer names are cut short before they are compared. */
enum { HEADING_BYTES = 64 };

/* These ignore case and punctuation. `words` is a list such as " userid uid ". */
bool name_is_among(cofi_text name, const char *words);
bool name_is(cofi_text name, const char *other);

/* A sure name beats a likely one, as userId beats userName. */
bool name_is_sure(cofi_text name, int role);
bool name_is_likely(cofi_text name, int role);
bool name_suits(cofi_text name, int role); /* either */

/* Whether it suits any role, or an option gives it. */
bool name_is_known(const cofi_input *input, cofi_text name);

bool name_says_counts(cofi_text name);

/* As "order_id", "price" and "event_type" do. */
bool name_rules_out_ratings(cofi_text name);
bool name_hints_at_time(cofi_text name);

#endif
