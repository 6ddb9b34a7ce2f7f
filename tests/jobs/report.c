#include "support/support.h"

#include "jobs/report/html.h"

#include <stdarg.h>

SUITE(report);

/* Writes p.html, and returns its text with a blank for each run of tags. */
static const char *report(const char *arguments)
{
    static char text[sizeof(outcome)];
    succeed("cofi report %s -o p.html", arguments);
    snprintf(text, sizeof text, "%s",
             succeed("sed '1,/<body>/d' p.html | tr '\\n' ' ' | sed -E 's/<[^>]*>|&e[nm]sp;/ /g; "
                     "s/ +/ /g'"));
    return text;
}

PRINTF_LIKE(2) static void assert_shows(const char *page, const char *format, ...)
{
    char part[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    assert_contains(page, part);
}

Test(report, gives_the_figures_of_eval_from_a_file_or_a_pipe)
{
    make_split(300, 200, 9000);
    succeed("cofi train r.csv -o m --epochs 3");
    const char *page = report("m test.csv"), *found = succeed("cofi eval m test.csv --json");
    assert_contains(page, "Errors on the test data");
    assert_shows(page, "RMSE %.4f %.4f %.4f MAE %.4f", json_figure(found, "rmse"),
                 json_figure(found, "bias_rmse"), json_figure(found, "mean_rmse"),
                 json_figure(found, "mae"));
    succeed("cat test.csv | cofi report m - -o - --threads 3 | sed 's/standard input/test.csv/' | "
            "cmp - p.html");
}

Test(report, breaks_errors_down_as_eval_does_on_each_part)
{
    make_split(300, 200, 9000);
    succeed("cofi train r.csv -o m --epochs 3");
    const char *page = report("m test.csv");
    const char *part = succeed("awk -F, '$3 == 4' test.csv | cofi eval m - --json");
    assert_shows(page, " 4 %.4f %.4f %.0f ", json_figure(part, "rmse"),
                 json_figure(part, "bias_rmse"), json_figure(part, "ratings"));
    part = succeed("awk -F, 'NR == FNR { n[$1]++; next } n[$1] >= 20 && n[$1] < 50' r.csv test.csv "
                   "| cofi eval m - --json");
    assert_shows(page, " 20–49 %.4f %.4f %.0f ", json_figure(part, "rmse"),
                 json_figure(part, "bias_rmse"), json_figure(part, "ratings"));
}

Test(report, breaks_ranking_down_beside_the_most_popular)
{
    make_split(300, 200, 9000);
    succeed("cofi train r.csv -o m --solver ials --rank 4 --epochs 2");
    const char *page = report("m test.csv"), *found = succeed("cofi eval m test.csv --json");
    cr_assert_not(strstr(page, "RMSE"));
    assert_shows(page, "Most popular NDCG %.4f %.4f Recall %.4f", json_figure(found, "ndcg"),
                 json_figure(found, "popular_ndcg"), json_figure(found, "recall"));
    found = succeed("awk -F, 'NR == FNR { n[$1]++; next } n[$1] >= 20 && n[$1] < 50' r.csv "
                    "test.csv | cofi eval m - --json");
    assert_shows(page, " 20–49 %.4f %.4f %.0f ", json_figure(found, "ndcg"),
                 json_figure(found, "popular_ndcg"), json_figure(found, "ranked_users"));
    write_file("strangers.csv", "nobody,1,5\n");
    assert_contains(report("m strangers.csv"), "knows none of these users");
}

Test(report, falls_back_on_the_validation_ratings)
{
    make_split(300, 200, 9000);
    succeed("echo 1,new,4 >> test.csv && echo 1,newer,4 >> test.csv");
    for (const char *const *solver = (const char *[]){"sgd", "ials", NULL}; *solver; solver++) {
        succeed("cofi train r.csv -o m --force --solver %s --epochs 2 --validate test.csv",
                *solver);
        report("m test.csv");
        succeed("grep '<tr>' p.html > rows");
        assert_contains(report("m"), "on the validation data");
        succeed("grep '<tr>' p.html | cmp - rows");
    }
}

Test(report, keeps_a_holdout_unseen_and_marks_the_best_epoch)
{
    make_ratings("r.csv", 300, 200, 9000);
    succeed("cofi train r.csv -o m --solver ials --rank 4 --holdout 0.2 --patience 2");
    int best = (int)json_figure(succeed("cofi info m --json"), "best_epoch");
    const char *page = report("m"), *ndcg = strstr(page, "Most popular NDCG ");
    cr_assert(ndcg && !strstr(page, "also in the model"));
    assert_shows(page, "best: %.6s at epoch %d ", ndcg + strlen("Most popular NDCG "), best);
}

Test(report, warns_that_training_ratings_flatter)
{
    make_ratings("r.csv", 300, 200, 9000);
    succeed("cofi train r.csv -o m --epochs 2 && cofi train r.csv -o lists --solver ials --rank 4");
    const char *page = report("m");
    assert_contains(page, "Errors on the training data");
    assert_contains(page, "not how well it predicts");
    assert_shows(page, "RMSE %.4f", json_figure(succeed("cofi eval m r.csv --json"), "rmse"));
    assert_contains(report("m r.csv"), "of these pairs are also in the model");
    cr_assert_not(strstr(report("lists"), "NDCG 0.0"),
                  "the lists must be able to hold what was seen");
}

Test(report, gives_log_loss_and_accuracy_for_likes)
{
    make_ratings("stars.csv", 300, 200, 9000);
    succeed("awk -F, 'NR > 1 { print $1 \",\" $2 \",\" ($3 > 3 ? 1 : -1) }' stars.csv > r.csv && "
            "cofi train r.csv -o m --loss logistic --epochs 3");
    const char *page = report("m"), *found = succeed("cofi eval m r.csv --json");
    assert_shows(page, "Log loss %.4f %.4f %.4f Accuracy %.4f", json_figure(found, "log_loss"),
                 json_figure(found, "bias_log_loss"), json_figure(found, "mean_log_loss"),
                 json_figure(found, "accuracy"));
    assert_contains(page, "Log loss by rating");
}

Test(report, works_for_every_solver_on_three_ratings)
{
    write_file("r.csv", "a,x,5\nb,x,4\nb,y,1\n");
    for (const char *const *solver = cofi_solver_names() + 1; *solver; solver++) {
        succeed("cofi train r.csv -o %s --solver %s --rank 2 --epochs 4", *solver, *solver);
        const char *page = report(*solver);
        assert_contains(page, "Ratings 3 Users 2 Items 2 Density 75%");
        assert_contains(page, "Value Ratings 1 1 4 1 5 1 Items per user Items Users 1 1 2–4 1 ");
        assert_contains(page, "User a 1 rating Liked x 5 Recommended y ");
        assert_contains(page, "User b 2 ratings Liked x 4 Recommended: nothing ");
        succeed("! grep -v base64 p.html | grep -E '\\b(nan|inf)\\b'");
    }
}

Test(report, groups_values_that_are_no_scale)
{
    succeed("seq 0 100 | awk '{ print $1 \",x,\" $1 / 10 }' | cofi train - -o real --epochs 1");
    assert_contains(report("real"), "Value Ratings 0–1 10 1–2 10 ");
    write_file("plays.csv", "user,item,plays\na,x,1\na,y,3\nb,x,4\nb,z,30\n");
    succeed("cofi train plays.csv -o plays --rank 2");
    assert_contains(report("plays"), "Value Interactions 1 1 2–4 2 5–9 0 10–19 0 20–49 1 ");
}

Test(report, says_that_a_model_is_unfinished)
{
    make_ratings("r.csv", 300, 200, 9000);
    cofi_train_options options = cofi_train_defaults();
    options.run.runtime.on_progress = stop_at_once;
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &options, NULL, &error), COFI_CANCELLED);
    assert_contains(report("m"), "Training is unfinished");
}

