#include "commands.h"
#include "run.h"

int resume_command(int argc, char **argv)
{
    int epochs = 0;
    cofi_run_options run = cofi_train_defaults().run;
    const option options[] = {
        {"epochs", "N", OPTION_COUNT, &epochs, "extend the run to N epochs in all"},
        checkpoint_option(&run),
        {0},
    };
    arguments given;
    usage usage = {"MODEL", "Carry on training from the last checkpoint.", .takes_folder = true,
                   .device = &run.device, .options = options};
    arguments_parse(argc, argv, usage, &given);

    results out;
    cofi_error error;
    cofi_status status = run_attach(&run, &given, given.output, &out, &error);
    if (status == COFI_OK)
        status = cofi_resume(given.folder, epochs, &run, NULL, &error);
    return results_finish(&out, status, &error);
}
