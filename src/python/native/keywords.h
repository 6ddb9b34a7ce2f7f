/* The library's structs from keywords and as dicts, by tables that list their fields. */
#ifndef PYTHON_KEYWORDS_H
#define PYTHON_KEYWORDS_H

#include "call.h"

typedef enum {
    AS_FLAG,
    AS_INT,    /* from 0 */
    AS_LONG,   /* 64 bits, likewise */
    AS_COUNT,  /* an int from 1; 0 asks the library for its default, and is left out of a dict */
    AS_REAL,   /* NAN is left out likewise */
    AS_TEXT,   /* a pointer; NULL is left out likewise */
    AS_CHARS,  /* an array, only for dicts */
    AS_CHOICE, /* an enum, as one of `names`; "usual" is left out likewise */
    AS_IDS,    /* a cofi_ids, only from keywords */
    AS_FIELDS, /* a struct, whose `fields` count as this table's own */
} field_type;

/* A table ends with a field that has no key. */
typedef struct field {
    const char *key;
    field_type type;
    size_t offset;
    const char *const *(*names)(void);
    const struct field *fields;
} field;

extern const field runtime_keys[], reading_keys[], run_keys[], train_keys[], update_keys[],
    convert_keys[], tune_keys[], cost_keys[], split_keys[], eval_keys[], recommend_keys[],
    similar_keys[], export_keys[];

extern const field epoch_keys[], store_info_keys[], model_info_keys[], settings_keys[],
    cost_result_keys[], split_summary_keys[], split_unseen_keys[], verified_keys[];

/* A keyword that is absent or None leaves its field as it is. */
bool take_keywords(call *call, const field *fields, void *to);

PyObject *fields_to_dict(const field *fields, const void *from);

#endif
