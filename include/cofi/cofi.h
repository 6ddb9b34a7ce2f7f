/*
 * cofi: collaborative filtering on ratings that need not fit in memory.
 *
 * Train a model and measure it:
 *
 *     cofi_error error;
 *     cofi_input ratings = {.path = "ratings.csv"}, test = {.path = "test.csv"};
 *     cofi_train_options options = cofi_train_defaults();
 *     options.settings.rank = 64;
 *
 *     cofi_model *model = NULL;
 *     cofi_metrics metrics;
 *     if (cofi_train(&ratings, "movies.model", &options, &model, &error) == COFI_OK &&
 *         cofi_evaluate(model, &test, NULL, &metrics, &error) == COFI_OK)
 *         printf("RMSE %.4f\n", metrics.all.rmse);
 *     else
 *         fprintf(stderr, "%s\n", error.message);
 *     cofi_model_close(model);
 *
 * The headers follow the way that data flows:
 *
 *     common.h                         errors, limits and progress, for every call
 *     store.h, table.h                 ratings in files or in memory, and the store
 *     split.h, synth.h                 test sets, and generated ratings
 *     train.h, settings.h, team.h      training, and resuming it
 *     tune.h, update.h, cost.h         choosing settings, new ratings, and the objective
 *     model.h, recommend.h, factors.h  predictions, top-N lists, and what was learned
 *     evaluate.h, report.h, heatmap.h  how good a model is
 *     inspect.h, export.h              what a folder holds, and other programs' formats
 *     output.h, format.h               for writing results as the program does
 *
 * Start an options struct from its cofi_*_defaults() where there is one, and otherwise from zeros.
 * A pointer may be NULL only where that is stated. A call that fails to open something gives NULL.
 * The library never prints, exits or installs signal handlers, and it has no mutable globals.
 */
#ifndef COFI_COFI_H
#define COFI_COFI_H

#include <cofi/common.h>
#include <cofi/cost.h>
#include <cofi/evaluate.h>
#include <cofi/export.h>
#include <cofi/factors.h>
#include <cofi/format.h>
#include <cofi/heatmap.h>
#include <cofi/inspect.h>
#include <cofi/model.h>
#include <cofi/output.h>
#include <cofi/recommend.h>
#include <cofi/report.h>
#include <cofi/split.h>
#include <cofi/store.h>
#include <cofi/synth.h>
#include <cofi/table.h>
#include <cofi/team.h>
#include <cofi/train.h>
#include <cofi/tune.h>
#include <cofi/update.h>

#endif
