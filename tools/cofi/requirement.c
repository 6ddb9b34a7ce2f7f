#include "requirement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Reads a number, or the key of one. */
static bool take_operand(const char **at, const value *values, double *number)
{
    const char *start = *at + strspn(*at, " ");
    size_t length = strcspn(start, " ,<>=");
    char *end;
    *at = start + length + strspn(start + length, " ");
    for (const value *value = values; value->key; value++)
        if (strlen(value->key) == length && memcmp(value->key, start, length) == 0) {
            *number = value->type == VALUE_WHOLE ? (double)value->whole : value->real;
            return true;
        }
    *number = strtod(start, &end);
    return length > 0 && end == start + length && isfinite(*number);
}

static cofi_status check_one(const char **at, const value *values, cofi_error *error)
{
    const char *start = *at;
    int length = (int)strcspn(start, ",");
    double left, right;
    bool is_read = take_operand(at, values, &left);
    const char *sign = *at;
    size_t signs = strspn(sign, "<>=");
    *at += signs;
    if (!is_read || signs == 0 || signs > 2 || (signs == 2 && sign[1] != '=') ||
        !take_operand(at, values, &right) || *at != start + length) {
        snprintf(error->message, sizeof error->message,
                 "--require compares keys of this result and numbers, as in rmse<=0.9, and cannot "
                 "read \"%.*s\"",
                 length, start);
        return COFI_BAD_ARGUMENT;
    }
    if ((*sign == '<' && left < right) || (*sign == '>' && left > right) ||
        (sign[signs - 1] == '=' && left == right))
        return COFI_OK;
    snprintf(error->message, sizeof error->message, "%.*s is not met: the two sides are %g and %g",
             length, start, left, right);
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
