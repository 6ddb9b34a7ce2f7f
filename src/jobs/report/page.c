#include "jobs/report/page.h"

#include "input/inputs.h"
#include "jobs/report/curve.h"
#include "jobs/report/html.h"
#include "jobs/report/tables.h"
#include "model/settings.h"

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* What a pair is called. */
static const char *noun_for(const page *page)
{
    return page->info->store.counts ? "interaction" : "rating";
}

static void write_head(FILE *out, const page *page)
{
    const cofi_info *info = page->info;
    fputs("<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
          "<meta http-equiv='Content-Security-Policy' "
          "content=\"default-src 'none';style-src 'unsafe-inline';img-src data:\">\n<title>",
          out);
    html_string(out, page->title);
    fprintf(out, "</title>\n<style>\n%s</style></head><body>\n<h1>", html_style);
    html_string(out, page->title);
    fprintf(out, "</h1>\n<p>A model of rank %d, trained by %s for %d epoch%s on %s %s%s",
            info->settings.rank, cofi_solver_names()[info->settings.solver], info->epochs_done,
            plural((uint64_t)info->epochs_done), whole_numeral(info->store.ratings).text,
            noun_for(page), plural(info->store.ratings));
    if (info->settings.holdout > 0)
        fprintf(out, ", less %.3g%% held out", 100 * info->settings.holdout);
    fputs(".</p>\n", out);
    if (!info->complete)
        fprintf(out,
                "<p class='warning'>Training is unfinished, with %d of %d epochs done. <code>cofi "
                "resume</code> carries on.</p>\n",
                info->epochs_done, info->settings.epochs);
}

static void write_source(FILE *out, const page *page)
{
    const cofi_input *test = page->test;
    if (!test) {
        fputs(page->assessment.ground == ON_TRAINING ? "from the training data"
              : page->info->settings.holdout > 0     ? "held out for validation"
                                                     : "given for validation",
              out);
        return;
    }
    fputs("from <bdi>", out);
    const char *name = input_path(test, 0);
    html_string(out, strcmp(name, "-") == 0 ? "standard input" : name);
    fputs("</bdi>", out);
    if (test->more_count)
        fprintf(out, " and %zu more file%s", test->more_count, plural(test->more_count));
}

static void write_grounds(FILE *out, const page *page)
{
    static const char *const names[] = {
        [ON_TEST] = "test", [ON_VALIDATION] = "validation", [ON_TRAINING] = "training"};
    const cofi_metrics *metrics = &page->assessment.metrics;
    ground ground = page->assessment.ground;
    fprintf(out, "<h2>%s on the %s data</h2>\n<p>%s %s%s ", metrics->top ? "Ranking" : "Errors",
            names[ground], whole_numeral(metrics->all.ratings).text, noun_for(page),
            plural(metrics->all.ratings));
    write_source(out, page);
    if (metrics->top)
        fprintf(out, ", against the top %d items for %s user%s. Higher is better.</p>\n",
                metrics->top, whole_numeral(metrics->ranked_users).text,
                plural(metrics->ranked_users));
    else
        fputs(". Lower errors are better.</p>\n", out);

    if (ground == ON_TRAINING)
        fprintf(out,
                "<p class='warning'>The model was trained on these%s, so the figures show how well "
                "it fits, and not how well it predicts. For that, give <code>cofi report</code> a "
                "test file, or train with <code>--holdout</code>.</p>\n",
                metrics->top ? ", and the lists may hold them" : "");
    else if (ground == ON_VALIDATION && page->info->best_epoch)
        fputs("<p>These also chose the best epoch, so the figures are a little flattering.</p>\n",
              out);
    if (metrics->trained_on)
        fprintf(out, "<p class='warning'>%s of these pairs are also in the model's own data.</p>\n",
                whole_numeral(metrics->trained_on).text);
}

static void write_assessment(FILE *out, const page *page)
{
    const assessment *found = &page->assessment;
    const cofi_settings *settings = &page->info->settings;
    const histogram *activity = &page->survey.activity[USERS];
    write_grounds(out, page);
    if (!found->metrics.top) {
        fputs("<div class='cards'>\n", out);
        write_errors(out, &found->metrics, settings);
        fputs("</div><div class='cards'>\n", out);
        write_breakdown(out, (headings){"by rating", "Rating", "Ratings"}, &page->survey.values,
                        found->by_value, settings);
        write_breakdown(out, (headings){"by user activity", "Items rated", "Ratings"}, activity,
                        found->by_activity, settings);
        fputs("</div>\n", out);
    } else if (found->metrics.ranked_users) {
        fputs("<div class='cards'>\n", out);
        write_ranking(out, &found->metrics);
        write_breakdown(out, (headings){"by user activity", "Items seen", "Users"}, activity,
                        found->by_activity, settings);
        fputs("</div>\n", out);
    } else {
        fputs("<p class='warning'>The model knows none of these users.</p>\n", out);
    }
}

static void write_fact(FILE *out, const char *name, const char *value, const char *unit)
{
    fprintf(out, "<div><dt>%s</dt><dd>%s%s</dd></div>\n", name, value, unit);
}

