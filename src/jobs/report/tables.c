#include "jobs/report/tables.h"

#include "base/arithmetic.h"
#include "jobs/report/curve.h"
#include "jobs/report/html.h"
#include "model/settings.h"

static const char end_of_table[] = "</tbody></table></div>\n";

static void begin_row(FILE *out, const histogram *histogram, size_t group)
{
    double from = histogram->from[group], to = histogram->to[group];
    fprintf(out, "<tr><th>%s", value_numeral(from).text);
    if (to > from)
        fprintf(out, "%s%s", from < 0 ? " to " : "–", value_numeral(to).text);
    fputs("</th>", out);
}

static void write_bar(FILE *out, const char *class, double length, double longest)
{
    fprintf(out, "<i class='%s' style='width:%.1f%%'></i>", class,
            length > 0 && isfinite(longest) ? fmax(100 * length / longest, 1) : 0);
}

void write_histogram(FILE *out, headings headings, const histogram *histogram)
{
    size_t first = MOST_GROUPS, last = 0;
    uint64_t most = 0;
    for (size_t group = 0; group < histogram->groups; group++) {
        if (histogram->counts[group] == 0)
            continue;
        first = smaller(first, group);
        last = group;
        most = larger(most, histogram->counts[group]);
    }
    fprintf(out,
            "<div class='card'><h3>%s</h3><table>\n"
            "<thead><tr><th>%s</th><th></th><th>%s</th></tr></thead><tbody>\n",
            headings.title, headings.groups, headings.counts);
    for (size_t group = first; group <= last; group++) {
        begin_row(out, histogram, group);
        fputs("<td class='bars'>", out);
        write_bar(out, "model", (double)histogram->counts[group], (double)most);
        fprintf(out, "</td><td>%s</td></tr>\n", whole_numeral(histogram->counts[group]).text);
    }
    fputs(end_of_table, out);
}

static double figure_of(outcomes outcomes, const cofi_settings *settings)
{
    return outcomes.lists ? outcomes.ndcg / (double)outcomes.lists
                          : errors_by(errors_of(outcomes.errors), settings->loss);
}

void write_breakdown(FILE *out, headings headings, const histogram *groups,
                     const outcomes found[][WAYS], const cofi_settings *settings)
{
    double longest = 0;
    for (size_t group = 0; group < groups->groups; group++)
        for (way way = BY_MODEL; way <= BY_BASELINE; way++)
            longest = fmax(longest, figure_of(found[group][way], settings));
    fprintf(out,
            "<div class='card'><h3>%s %s</h3><table>\n<thead><tr><th>%s</th><th></th>"
            "<th><i class='key model'></i>Model</th><th><i class='key other'></i>%s</th>"
            "<th>%s</th></tr></thead><tbody>\n",
            metric_title(settings), headings.title, headings.groups,
            solver_is(settings, IMPLICIT) ? "Popular" : "Biases", headings.counts);
    for (size_t group = 0; group < groups->groups; group++) {
        const outcomes *of = found[group];
        uint64_t count = of[BY_MODEL].lists + of[BY_MODEL].errors.count;
        if (count == 0)
            continue;
        double model = figure_of(of[BY_MODEL], settings),
               baseline = figure_of(of[BY_BASELINE], settings);
        begin_row(out, groups, group);
        fputs("<td class='bars pair'>", out);
        write_bar(out, "model", model, longest);
        write_bar(out, "other", baseline, longest);
        fprintf(out, "</td><td><b>%s</b></td><td>%s</td><td>%s</td></tr>\n",
                metric_numeral(model).text, metric_numeral(baseline).text,
                whole_numeral(count).text);
    }
    fputs(end_of_table, out);
}

/* The first figure is the model's. One that does not apply leaves the row out. */
static void write_figures(FILE *out, const char *name, const double *figures, size_t count)
{
    if (isnan(figures[0]))
        return;
    fprintf(out, "<tr><th>%s</th><td><b>%s</b></td>", name, metric_numeral(figures[0]).text);
    for (size_t i = 1; i < count; i++)
        fprintf(out, "<td>%s</td>", metric_numeral(figures[i]).text);
    fputs("</tr>\n", out);
}

static void write_part(FILE *out, const char *name, cofi_errors errors, cofi_loss loss)
{
    fprintf(out, "<tr><th>%s</th><td><b>%s</b></td><td>%s</td></tr>\n", name,
            metric_numeral(errors_by(errors, loss)).text, whole_numeral(errors.ratings).text);
}

static void begin_figures(FILE *out, const char *title, const char *first, const char *others)
{
    fprintf(out,
            "<div class='card'><h3>%s</h3><table class='figures'>\n"
            "<thead><tr><th></th><th>%s</th>%s</tr></thead><tbody>\n",
            title, first, others);
}

void write_errors(FILE *out, const cofi_metrics *metrics, const cofi_settings *settings)
{
    cofi_errors model = metrics->all, biases = metrics->by_biases, mean = metrics->by_mean;
    begin_figures(out, "Beside the baselines", "Model", "<th>Biases alone</th><th>Mean alone</th>");
    write_figures(out, "Log loss", (double[]){model.log_loss, biases.log_loss, mean.log_loss}, 3);
    write_figures(out, "Accuracy", (double[]){model.accuracy, biases.accuracy, mean.accuracy}, 3);
    write_figures(out, "RMSE", (double[]){model.rmse, biases.rmse, mean.rmse}, 3);
    write_figures(out, "MAE", (double[]){model.mae, biases.mae, mean.mae}, 3);
    fputs(end_of_table, out);
    if (metrics->seen.ratings == model.ratings)
        return;
    begin_figures(out, "Seen and unseen in training", metric_title(settings), "<th>Ratings</th>");
    write_part(out, "Both seen", metrics->seen, settings->loss);
    write_part(out, "Unseen user", metrics->unseen_user, settings->loss);
    write_part(out, "Unseen item", metrics->unseen_item, settings->loss);
    fputs(end_of_table, out);
}

void write_ranking(FILE *out, const cofi_metrics *metrics)
{
    cofi_ranking model = metrics->ranking, popular = metrics->popular;
    begin_figures(out, "Beside the baseline", "Model", "<th>Most popular</th>");
    write_figures(out, "NDCG", (double[]){model.ndcg, popular.ndcg}, 2);
    write_figures(out, "Recall", (double[]){model.recall, popular.recall}, 2);
    write_figures(out, "Precision", (double[]){model.precision, popular.precision}, 2);
    write_figures(out, "MAP", (double[]){model.map, popular.map}, 2);
    write_figures(out, "Hit rate", (double[]){model.hit_rate, popular.hit_rate}, 2);
    write_figures(out, "Coverage", (double[]){model.coverage, popular.coverage}, 2);
    fputs(end_of_table, out);
}
