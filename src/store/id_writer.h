/* Writes one side's id table, in bounded memory. */
#ifndef STORE_ID_WRITER_H
#define STORE_ID_WRITER_H

#include "store/id_table.h"

typedef struct id_writer id_writer;

/* What a writer holds at least, until it is finished. */
size_t id_writer_memory(uint32_t blocks);

id_writer *id_writer_create(folder *folder, side side, uint32_t blocks, size_t spare,
                            cofi_error *error);
void id_writer_close(id_writer *writer);

/* Ids come in order of hash. The rows of each block end up numbered from 0 without gaps. */
bool id_writer_add(id_writer *writer, uint64_t hash, cofi_text id, place place, uint32_t ratings,
                   cofi_error *error);

/* Takes one rating off the count of a row that has been added. */
bool id_writer_discount(id_writer *writer, place place, cofi_error *error);

/* What id_writer_finish needs on top. */
size_t id_writer_finish_memory(const id_writer *writer);

bool id_writer_finish(id_writer *writer, pack_name *name, cofi_error *error);

/* Of any row, once it is finished. */
uint32_t id_writer_most_ratings(const id_writer *writer);

#endif
