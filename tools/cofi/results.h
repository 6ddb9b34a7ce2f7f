/* Results: an aligned table on a terminal, JSON lines on request, and otherwise CSV. */
#ifndef PROGRAM_RESULTS_H
#define PROGRAM_RESULTS_H

#include <cofi/cofi.h>

#include <string.h>

typedef struct {
    const char *key;
    enum { VALUE_TEXT, VALUE_WHOLE, VALUE_REAL, VALUE_SCORE, VALUE_FLOAT, VALUE_FLAG } type;
    union {
        cofi_text text;
        uint64_t whole;
        double real; /* NAN when there is none */
        bool flag;
    };
} value;

#define TEXT(key, string) ((value){key, VALUE_TEXT, .text = {string, strlen(string)}})
#define ID(key, id) ((value){key, VALUE_TEXT, .text = (id)})
#define WHOLE(key, number) ((value){key, VALUE_WHOLE, .whole = (uint64_t)(number)})
#define REAL(key, number) ((value){key, VALUE_REAL, .real = (number)})
#define SCORE(key, number) ((value){key, VALUE_SCORE, .real = (number)}) /* seven digits, fast */
#define FLOAT(key, number) ((value){key, VALUE_FLOAT, .real = (number)}) /* exactly */
#define FLAG(key, truth) ((value){key, VALUE_FLAG, .flag = (truth)})

enum { RESULTS_BUFFER_BYTES = 64 * 1024 };

typedef struct {
    enum { AS_CSV, AS_JSON, AS_TABLE } format;
    cofi_output *output;
    cofi_status status; /* of the first write that failed; later ones do nothing */
    cofi_error error;
    bool has_header;
    size_t used;
    char buffer[RESULTS_BUFFER_BYTES];
} results;

cofi_status results_open(results *out, const char *path, bool json, cofi_error *error);

/* Comes with the first row, so this is only needed where there may be none. */
void results_header(results *out, const value *values);

/* One of many. The values end with one that has no key. */
void results_row(results *out, const value *values);

/* The only one: a terminal gets a line for each value. */
void results_record(results *out, const value *values);

void results_flush(results *out);

/* For a sink to return: false once a write has failed, or a signal has come. */
bool results_carry_on(const results *out);

/* Commits the output if `status` is COFI_OK and every write went well. Returns the outcome. */
cofi_status results_close(results *out, cofi_status status, cofi_error *error);

/* Closes, reports a failure, and returns the exit status. */
int results_finish(results *out, cofi_status status, cofi_error *error);

#endif
