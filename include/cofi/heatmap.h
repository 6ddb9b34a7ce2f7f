/* Predicted ratings as a picture: items by users, from blue for low to red for high. */
#ifndef COFI_HEATMAP_H
#define COFI_HEATMAP_H

#include <cofi/model.h>

enum { COFI_MAX_PANELS = 8 };

typedef struct {
    const cofi_model *model;
    const char *title; /* may be NULL; the solver and the rank follow it */
} cofi_panel;

typedef struct {
    void *png; /* the bytes of the file */
    size_t size;
    int width, height;
} cofi_image;

/*
 * Draws the panels side by side, on one scale. The first model decides which items and users are
 * shown, and their order; the others are matched to it by id. Large models are averaged down.
 */
COFI_API cofi_status cofi_heatmap(const cofi_panel *panels, size_t count,
                                  const cofi_runtime *runtime, cofi_image *image,
                                  cofi_error *error);

COFI_API void cofi_image_free(cofi_image *image); /* accepts all zeros, which a failure leaves */

#endif
