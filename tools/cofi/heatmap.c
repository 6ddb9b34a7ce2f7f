#include "arguments.h"
#include "commands.h"
#include "console.h"

static cofi_status draw(const arguments *given, cofi_image *image, cofi_error *error)
{
    cofi_model *models[COFI_MAX_PANELS] = {0};
    cofi_panel panels[COFI_MAX_PANELS] = {0};
    cofi_status status = COFI_OK;
    for (size_t i = 0; status == COFI_OK && i < given->folder_count && i < COFI_MAX_PANELS; i++) {
        status = cofi_model_open(given->folders[i], &given->runtime, &models[i], error);
        panels[i] = (cofi_panel){models[i], given->folders[i]};
    }
    if (status == COFI_OK)
        status = cofi_heatmap(panels, given->folder_count, &given->runtime, image, error);
    for (size_t i = 0; i < COFI_MAX_PANELS; i++)
        cofi_model_close(models[i]);
    return status;
}

int heatmap_command(int argc, char **argv)
{
    arguments given;
    usage usage = {"MODEL...",
                   "Draw predicted ratings, items by users. Several models go side by side.",
                   .output = "FILE.png",
                   .takes_folder = true,
                   .takes_more_folders = true,
                   .has_no_json = true};
    arguments_parse(argc, argv, usage, &given);

    cofi_error error = {COFI_BAD_ARGUMENT, "a picture is not text: give -o FILE.png"};
    cofi_output *output = NULL;
    cofi_image image = {0};
    cofi_status status = console_shows(given.output)
                             ? error.status
                             : cofi_output_open(given.output, &output, &error);
    if (status == COFI_OK)
        status = draw(&given, &image, &error);
    if (status == COFI_OK)
        status = cofi_output_write(output, image.png, image.size, &error);
    if (status == COFI_OK)
        status = cofi_output_commit(output, &error);
    cofi_output_close(output);
    cofi_image_free(&image);
    return console_finish(status, &error);
}
