#include "support/support.h"

#include "input/parameters.h"

#include <matio.h>

SUITE(parameters);

static parameter_shape shape;
static char listed[16 * 1024], notice[1024];

static bool list_row(void *end, side side, cofi_text id, const float *values, float bias,
                     cofi_error *unused)
{
    (void)bias, (void)unused;
    char **at = end;
    *at += sprintf(*at, "%s%.*s:", side == USERS ? "user " : "", (int)id.size, id.bytes);
    for (int i = 0; i < shape.rank; i++)
        *at += sprintf(*at, "%g ", values[i]);
    return true;
}

static void keep_notice(void *context, const char *message)
{
    (void)context;
    snprintf(notice, sizeof notice, "%s", message);
}

/* The rows, or the message. */
static const char *read_within(const char *path, size_t room)
{
    job job;
    char *end = listed;
    assert_done(job_begin(&job, &(cofi_runtime){.on_notice = keep_notice}, &error));
    parameters *source = parameters_open(path, ITEMS, &job, room, &shape, &error);
    bool ok = source && parameters_read(source, list_row, &end, &error);
    parameters_close(source);
    return ok ? listed : error.message;
}

static void expect_file(const char *path, const char *expected)
{
    cr_expect_str_eq(read_within(path, 64 * MIB), expected);
}

static void expect_table(const char *text, const char *expected)
{
    write_file("t", text);
    expect_file("t", expected);
}

Test(parameters, come_from_a_table_however_it_was_saved)
{
    const char *const tables[] = {
        "a,0.5,1\nb,-2.25,0",
        "\xEF\xBB\xBFkey,romance,action\r\n\"a\", 0.5, 1\r\n\r\nb,-2.25,0\r\n",
        "a;0,5;1,0\nb;-2,25;0,0\n",
        "sep=;\nFeatures of films;;\n\nid;x;y;;\na;0,5;TRUE;;\n;;;;\nb;-2,25;FALSE;;\n",
        "# id x y\na  5e-1 true\nb -2.25 false\n",
        "a::0.5::1\nb::-2.25::0\n",
        ",0,1\na,0.5,1\nb,-2.25,0\n",
        "\"V1\" \"V2\"\n\"a\" 0.5 1\n\"b\" -2.25 0\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        expect_table(tables[i], "a:0.5 1 b:-2.25 0 ");
    cr_assert(shape.rank == 2 && shape.has[ITEMS] && !shape.has[USERS] && !*notice);
    succeed("iconv -t UTF-16 t | gzip > packed && zip -q t.zip t");
    expect_file("packed", "a:0.5 1 b:-2.25 0 ");
    expect_file("t.zip", "a:0.5 1 b:-2.25 0 ");
}

Test(parameters, leave_out_titles_biases_and_row_numbers)
{
    expect_table("7,\"Heat, the\n2\",1,0\n8,Up,0,1\n9,1984,1,1\n", "7:1 0 8:0 1 9:1 1 ");
    assert_contains(notice, "features start in column 3");
    expect_table("item,name,bias,f1\n7,1984,0.25,2\n", "7:2 ");
    expect_table("7|Heat (1995)|01-Jan-1995||http://x|0|1\n", "7:0 1 ");
    expect_table(",movieId,x\n0,7,3\n", "7:3 ");
}

Test(parameters, follow_a_header_in_any_order)
{
    expect_table("x,y,title,movieId\n1,2,Heat,7\n3,4,Up,8\n", "7:1 2 8:3 4 ");
    assert_contains(notice, "ids are in column 4");
    expect_table("index,movieId,x,note,y\n0,7,1,checked,2\n", "7:1 2 ");
    assert_contains(notice, "2 of the 5 columns ignored");
    expect_table("Details,,Values,\nmovieId,title,x,y\n7,Heat,1,2\n", "7:1 2 ");
}

Test(parameters, belong_to_the_side_that_the_header_names)
{
    expect_table("userId,age\n7,3\n", "user 7:3 ");
    cr_assert(shape.has[USERS] && !shape.has[ITEMS]);
}

Test(parameters, that_are_bad_name_the_line)
{
    expect_table("id,x,y\na,1,2\n\nb,,3\n",
                 "t:4: feature \"\" in column 2 is missing: every feature needs a number");
    expect_table("a,five,2\nb,1,3\n", "t:1: feature \"five\" in column 2 is not a number");
    expect_table("a,1,2\nb,1,inf\n",
                 "t:2: feature \"inf\" in column 3 is beyond the limit of 1e30");
    expect_table("a,1,2\nb,1\n", "t:2: the row has 2 columns, not 3");
    expect_table("a,1,2\nb,1,2,3\n", "t:2: the row has 4 columns, not 3");
    expect_table("a,1\n,2\n", "t:2: the item id is empty");
    expect_table("id,x\n", "t has no row with an id and then numbers");
    expect_table("id,title\n1,Heat\n", "t has no features: a row is an id and then numbers");
    expect_table("", "t is empty");
}

Test(parameters, reach_the_highest_rank)
{
    succeed("echo item,name,bias,$(seq -s, -f f%%g 1024) > t && echo a,A,0,$(seq -s, 1024) >> t");
    assert_contains(read_within("t", 0), " 1023 1024 ");
    cr_assert_eq(shape.rank, COFI_MAX_RANK);
    succeed("echo a,$(seq -s, 1025) > t");
    expect_file("t", "t has more than 1024 features");
}

static void add_matrix(const char *name, size_t rows, size_t columns, double *values)
{
    mat_t *file = run("test -e p")->status == 0 ? Mat_Open("p", MAT_ACC_RDWR)
                                                : Mat_CreateVer("p", NULL, MAT_FT_MAT5);
    matvar_t *matrix =
        Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, (size_t[]){rows, columns}, values, 0);
    cr_assert_eq(Mat_VarWrite(file, matrix, MAT_COMPRESSION_ZLIB), 0);
    Mat_VarFree(matrix);
    Mat_Close(file);
}

Test(parameters, come_from_x_and_theta)
{
    add_matrix("Y", 1, 1, (double[]){1});
    assert_contains(read_within("p", 64 * MIB), "neither X");
    add_matrix("X", 3, 2, (double[]){1, 2, 3, 4, 5, 6});
    expect_file("p", "1:1 4 2:2 5 3:3 6 ");
    cr_assert(shape.has[ITEMS] && !shape.has[USERS]);
    add_matrix("Theta", 1, 2, (double[]){7, 8});
    add_matrix("item_ids", 3, 1, (double[]){10, 0, 2000000000});
    expect_file("p", "user 1:7 8 10:1 4 0:2 5 2000000000:3 6 ");
    assert_contains(read_within("p", MIB), "more --memory");
}

Test(parameters, in_a_mat_file_must_be_finite_and_agree)
{
    add_matrix("X", 1, 2, (double[]){1, 1e300});
    expect_file("p", "p: X(1, 2) is not a finite 32-bit number");
    add_matrix("Theta", 2, 1, (double[]){1, 2});
    assert_contains(read_within("p", 64 * MIB), "Theta has 1 columns and X has 2");
}
