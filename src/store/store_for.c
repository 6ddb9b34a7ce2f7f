/* Takes ratings that may already be a store. */
#include "store/convert.h"

#include "base/folder.h"

bool input_is_store(const cofi_input *input)
{
    if (!input->path)
        return false;
    cofi_error ignored;
    folder_kind kind;
    bool is_ours = !folder_kind_at(input->path, &kind, &ignored) || kind != FOLDER_OTHER;
    return is_ours && input->more_count == 0;
}

store *store_for(const cofi_input *ratings, folder *folder, const job *job, cofi_error *error)
{
    store_record record;
    if (input_is_store(ratings))
        return store_open_path(ratings->path, error);
    return convert_into(folder, ratings, job, &record, error)
               ? store_open(folder_file(folder), &record, error)
               : NULL;
}
