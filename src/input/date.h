/* Dates, with or without a time of day and a zone, as people and programs write them. */
#ifndef INPUT_DATE_H
#define INPUT_DATE_H

#include <cofi/common.h>

/* Of a date such as 01/02/2024. */
typedef enum { ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST } date_order;

/* As seconds since 1970. NAN for other text, and for a date whose order is needed and unknown. */
double date_parse(cofi_text text, date_order order);

/* The start of that day in seconds since 1970, or NAN if the calendar lacks it. */
double date_seconds(int year, int month, int day);

/* The order of the dates in `text`, if some of them settle it and none contradicts that. */
date_order date_order_in(cofi_text text);

/* The order that a format such as "%d/%m/%Y" or "mm/dd/yyyy" gives. */
date_order date_order_named(const char *format);

#endif
