#include "store/reading_record.h"

#include "base/text.h"
#include "input/bytes/stream.h"

#define TEXT(key)                                                                               \
    {                                                                                           \
#key, FIELD_TEXT, offsetof(reading_record, key), .size = OPTION_BYTES, .optional = true \
    }

const field reading_record_fields[] = {
    {"has_any", FIELD_FLAG, offsetof(reading_record, has_any)},
    TEXT(user_column),
    TEXT(item_column),
    TEXT(rating_column),
    TEXT(time_column),
    TEXT(missing),
    TEXT(time_format),
    {"transpose", FIELD_FLAG, offsetof(reading_record, transpose)},
    {"duplicates", FIELD_CHOICE, offsetof(reading_record, duplicates),
     .names = cofi_duplicates_names},
    {0},
};

static bool keep(reading_record *record, char kept[OPTION_BYTES], const char *option,
                 cofi_error *error)
{
    record->has_any |= option != NULL;
    return !option ||
           (memccpy(kept, option, '\0', OPTION_BYTES) && text_is_utf8(as_text(option))) ||
           fail(error, COFI_BAD_ARGUMENT, "\"%.40s\" must be UTF-8, and under %d bytes", option,
                OPTION_BYTES);
}

/* A table's columns belong to that table: the next one comes from other code, with its own. */
bool reading_record_of(const cofi_input *input, reading_record *record, cofi_error *error)
{
    *record = (reading_record){.has_any = input->transpose || input->duplicates,
                               .transpose = input->transpose,
                               .duplicates = input->duplicates};
    return keep(record, record->missing, input->missing, error) &&
           keep(record, record->time_format, input->time_format, error) &&
           (input->table || (keep(record, record->user_column, input->user_column, error) &&
                             keep(record, record->item_column, input->item_column, error) &&
                             keep(record, record->rating_column, input->rating_column, error) &&
                             keep(record, record->time_column, input->time_column, error)));
}

static void recall(const char **option, const char *kept, const char *name, const job *job)
{
    if (*option || !*kept)
        return;
    *option = kept;
    job_notice(job, "reading with --%s %s, as the model's ratings were read", name, kept);
}

void reading_record_apply(const reading_record *record, cofi_input *input, const job *job)
{
    recall(&input->missing, record->missing, "missing", job);
    recall(&input->time_format, record->time_format, "time-format", job);
    input->duplicates = input->duplicates ? input->duplicates : record->duplicates;

    /* Naming either side's column describes a file with a layout of its own. */
    if (input->user_column || input->item_column)
        return;
    if (record->transpose && !input->transpose)
        job_notice(job, "reading with --transpose, as the model's ratings were read");
    input->transpose |= record->transpose;
    if (input->table)
        return;
    recall(&input->user_column, record->user_column, "user-column", job);
    recall(&input->item_column, record->item_column, "item-column", job);
    recall(&input->rating_column, record->rating_column, "rating-column", job);
    recall(&input->time_column, record->time_column, "time-column", job);
}
