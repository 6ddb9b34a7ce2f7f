#include "base/fields.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(misc-no-recursion): as deep as the tables are nested

static json_t *value_to_json(const field *field, const void *value)
{
    switch (field->type) {
    case FIELD_FLAG:
        return json_boolean(*(const bool *)value);
    case FIELD_INT:
        return json_integer(*(const int *)value);
    case FIELD_LONG:
        return json_integer(*(const int64_t *)value);
    case FIELD_REAL:
        return json_real(*(const double *)value);
    case FIELD_HEX:
        return json_sprintf("%016" PRIx64, *(const uint64_t *)value);
    case FIELD_TEXT:
        return json_string(value);
    case FIELD_CHOICE:
        return json_string(field->names()[*(const int *)value]);
    case FIELD_STRUCT:
        return fields_to_json(field->fields, value);
    }
    return NULL;
}

json_t *fields_to_json(const field *fields, const void *from)
{
    json_t *json = json_object();
    for (const field *field = fields; json && field->key; field++) {
        const char *value = (const char *)from + field->offset;
        if ((!field->optional || *value) &&
            json_object_set_new(json, field->key, value_to_json(field, value)) != 0) {
            json_decref(json);
            return NULL;
        }
    }
    return json;
}

static bool choice_from_name(const char *const *names, const char *name, int *choice)
{
    for (*choice = 0; names[*choice]; ++*choice)
        if (strcmp(names[*choice], name) == 0)
            return true;
    return false;
}

static bool value_from_json(const field *field, json_t *json, void *value)
{
    json_int_t number = json_is_integer(json) ? json_integer_value(json) : -1;
    const char *text = json_string_value(json);
    switch (field->type) {
    case FIELD_FLAG:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json);
    case FIELD_INT:
        *(int *)value = (int)number;
        return number >= 0 && number <= INT_MAX;
    case FIELD_LONG:
        *(int64_t *)value = number;
        return number >= 0;
    case FIELD_REAL:
        *(double *)value = json_real_value(json);
        return json_is_real(json);
    case FIELD_HEX:
        *(uint64_t *)value = text ? strtoull(text, NULL, 16) : 0;
        return text;
    case FIELD_TEXT:
        return text && memccpy(value, text, '\0', field->size);
    case FIELD_CHOICE:
        return text && choice_from_name(field->names(), text, value);
    case FIELD_STRUCT:
        return fields_from_json(field->fields, json, value);
    }
    return false;
}

bool fields_from_json(const field *fields, json_t *json, void *to)
{
    for (const field *field = fields; field->key; field++) {
        json_t *value = json_object_get(json, field->key);
        if (value ? !value_from_json(field, value, (char *)to + field->offset) : !field->optional)
            return false;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)
