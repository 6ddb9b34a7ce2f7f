#include "support/support.h"

#include "jobs/heatmap/font.h"

#include <png.h>
#include <stdlib.h>

SUITE(heatmap);

typedef struct {
    int width, height;
    uint8_t (*pixels)[3];
} picture;

static picture draw(const char *models)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    succeed("cofi heatmap %s -o map.png", models);
    cr_assert(png_image_begin_read_from_file(&png, "map.png"), "%s", png.message);
    png.format = PNG_FORMAT_RGB;
    picture read = {(int)png.width, (int)png.height, malloc(PNG_IMAGE_SIZE(png))};
    cr_assert(png_image_finish_read(&png, NULL, read.pixels, 0, NULL), "%s", png.message);
    return read;
}

/* The runs of red and of blue that one line of pixels crosses, as in "RBR". */
static const char *runs_at(picture picture, int y)
{
    enum { LEAST_RUN = 30 }; /* wider than the scale */
    static char runs[64];
    char *end = runs, last = 0;
    for (int x = 0, length = 0; x < picture.width; x++) {
        const uint8_t *pixel = picture.pixels[y * picture.width + x];
        int warmth = pixel[0] - pixel[2];
        char hue = (char)(warmth > 40 ? 'R' : warmth < -40 ? 'B' : 0);
        length = hue == last ? length + 1 : 1;
        last = hue;
        if (hue && length == LEAST_RUN)
            *end++ = hue;
    }
    *end = '\0';
    return runs;
}

enum { NEAR_THE_TOP = 76 };

static void train(const char *model, const char *ratings)
{
    write_file("r.csv", ratings);
    succeed("cofi train r.csv -o %s --solver cg --model plain --rank 2 --lambda 0.001", model);
}

Test(heatmap, is_red_for_high_and_blue_for_low_on_one_scale)
{
    train("high", "a,x,5\nb,x,4.8\n");
    train("low", "a,x,1\nb,x,1.2\n");
    picture both = draw("high low"), alone = draw("high");
    cr_assert_str_eq(runs_at(both, NEAR_THE_TOP), "RRBB");
    cr_assert(strchr(runs_at(alone, NEAR_THE_TOP), 'B'));
    free(both.pixels);
    free(alone.pixels);
}

Test(heatmap, lines_up_models_of_different_stores_by_id)
{
    train("first", "a,x,5\nb,x,1\nc,x,1\n");
    train("same", "d,x,1\nc,x,1\nc,y,1\nb,x,1\nb,y,1\na,x,5\n");
    train("opposite", "a,x,1\nb,x,5\nc,x,5\n");
    picture picture = draw("first same opposite");
    const char *runs = runs_at(picture, NEAR_THE_TOP);
    cr_assert_eq(strlen(runs), 9, "%s", runs);
    for (int i = 0; i < 3; i++)
        cr_assert(runs[i] == runs[3 + i] && runs[i] != runs[6 + i], "%s", runs);
    free(picture.pixels);
}

Test(heatmap, keeps_tastes_apart_when_it_averages)
{
    succeed(
        "awk 'BEGIN { for (u = 0; u < 20000; u++) for (n = 0; n < 8; n++) { i = int(rand() * "
        "700); print u \",\" i \",\" (u %% 3 == 2 ? 3 : u %% 3 == i %% 2 ? 5 : 1) } }' > r.csv && "
        "cofi train r.csv -o m --rank 2 --lambda 1 --epochs 40");
    picture picture = draw("m");
    cr_assert_lt(picture.width, 1000);
    cr_assert_str_eq(runs_at(picture, NEAR_THE_TOP + 80), "RB");
    cr_assert_str_eq(runs_at(picture, NEAR_THE_TOP + 420), "BR");
    free(picture.pixels);
}

Test(heatmap, gives_the_same_bytes_in_memory)
{
    train("m", "a,x,1\nb,y,1\na,y,1\n");
    cofi_model *model;
    cofi_image image;
    assert_ok(cofi_model_open("m", NULL, &model, &error));
    assert_ok(cofi_heatmap(&(cofi_panel){model, "m"}, 1, NULL, &image, &error));
    FILE *file = fopen("memory.png", "w");
    fwrite(image.png, 1, image.size, file);
    fclose(file);
    succeed("cofi heatmap m -o - | cmp - memory.png");
    cofi_image_free(&image);
    cofi_model_close(model);
}

Test(heatmap, refuses_too_many_models_and_leaves_nothing)
{
    train("m", "a,x,1\n");
    expect_failure("cofi heatmap m m m m m m m m m -o map.png", 2, "1 to 8 models");
    expect_failure("cofi heatmap m absent -o map.png", 1, "absent");
    train("other", "b,y,1\n");
    expect_failure("cofi heatmap m other -o map.png", 1, "other shares no user or item");
    succeed("test ! -e map.png && cofi heatmap m m m m m m m m -o map.png");
}

Test(heatmap, labels_with_what_the_font_has)
{
    const char text[] = "L\xC3\xA9on\n\xE6\x98\xA0\xE9!";
    label made = label_of((cofi_text){text, strlen(text)});
    cr_assert_str_eq(made.text, "Leon??"
                                "?!");
}