Test(report, keeps_ids_and_titles_as_text)
{
    write_file("r.csv", "user,item,rating\n<script>a,x,5\nJos\xE9,y,5\n\"two\nlines\",z,1\n");
    write_file("titles.csv", "item,title\nx,\"<img src=\"\"&'>\"\ny,Am\xC3\xA9lie\n");
    succeed("cofi train r.csv -o m --names titles.csv && cp r.csv '<i>.csv'");
    const char *page = report("m '<i>.csv' --title '</title><script>'");
    assert_contains(page, "User &#60;script&#62;a ");
    assert_contains(page, "User Jos&#233; ");
    assert_contains(page, "User two&#9226;lines ");
    assert_contains(page, "&#60;img src=&#34;&#38;&#39;&#62;");
    assert_contains(page, "Am\xC3\xA9lie");
    assert_contains(page, "from &#60;i&#62;.csv");
    succeed(
        "iconv -f UTF-8 -t UTF-8 p.html >/dev/null && ! grep -E '<script|href|url\\(|://' p.html");
}

Test(report, embeds_the_heatmap)
{
    write_file("r.csv", "a,x,5\nb,x,4\nb,y,1\n");
    succeed("cofi train r.csv -o m");
    cofi_model *model;
    cofi_image image;
    assert_ok(cofi_model_open("m", NULL, &model, &error));
    assert_ok(cofi_report(model, "p.html", NULL, &error));
    assert_ok(cofi_heatmap(&(cofi_panel){model}, 1, NULL, &image, &error));
    FILE *png = fopen("map.png", "w");
    cr_assert(png && fwrite(image.png, image.size, 1, png) == 1 && fclose(png) == 0);
    succeed("sed -n \"s/.*base64,\\([^']*\\).*/\\1/p\" p.html | base64 -d | cmp - map.png");
    cofi_image_free(&image);
    cofi_model_close(model);
}

Test(report, pads_base64)
{
    char text[16] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    for (size_t size = 1; size <= 3; size++)
        html_base64(out, "foo", size);
    fclose(out);
    cr_assert_str_eq(text, "Zg==Zm8=Zm9v");
}

Test(report, leaves_the_old_page_when_it_fails)
{
    write_file("r.csv", "a,x,5\nb,x,4\nb,y,1\n");
    write_file("bad.csv", "a,x,5\nb,x,five\n");
    succeed("cofi train r.csv -o m && echo old > p.html");
    expect_failure("cofi report m bad.csv -o p.html", 1, "bad.csv:2");
    expect_failure("FAULT='disk 2' cofi-faulty report m -o p.html", 1, "cofi: ");
    expect_failure("cofi report m -o /dev/full", 1, "No space");
    cr_assert_str_eq(succeed("cat p.html"), "old\n");
}
