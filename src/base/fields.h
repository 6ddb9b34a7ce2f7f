/* Structs as JSON objects and back, from one table that lists their fields. */
#ifndef BASE_FIELDS_H
#define BASE_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FIELD_FLAG,   /* a bool */
    FIELD_INT,    /* an int or a uint32_t, from 0 to INT_MAX */
    FIELD_LONG,   /* an int64_t or a uint64_t, from 0 to INT64_MAX */
    FIELD_REAL,   /* a finite double, kept exactly */
    FIELD_HEX,    /* a uint64_t, as text */
    FIELD_TEXT,   /* a char array of `size` bytes */
    FIELD_CHOICE, /* an enum, as one of `names` */
    FIELD_STRUCT, /* described by `fields` */
} field_type;

/* A table ends with a field that has no key. */
typedef struct field {
    const char *key;
    field_type type;
    size_t offset;
    union {
        size_t size;
        const char *const *(*names)(void);
        const struct field *fields;
    };
    bool optional; /* left out when the first byte of its value is 0 */
} field;

/* NULL when memory runs out. */
json_t *fields_to_json(const field *fields, const void *from);

/* False when a field is missing or out of range. `to` starts as zeros. */
bool fields_from_json(const field *fields, json_t *json, void *to);

#endif
