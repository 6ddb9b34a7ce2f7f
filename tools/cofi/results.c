#include "results.h"

#include "console.h"
#include "format.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { COLUMN_WIDTH = 16, KEY_WIDTH = 19, TABLE_DIGITS = 5, FULL_DIGITS = 10 };

cofi_status results_open(results *out, const char *path, bool json, cofi_error *error)
{
    *out = (results){.format = json ? AS_JSON : console_shows(path) ? AS_TABLE : AS_CSV};
    return cofi_output_open(path, &out->output, error);
}

void results_flush(results *out)
{
    if (out->status == COFI_OK && out->used > 0) {
        if (isatty(STDOUT_FILENO))
            console_clear();
        out->status = cofi_output_write(out->output, out->buffer, out->used, &out->error);
    }
    out->used = 0;
}

/* Room for one key and value, with their punctuation. */
static char *begin(results *out)
{
    if (out->used + MOST_FORMATTED_BYTES + 128 > sizeof out->buffer)
        results_flush(out);
    return out->buffer + out->used;
}

static void end(results *out, const char *at)
{
    out->used = (size_t)(at - out->buffer);
}

static char *put_value(const results *out, char *at, const value *value)
{
    switch (value->type) {
    case VALUE_TEXT:
        return out->format == AS_CSV    ? cofi_format_csv(at, value->text)
               : out->format == AS_JSON ? format_for_json(at, value->text)
                                        : format_for_terminal(at, value->text);
    case VALUE_WHOLE:
        return cofi_format_whole(at, value->whole);
    case VALUE_FLOAT:
        return cofi_format_float(at, (float)value->real);
    case VALUE_FLAG:
        return stpcpy(at, value->flag ? "true" : "false");
    case VALUE_REAL:
    case VALUE_SCORE:
        break;
    }
    if (!isfinite(value->real))
        return stpcpy(at, out->format == AS_JSON ? "null" : "");
    if (out->format == AS_TABLE)
        return format_real(at, value->real, TABLE_DIGITS);
    return value->type == VALUE_SCORE ? format_score(at, value->real)
                                      : format_real(at, value->real, FULL_DIGITS);
}

static void put_line(results *out, const value *values, bool of_keys)
{
    for (const value *value = values; value->key; value++) {
        char *start = begin(out), *at = start;
        if (out->format == AS_JSON)
            at += sprintf(at, "%s\"%s\": ", value == values ? "{" : " ", value->key);
        at = of_keys ? stpcpy(at, value->key) : put_value(out, at, value);
        if (!value[1].key)
            at = out->format == AS_JSON ? stpcpy(at, "}\n") : stpcpy(at, "\n");
        else if (out->format == AS_TABLE)
            at += sprintf(at, "%*s",
                          at - start < COLUMN_WIDTH ? COLUMN_WIDTH - (int)(at - start) : 1, "");
        else
            *at++ = ',';
        end(out, at);
    }
}

void results_header(results *out, const value *values)
{
    if (!out->has_header && out->format != AS_JSON)
        put_line(out, values, true);
    out->has_header = true;
}

void results_row(results *out, const value *values)
{
    results_header(out, values);
    put_line(out, values, false);
}

void results_record(results *out, const value *values)
{
    if (out->format != AS_TABLE) {
        results_row(out, values);
        return;
    }
    for (const value *value = values; value->key; value++) {
        char *at = begin(out);
        at += sprintf(at, "%-*s", KEY_WIDTH, value->key);
        end(out, stpcpy(put_value(out, at, value), "\n"));
    }
}

bool results_carry_on(const results *out)
{
    return out->status == COFI_OK && !console_interrupted();
}

cofi_status results_close(results *out, cofi_status status, cofi_error *error)
{
    if (status == COFI_OK)
        results_flush(out);
    if (out->status != COFI_OK) {
        status = out->status;
        *error = out->error;
    }
    if (status == COFI_OK)
        status = cofi_output_commit(out->output, error);
    cofi_output_close(out->output);
    return status;
}

int results_finish(results *out, cofi_status status, cofi_error *error)
{
    return console_finish(results_close(out, status, error), error);
}
