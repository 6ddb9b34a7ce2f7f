#include "input/id_list.h"
#include "support/support.h"

SUITE(id_list);

static bool list_id(void *end, cofi_text id, cofi_error *unused)
{
    (void)unused;
    char **at = end;
    *at += sprintf(*at, "%.*s|", (int)id.size, id.bytes);
    return true;
}

/* `expected` is the items with a bar after each, or the message. */
static void expect_ids(const char *text, const char *expected)
{
    job job;
    char listed[256] = "", *end = listed;
    if (text)
        write_file("ids", text);
    assert_done(job_begin(&job, NULL, &error));
    bool ok = id_list_read(&(cofi_ids){.path = "ids"}, ITEMS, &job, list_id, &end, &error);
    cr_expect_str_eq(ok ? listed : error.message, expected, "%s\ngave: %s", text ? text : "",
                     ok ? listed : error.message);
}

Test(id_list, gives_the_same_ids_however_it_was_saved)
{
    const char *const forms[] = {
        "1\n3",
        "\n# two of them\n1\r\n\r\n# and\n3\r\n",
        "movieId\n1\n3\n",
        "#exported\nmovie\n1\n3\n",
        "Movie Id\n1\n3\n",
        "sep=;\n1\n3\n",
        "Films to drop\n\"\"\nmovieId\n1\n3\n",
        "Films to drop\ntitle;id;movieId\nHeat;8;1\nUp;9;3\n",
        "1,Heat\n3,Up\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect_ids(forms[i], "1|3|");
}

Test(id_list, keeps_titles_and_words_whole)
{
    expect_ids("Game, The\nMatrix, The\n", "Game, The|Matrix, The|");
    expect_ids("#tag\nHeat\nmovie\nUp\n", "#tag|Heat|movie|Up|");
    expect_ids("", "");
    expect_ids("# nothing yet\n", "");
}

Test(id_list, names_the_line_of_an_id_past_the_limit)
{
    succeed("printf '\\nmovieId\\n1\\n%%01025d\\n' 0 > ids");
    expect_ids(NULL, "ids:4: the item id is longer than 1024 bytes");
}
