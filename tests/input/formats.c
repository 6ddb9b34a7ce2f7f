#include "support/support.h"

#include <matio.h>

SUITE(formats);

static void expect_shape(double users, double items)
{
    const char *info = succeed("cofi info data --json");
    cr_assert(json_figure(info, "users") == users && json_figure(info, "items") == items, "%s",
              info);
}

Test(formats, matrix_market_keeps_zeros_and_its_declared_shape)
{
    write_file(
        "a.mtx",
        "%%MatrixMarket matrix coordinate real general\n% note\n70000 5 2\n1 2 0\n03 1 2.5\n");
    cr_assert_str_eq(stored("a.mtx"), "1,2,0 3,1,2.5 ");
    expect_shape(70000, 5);
    succeed("cofi train data -o m --rank 2");
    cr_assert_str_eq(stored("a.mtx --transpose"), "1,3,2.5 2,1,0 ");
    expect_shape(5, 70000);
    write_file("b.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n");
    cr_assert_str_eq(stored("b.mtx"), "1,1,1 1,2,1 2,1,1 ");

    expect_failure("head -n 4 a.mtx | cofi convert - -o x", 1, "declares 2 entries and has 1");
    expect_failure("sed s/^03/70001/ a.mtx | cofi convert - -o x", 1,
                   ":5: the row is not from 1 to 70000");
    expect_failure("sed s/coordinate/array/ a.mtx | cofi convert - -o x", 1, "coordinate");
}

Test(formats, netflix_items_carry_across_pieces)
{
    make_ratings("r.csv", 30000, 7, 100000);
    succeed("tail -n +2 r.csv | sort -s -t, -k2,2 | awk -F, '$2 != item { item = $2; printf "
            "\"%%s:\\r\\n\", item } "
            "{ printf \"%%s,%%s,2005-09-06\\r\\n\", $1, $3 }' > netflix.txt && "
            "cofi convert r.csv -o a && cofi convert netflix.txt -o b && cmp a/*.csr b/*.csr && "
            "cmp a/*.items b/*.items");
}

Test(formats, a_wide_table_has_an_item_a_row)
{
    const char *const tables[] = {
        "item,Al,Bo,Cy\nLove at last,5,?,\nSwords,0,4,?\nUnseen,,,\n",
        ";Al;Bo;Cy\r\nLove at last;5,0;;\r\nSwords;0;4;\r\nUnseen;;;\r\n",
        "item          Al Bo Cy\nLove at last   5  ?  ?\nSwords  0 4 ?\nUnseen ? ? ?\n"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_file("table", tables[i]);
        cr_assert_str_eq(stored("table --wide"), "Al,\"Love at last\",5 Al,Swords,0 Bo,Swords,4 ");
        expect_shape(3, 3);
    }
    succeed("{ seq -s, 0 5000; seq -s, 0 5000; } | cofi convert - --wide -o data --force");
    expect_shape(5000, 1);
}

static void write_variable(mat_t *file, matvar_t *variable)
{
    cr_assert(variable && Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB) == 0);
    Mat_VarFree(variable);
}

Test(formats, matlab_has_items_by_users_and_r_says_what_is_rated)
{
    size_t shape[] = {2, 3};
    double dense[] = {5, 0, 9, 2.5, 0, 0}, values[] = {5, 9, 2.5};
    uint8_t rated[] = {1, 1, 0, 1, 0, 0};
    mat_uint32_t rows[] = {0, 0, 1}, starts[] = {0, 1, 3, 3};
    mat_sparse_t sparse = {3, rows, 3, starts, 4, 3, values};
    for (int is_sparse = 0; is_sparse < 2; is_sparse++) {
        mat_t *file = Mat_CreateVer("y.mat", NULL, MAT_FT_MAT5);
        write_variable(
            file, is_sparse ? Mat_VarCreate("Y", MAT_C_SPARSE, MAT_T_DOUBLE, 2, shape, &sparse,
                                            MAT_F_DONT_COPY_DATA)
                            : Mat_VarCreate("Y", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape, dense, 0));
        Mat_Close(file);
        expect_failure("cofi convert y.mat -o x", 1, "no real matrix R");
        file = Mat_Open("y.mat", MAT_ACC_RDWR);
        write_variable(
            file, Mat_VarCreate("R", MAT_C_UINT8, MAT_T_UINT8, 2, shape, rated, MAT_F_LOGICAL));
        Mat_Close(file);
        cr_assert_str_eq(stored("y.mat"), "1,1,5 1,2,0 2,2,2.5 ");
        expect_shape(3, 2);
    }
}

Test(formats, matlab_is_refused_when_it_is_cut_or_damaged)
{
    enum { SIDE = 100 };
    static double cells[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i] = (double)(1 + random_at(0, i) % 5);
    for (int compresses = 0; compresses <= 1; compresses++) {
        mat_t *file = Mat_CreateVer("r.mat", NULL, MAT_FT_MAT5);
        for (int i = 0; i < 2; i++) {
            matvar_t *variable = Mat_VarCreate(i ? "Y" : "R", MAT_C_DOUBLE, MAT_T_DOUBLE, 2,
                                               (size_t[]){SIDE, SIDE}, cells, 0);
            Mat_VarWrite(file, variable, compresses ? MAT_COMPRESSION_ZLIB : MAT_COMPRESSION_NONE);
            Mat_VarFree(variable);
        }
        Mat_Close(file);
        succeed("cofi convert r.mat -o data --force && head -c -40 r.mat > cut.mat");
        expect_failure("cofi convert cut.mat -o other", 1, "truncated or corrupt");
    }
    flip_byte("r.mat", -2000);
    expect_failure("cofi convert r.mat -o other", 1, "truncated or corrupt");
    write_file("text.mat", "# Created by Octave 8.4.0\n# name: Y\n# type: sparse matrix\n1 1 5\n");
    expect_failure("cofi convert text.mat -o other", 1, "save -v7");
}
