#include "store/ledger.h"

size_t ledger_memory(const store *base, size_t more)
{
    size_t count =
        more + (base && base->ledger ? base->ledger->name.bytes : 0) / sizeof(XXH128_hash_t);
    return dictionary_memory(&(dictionary){0}, count, 2 * count * sizeof(XXH128_hash_t));
}

bool ledger_add(ledger *ledger, XXH128_hash_t digest, bool *is_new, cofi_error *error)
{
    dictionary *digests = &ledger->digests;
    uint32_t known = digests->size;
    cofi_text bytes = {(const char *)&digest, sizeof digest};
    bool ok = dictionary_reserve(digests, 1, error) &&
              dictionary_add(digests, digest.low64 | 1, bytes, error);
    *is_new = digests->size > known;
    return ok;
}

bool ledger_is_last(const ledger *ledger, XXH128_hash_t digest)
{
    const buffer *all = &ledger->digests.text;
    return all->size >= sizeof digest &&
           memcmp((const char *)all->data + all->size - sizeof digest, &digest, sizeof digest) == 0;
}

bool ledger_read(ledger *ledger, const store *store, cofi_error *error)
{
    buffer bytes = {0};
    bool is_new,
        ok = !store->ledger || !store->ledger->count || pack_read(store->ledger, 0, &bytes, error);
    const XXH128_hash_t *digests = bytes.data;
    for (size_t i = 0; ok && i < bytes.size / sizeof *digests; i++)
        ok = ledger_add(ledger, digests[i], &is_new, error);
    buffer_free(&bytes);
    return ok;
}

bool ledger_write(const ledger *ledger, folder *folder, pack_name *name, cofi_error *error)
{
    const dictionary *digests = &ledger->digests;
    pack_writer *pack = pack_create(folder, "inputs", error);
    bool ok = pack &&
              pack_put(pack, 0, digests->text.data, digests->text.size, digests->size, error) &&
              pack_finish(pack, 1, name, error);
    pack_writer_close(pack);
    return ok;
}

void ledger_free(ledger *ledger)
{
    dictionary_free(&ledger->digests);
}
