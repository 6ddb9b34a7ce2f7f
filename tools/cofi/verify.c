#include "arguments.h"
#include "commands.h"
#include "results.h"

int verify_command(int argc, char **argv)
{
    arguments given;
    arguments_parse(
        argc, argv,
        (usage){"DATA|MODEL", "Check every checksum of a store or a model.", .takes_folder = true},
        &given);

    results out;
    cofi_error error;
    cofi_verified verified;
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_verify(given.folder, &given.runtime, &verified, &error);
    if (status == COFI_OK)
        results_record(&out, (value[]){FLAG("intact", true),
                                       WHOLE("files", verified.files),
                                       WHOLE("bytes", verified.bytes),
                                       {0}});
    return results_finish(&out, status, &error);
}
