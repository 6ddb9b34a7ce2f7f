/* Gathers what the page shows in phases, each of which has the whole budget, and then writes it. */
#include <cofi/report.h>

#include "input/inputs.h"
#include "jobs/report/page.h"
#include "model/checkpoint.h"

#include <cofi/output.h>

#include <locale.h>

static bool measure(page *page, const cofi_model *model, const job *job, cofi_error *error)
{
    bool ok = assessment_fits(model, page->test, job, error) &&
              survey_take(&page->survey, model->store, job, error);
    memory_trim();
    ok = ok && assess(&page->assessment, model, page->test, &page->survey, job, error);
    if (ok)
        samples_choose(&page->samples, model->store, &page->survey);
    free(page->survey.user_groups);
    page->survey.user_groups = NULL;
    memory_trim();
    return ok;
}

static bool gather(page *page, const cofi_model *model, const cofi_runtime *runtime,
                   cofi_error *error)
{
    job job;
    if (!job_begin(&job, runtime, error))
        return false;
    job.held += store_memory(model->store);
    bool ok = measure(page, model, &job, error) && samples_fill(&page->samples, model, &job, error);
    memory_trim();
    return ok && cofi_heatmap(&(cofi_panel){model}, 1, runtime, &page->heatmap, error) == COFI_OK &&
           checkpoint_read_curve(model->factors, &page->curve, error);
}

typedef struct {
    cofi_output *output;
    cofi_error *error;
    bool ok;
} sink;

static ssize_t write_bytes(void *context, const char *bytes, size_t size)
{
    sink *sink = context;
    sink->ok = sink->ok && cofi_output_write(sink->output, bytes, size, sink->error) == COFI_OK;
    return sink->ok ? (ssize_t)size : 0;
}

/* CSS and SVG need a decimal point, whatever locale the caller has. */
static bool write_page(const page *page, cofi_output *output, cofi_error *error)
{
    sink sink = {output, error, true};
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return fail_memory(error);
    locale_t before = uselocale(plain);
    FILE *out = fopencookie(&sink, "w", (cookie_io_functions_t){.write = write_bytes});
    if (out) {
        page_write(out, page);
        fclose(out);
    }
    freelocale(uselocale(before));
    return out ? sink.ok : fail_memory(error);
}

cofi_status cofi_report(const cofi_model *model, const char *path,
                        const cofi_report_options *options, cofi_error *error)
{
    cofi_report_options wanted = options ? *options : (cofi_report_options){0};
    page *page = allocate(1, sizeof *page, error);
    if (!page)
        return error->status;
    page->title = wanted.title ? wanted.title : "A cofi model";
    page->test = input_is_given(&wanted.test) ? &wanted.test : NULL;
    page->info = &model->info;

    cofi_output *output = NULL;
    bool ok = cofi_output_check(path, &wanted.test, error) == COFI_OK &&
              cofi_output_open(path, &output, error) == COFI_OK &&
              gather(page, model, &wanted.runtime, error) && write_page(page, output, error) &&
              cofi_output_commit(output, error) == COFI_OK;
    cofi_output_close(output);
    cofi_image_free(&page->heatmap);
    buffer_free(&page->curve);
    free(page);
    return status_of(ok, error);
}
