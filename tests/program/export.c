#include "support/support.h"

SUITE(export);

Test(export, gives_back_the_same_store_in_each_format)
{
    make_ratings("stars.csv", 3000, 900, 40000);
    succeed("awk -F, 'NR > 1 { printf \"%%d,%%d,%%.9g\\n\", $1, $2, ($3 - 2) * 1.1 ^ (NR %% 300 - "
            "150) }' stars.csv > r.csv && cofi convert r.csv -o data");
    succeed("for format in csv mtx libmf; do cofi export data --format $format | cofi convert - -o "
            "$format && "
            "cmp data/*.csr $format/*.csr && cmp data/*.users $format/*.users || exit; done");
}

Test(export, keeps_awkward_ids)
{
    write_file("r.csv",
               "\"# a\";\"\\\"88\\\"\";1\n\" b \";\"x\ny\";2\ncaf\xE9;\"1,2;\"\"3\";3\n007;7;4\n");
    succeed("cofi convert r.csv -o a && cofi export a | cofi convert - -o b && for f in csr users "
            "items; do cmp a/*.$f b/*.$f || exit; done");
}

Test(export, numbers_text_ids_with_a_key_beside)
{
    write_file("r.csv", "ann,0,4\n");
    expect_failure("cofi convert r.csv -o data && cofi export data --format libmf", 2, "-o FILE");
    cr_assert_str_eq(succeed("cofi export data --format libmf -o a && cat a a.*"),
                     "0 0 4\nnumber,id\n0,ann\n");
    cr_assert_str_eq(succeed("cofi export data --format mtx -o b && tail -qn 1 b b.*"),
                     "1 1 4\n1,0\n1,ann\n");
}
