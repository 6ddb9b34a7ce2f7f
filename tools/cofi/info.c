#include "arguments.h"
#include "commands.h"
#include "describe.h"

int info_command(int argc, char **argv)
{
    arguments given;
    arguments_parse(argc, argv,
                    (usage){"DATA|MODEL", "Describe a store or a model.", .takes_folder = true},
                    &given);

    results out;
    cofi_error error;
    cofi_info info;
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_describe(given.folder, &info, &error);
    if (status == COFI_OK && info.is_model)
        describe_model(&out, &info);
    else if (status == COFI_OK)
        describe_store(&out, &info.store);
    return results_finish(&out, status, &error);
}
