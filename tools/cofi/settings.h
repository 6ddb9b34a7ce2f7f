/* The options that train and tune share. */
#ifndef PROGRAM_SETTINGS_H
#define PROGRAM_SETTINGS_H

#include "arguments.h"

enum { SETTINGS_OPTIONS = 16 };

/* Fills the first SETTINGS_OPTIONS of a table. */
void settings_options(option *table, cofi_settings *set);

#endif