static void write_data(FILE *out, const page *page)
{
    const cofi_store_info *store = &page->info->store;
    const char *pairs = store->counts ? "Interactions" : "Ratings";
    double density = (double)store->ratings / (double)store->users / (double)store->items;
    fputs("<h2>Data</h2>\n<dl>\n", out);
    write_fact(out, pairs, whole_numeral(store->ratings).text, "");
    write_fact(out, "Users", whole_numeral(store->users).text, "");
    write_fact(out, "Items", whole_numeral(store->items).text, "");
    write_fact(out, "Density", value_numeral(100 * density).text, "%");
    write_fact(out, "Mean", value_numeral(store->mean).text, "");
    write_fact(out, "Standard deviation", value_numeral(store->deviation).text, "");
    if (store->duplicates)
        write_fact(out, "Repeats merged", whole_numeral(store->duplicates).text, "");
    fputs("</dl><div class='cards'>\n", out);
    write_histogram(out, (headings){"Values", "Value", pairs}, &page->survey.values);
    write_histogram(out, (headings){"Items per user", "Items", "Users"},
                    &page->survey.activity[USERS]);
    write_histogram(out, (headings){"Users per item", "Users", "Items"},
                    &page->survey.activity[ITEMS]);
    fputs("</div>\n", out);
}

/* NULL for a setting that is 0, off or the first choice. */
static const char *setting_text(const field *field, const void *value, numeral *room)
{
    if (field->type == FIELD_FLAG)
        return *(const bool *)value ? "yes" : NULL;
    if (field->type == FIELD_CHOICE)
        return *(const int *)value ? field->names()[*(const int *)value] : NULL;
    if (field->type == FIELD_REAL)
        *room = value_numeral(*(const double *)value);
    else
        *room = whole_numeral(field->type == FIELD_LONG ? *(const uint64_t *)value
                                                        : *(const unsigned *)value);
    return strcmp(room->text, "0") != 0 ? room->text : NULL;
}

static void write_settings(FILE *out, const cofi_info *info)
{
    fputs("<h2>Settings</h2>\n<p>Those that are 0 or off are left out.</p>\n<dl>\n", out);
    for (const field *field = settings_fields; field->key; field++) {
        numeral room;
        const char *text =
            setting_text(field, (const char *)&info->settings + field->offset, &room);
        if (text)
            write_fact(out, field->key, text, "");
    }
    if (info->noise > 0)
        write_fact(out, "noise, as learned", value_numeral(info->noise).text, "");
    fputs("</dl>\n", out);
}

static void write_heatmap(FILE *out, const cofi_image *image)
{
    fprintf(out,
            "<h2>Predictions</h2>\n<p>Every item by every user, from blue for low to red for high. "
            "Those of like taste are together.</p>\n<div class='cards'><div class='card paper'>"
            "<img alt='A heatmap of the predictions' width='%d' height='%d' "
            "src='data:image/png;base64,",
            image->width, image->height);
    html_base64(out, image->png, image->size);
    fputs("'></div></div>\n", out);
}

static void write_items(FILE *out, const char *title, const item_list *list, bool with_values)
{
    fprintf(out, "<div><p>%s%s</p><ol>\n", title, list->count ? "" : ": nothing");
    for (const mention *item = list->items; item < list->items + list->count; item++) {
        fputs("<li><bdi>", out);
        html_text(out, name_of(item));
        fputs("</bdi>", out);
        if (with_values)
            fprintf(out, "&ensp;<small>%s</small>", value_numeral(item->value).text);
        fputs("</li>\n", out);
    }
    fputs("</ol></div>\n", out);
}

static void write_samples(FILE *out, const page *page)
{
    const cofi_store_info *store = &page->info->store;
    fputs("<h2>Sample recommendations</h2>\n<p>What <code>cofi recommend</code> gives a few users, "
          "from the less active to the more.</p>\n<div class='cards'>\n",
          out);
    for (size_t i = 0; i < page->samples.count; i++) {
        const user_sample *sample = &page->samples.users[i];
        fputs("<div class='card wide'><h3>User <bdi>", out);
        html_text(out, name_of(&sample->user));
        fprintf(out, "</bdi>&ensp;<small>%s %s%s</small></h3><div class='lists'>\n",
                whole_numeral(sample->ratings).text, noun_for(page), plural(sample->ratings));
        write_items(out, "Liked", &sample->liked, store->min < store->max);
        write_items(out, "Recommended", &sample->recommended, false);
        fputs("</div></div>\n", out);
    }
    fputs("</div>\n", out);
}

void page_write(FILE *out, const page *page)
{
    write_head(out, page);
    write_assessment(out, page);
    fputs("<h2>Learning curve</h2>\n", out);
    curve_write(out, page->info, page->curve.data, page->curve.size / sizeof(curve_point));
    write_data(out, page);
    write_settings(out, page->info);
    write_heatmap(out, &page->heatmap);
    write_samples(out, page);
    fputs("<footer>Written by cofi " COFI_VERSION ", of the model whose digest is <bdi>", out);
    html_string(out, page->info->digest);
    fputs("</bdi>.</footer>\n</body></html>\n", out);
}
