#include "requirement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    int length;
    bool is_known;
    double number;
} operand;

static const value *find_key(const value *values, const char *key, size_t length)
{
    for (const value *value = values; value->key; value++)
        if (strlen(value->key) == length && memcmp(value->key, key, length) == 0)
            return value;
    return NULL;
}

/* Reads a number, or the key of one. */
static operand take_operand(const char **at, const value *values)
{
    const char *start = *at + strspn(*at, " ");
    size_t length = strcspn(start, " ,<>=");
    const value *value = find_key(values, start, length);
    *at = start + length + strspn(start + length, " ");
    if (value)
        return (operand){start, (int)length, true,
                         value->type == VALUE_WHOLE ? (double)value->whole : value->real};
    char *end;
    double number = strtod(start, &end);
    return (operand){start, (int)length, end == start + length && isfinite(number), number};
}

static cofi_status refuse_key(operand key, const value *values, cofi_error *error)
{
    bool has_lists = find_key(values, "top", strlen("top"));
    snprintf(error->message, sizeof error->message,
             "--require names \"%.*s\", which is not a key of this result%s", key.length, key.name,
             has_lists ? "" : " (ndcg and the other figures of lists need --top N)");
    return COFI_BAD_ARGUMENT;
}

static cofi_status check_one(const char **at, const value *values, cofi_error *error)
{
    const char *start = *at;
    int length = (int)strcspn(start, ",");
    operand left = take_operand(at, values);
    const char *sign = *at;
    size_t signs = strspn(sign, "<>=");
    *at += signs;
    operand right = take_operand(at, values);
    if (left.length == 0 || right.length == 0 || signs == 0 || signs > 2 ||
        (signs == 2 && sign[1] != '=') || *at != start + length) {
        snprintf(error->message, sizeof error->message,
                 "--require compares keys of this result and numbers, as in rmse<=0.9, and cannot "
                 "read \"%.*s\"",
                 length, start);
        return COFI_BAD_ARGUMENT;
    }
    if (!left.is_known || !right.is_known)
        return refuse_key(left.is_known ? right : left, values, error);
    if ((*sign == '<' && left.number < right.number) ||
        (*sign == '>' && left.number > right.number) ||
        (sign[signs - 1] == '=' && left.number == right.number))
        return COFI_OK;
    snprintf(error->message, sizeof error->message, "%.*s is not met: the two sides are %g and %g",
             length, start, left.number, right.number);
    return COFI_BAD_INPUT;
}

cofi_status check_requirements(const cofi_ids *conditions, const value *values, cofi_error *error)
{
    error->status = COFI_OK;
    for (size_t i = 0; i < conditions->count; i++)
        for (const char *at = conditions->ids[i].bytes; *at && error->status == COFI_OK;
             at += *at == ',')
            error->status = check_one(&at, values, error);
    if (error->status != COFI_OK)
        cofi_make_printable(error->message, strlen(error->message));
    return error->status;
}
