#include "support/support.h"

SUITE(titles);

static void expect_title(const char *names, const char *expected)
{
    write_file("r.csv", "a,1,4\n");
    write_file("names", names);
    const char *found = succeed("cofi convert r.csv -o data --force -q --names names && cofi "
                                "export data --format titles | tail -n +2");
    cr_expect(strncmp(found, "1,", 2) == 0 && strncmp(found + 2, expected, strlen(expected)) == 0 &&
                  strlen(found) == strlen(expected) + 3,
              "%s gave %s", names, found);
}

Test(titles, come_whole)
{
    expect_title("1 Toy Story (1995)\n2 GoldenEye (1995)\n", "\"Toy Story (1995)\"");
    expect_title("1 Usual Suspects, The\n", "\"Usual Suspects, The\"");
    expect_title("id\tname\turl\n1\t\"Weird Al\" Yankovic\thttp://x\n2\t\"B\"\thttp://y\n",
                 "\"\"\"Weird Al\"\" Yankovic\"");
    expect_title("1,Matrix, The\n2,Heat\n", "\"Matrix, The\"");
    expect_title("1,2003,Dinosaur Planet, Part 1\n2,NULL,Other\n", "\"Dinosaur Planet, Part 1\"");
    expect_title("title;isbn\nOld;1\nNew;1\n", "New");
}

Test(titles, stay_text)
{
    expect_title("1,\"a, \"\"b\"\"\n<script>\"\n", "\"a, \"\"b\"\"\n<script>\"");
    expect_title("1,=cmd()\n", "\"'=cmd()\"");
}

Test(titles, report_strangers_and_other_encodings)
{
    write_file("r.csv", "a,1,4\n");
    write_file("names", "1,Caf\xE9\n77,Other\n");
    expect_failure("cofi convert r.csv -o data --names names", 1,
                   "names:1: the text is not UTF-8 (--encoding");
    expect_failure("cofi convert r.csv -o data --names names --encoding cp1252", 0,
                   "1 ids match no rated item, such as \"77\"");
    cr_assert_eq(json_figure(succeed("cofi info data --json"), "titles"), 1);
}

Test(titles, come_from_below_whatever_an_export_puts_first)
{
    expect_title("# Exported: 2024-01-31\n\n1,Heat\n2,Up\n", "Heat");
    expect_title("sep=,\nmovieId,title,genres\n1,Heat,Crime\n", "Heat");
    expect_title("All our films\ngenres;title;movieId\nCrime;Heat;1\n", "Heat");
    expect_title("1,Heat\nmovieId,title\n2,Up\n", "Heat");
}

Test(titles, leave_out_the_padding_of_their_row)
{
    expect_title("1,Heat,,\n2,Up\n", "Heat");
}
