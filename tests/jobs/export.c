#include "support/support.h"

#include "input/parameters.h"

#include <matio.h>
#include <stdlib.h>

SUITE(export_model);

enum { USER_COUNT = 130, ITEM_COUNT = 70, RANK = 5 };

/* What any of the formats holds, with row n having id n + 1. */
typedef struct {
    float rows[SIDES][USER_COUNT][RANK], biases[SIDES][USER_COUNT];
    float mean, clip[2];
} held_model;

static const size_t counts[SIDES] = {USER_COUNT, ITEM_COUNT};

/* Leaves m, all pairs in pairs.csv, and their predictions in expected. */
static void train_model(void)
{
    succeed(
        "awk 'BEGIN { for (u = 1; u <= %d; u++) for (i = 1; i <= %d; i++) { print u \",\" i > "
        "\"pairs.csv\"; if ((u + i) %% 3 == 0) print u \",\" i \",\" (u %% 2 == i %% 2 ? 5 : 1 + "
        "u %% 3) } }' > r.csv",
        USER_COUNT, ITEM_COUNT);
    succeed("cofi train r.csv -o m --rank %d --lambda 0.5 && cofi predict m pairs.csv | tail -n +2 "
            "| cut -d, -f3 > expected",
            RANK);
}

static double next_number(FILE *file)
{
    char word[64];
    cr_assert_eq(fscanf(file, " %63[^,\n ],", word), 1);
    return strtod(word, NULL);
}

static void check_predictions(const held_model *held)
{
    FILE *expected = fopen("expected", "r");
    for (size_t u = 0; u < USER_COUNT; u++) {
        for (size_t i = 0; i < ITEM_COUNT; i++) {
            double score = held->mean + held->biases[USERS][u] + held->biases[ITEMS][i];
            for (size_t k = 0; k < RANK; k++)
                score += held->rows[USERS][u][k] * held->rows[ITEMS][i][k];
            score = fmin(fmax(score, held->clip[0]), held->clip[1]);
            cr_assert_lt(fabs(score - next_number(expected)), 1e-5, "user %zu, item %zu", u, i);
        }
    }
    fclose(expected);
}

static FILE *open_after_header(const char *path, const char *header)
{
    char line[256];
    FILE *file = fopen(path, "r");
    cr_assert(file && fgets(line, sizeof line, file), "%s", path);
    cr_assert_str_eq(line, header);
    return file;
}

Test(export_model, as_csv_predicts_as_the_model_does)
{
    held_model held;
    train_model();
    succeed("cofi export m -o out");
    for (side side = USERS; side <= ITEMS; side++) {
        char header[128];
        sprintf(header, "%s,bias,factor_1,factor_2,factor_3,factor_4,factor_5\n",
                side == USERS ? "user" : "item");
        FILE *file = open_after_header(
            side == USERS ? "out/user_factors.csv" : "out/item_factors.csv", header);
        for (size_t row = 0; row < counts[side]; row++) {
            cr_assert_eq(next_number(file), (double)row + 1);
            held.biases[side][row] = (float)next_number(file);
            for (size_t k = 0; k < RANK; k++)
                held.rows[side][row][k] = (float)next_number(file);
        }
        fclose(file);
    }
    FILE *file = open_after_header("out/constants.csv", "global_mean,clip_min,clip_max\n");
    held.mean = (float)next_number(file);
    held.clip[0] = (float)next_number(file);
    held.clip[1] = (float)next_number(file);
    fclose(file);
    check_predictions(&held);
}

static void read_npy(const char *path, const char *shape, void *values, size_t count)
{
    char header[128];
    FILE *file = fopen(path, "r");
    cr_assert(file && fread(header, sizeof header, 1, file) == 1, "%s", path);
    cr_assert(memcmp(header, "\x93NUMPY\1\0\x76\0", 10) == 0 && header[127] == '\n');
    header[127] = '\0';
    assert_contains(header + 10, shape);
    cr_assert(fread(values, sizeof(float), count, file) == count && fgetc(file) == EOF);
    fclose(file);
}

Test(export_model, as_npy_predicts_as_the_model_does)
{
    held_model held;
    train_model();
    succeed("cofi export m --format npy -o out && { echo item; seq 70; } | cmp - out/item_ids.csv");
    read_npy("out/Theta.npy", "(130, 5)", held.rows[USERS], (size_t)USER_COUNT * RANK);
    read_npy("out/X.npy", "(70, 5)", held.rows[ITEMS], (size_t)ITEM_COUNT * RANK);
    read_npy("out/user_bias.npy", "(130,)", held.biases[USERS], USER_COUNT);
    read_npy("out/item_bias.npy", "(70,)", held.biases[ITEMS], ITEM_COUNT);
    read_npy("out/global_mean.npy", "()", &held.mean, 1);
    read_npy("out/clip.npy", "(2,)", held.clip, 2);
    check_predictions(&held);
}

static void read_matrix(const char *name, size_t rows, size_t columns, void *by_row)
{
    mat_t *file = Mat_Open("m.mat", MAT_ACC_RDONLY);
    matvar_t *matrix = Mat_VarRead(file, name);
    cr_assert(matrix && matrix->dims[0] == rows && matrix->dims[1] == columns, "%s", name);
    for (size_t i = 0; i < rows * columns; i++)
        ((float *)by_row)[i % rows * columns + i / rows] = (float)((double *)matrix->data)[i];
    Mat_VarFree(matrix);
    Mat_Close(file);
}

Test(export_model, as_mat_predicts_as_the_model_does)
{
    held_model held;
    train_model();
    succeed("cofi export m --format mat --predictions | cat > m.mat");
    read_matrix("Theta", USER_COUNT, RANK, held.rows[USERS]);
    read_matrix("X", ITEM_COUNT, RANK, held.rows[ITEMS]);
    read_matrix("user_bias", USER_COUNT, 1, held.biases[USERS]);
    read_matrix("item_bias", ITEM_COUNT, 1, held.biases[ITEMS]);
    read_matrix("global_mean", 1, 1, &held.mean);
    read_matrix("clip", 1, 2, held.clip);
    check_predictions(&held);

    static float predictions[ITEM_COUNT][USER_COUNT];
    read_matrix("Y", ITEM_COUNT, USER_COUNT, predictions);
    FILE *expected = fopen("expected", "r");
    for (size_t u = 0; u < USER_COUNT; u++)
        for (size_t i = 0; i < ITEM_COUNT; i++)
            cr_assert_lt(fabs(predictions[i][u] - next_number(expected)), 1e-5);
    fclose(expected);
}

Test(export_model, as_mat_lists_ids_that_are_text)
{
    write_file("r.csv", "Zo\xC3\xAB,30,4\nZo\xC3\xAB,7,2\n");
    succeed("cofi train r.csv -o m && cofi export m --format mat -o m.mat");
    float items[2];
    read_matrix("item_ids", 2, 1, items);
    cr_assert(items[0] == 7 && items[1] == 30);
    mat_t *file = Mat_Open("m.mat", MAT_ACC_RDONLY);
    matvar_t *ids = Mat_VarRead(file, "user_ids"), *id = Mat_VarGetCell(ids, 0);
    cr_assert(id->dims[1] == 3 && id->nbytes == 4 && memcmp(id->data, "Zo\xC3\xAB", 4) == 0);
    Mat_VarFree(ids);
    Mat_Close(file);
}

Test(export_model, as_libmf_folds_in_the_biases_and_fills_gaps)
{
    write_file("r.csv", "1,3,5\n1,0,2\n4,3,4\n4,1,1\n2,1,2\n");
    write_file("pairs.csv", "1,3\n4,0\n3,3\n2,2\n0,2\n");
    succeed("cofi train r.csv -o m --rank 3 && cofi export m --format libmf -o text");
    cr_assert_str_eq(succeed("head -n 5 text"), "f 0\nm 5\nn 4\nk 5\nb 2.8\n");
    cr_assert_str_eq(
        succeed(
            "cofi predict m pairs.csv | tail -n +2 | awk -F '[ ,]' 'NR == FNR { for (k = 3; k <= "
            "NF; k++) row[$1, k] = $k; next } { for (k = 3; k <= 7; k++) $3 -= row[\"p\" $1, k] "
            "* row[\"q\" $2, k]; same += $3 * $3 < 1e-10 } END { print same }' text -"),
        "5\n");
}

Test(export_model, as_libmf_numbers_ids_as_the_store_does)
{
    write_file("r.csv", "ann,7,4\nbob,2000000000,3\ncy,7,1\n");
    succeed("cofi convert r.csv -o data && cofi train data -o m && cofi export m --format libmf -o "
            "a && cofi export data --format libmf -o b && cmp a.users.csv b.users.csv");
    cr_assert_str_eq(succeed("grep -c '^q' a && grep -c 2000000000 a.items.csv"), "2\n1\n");
}

static bool add_to_sum(void *sum, side side, cofi_text id, const float *values, float bias,
                       cofi_error *unused)
{
    (void)bias;
    (void)unused;
    for (int k = 0; side == ITEMS && k < RANK; k++)
        *(double *)sum += values[k] * (k + 1.0) * (id.bytes[id.size - 1] + (double)id.size);
    return true;
}

static double read_back(const char *path)
{
    job job;
    parameter_shape shape;
    double sum = 0;
    assert_done(job_begin(&job, NULL, &error));
    parameters *source = parameters_open(path, ITEMS, &job, 64 * MIB, &shape, &error);
    assert_done(source && parameters_read(source, add_to_sum, &sum, &error));
    parameters_close(source);
    cr_assert_eq(shape.rank, RANK);
    return sum;
}

Test(export_model, gives_rows_that_read_back)
{
    make_ratings("r.csv", 300, 200, 900);
    succeed(
        "seq 200 | sed 's/.*/&,\"19&, a film\"/' > titles && cofi train r.csv --names titles -o "
        "m --rank 5 && cofi export m -o out && cofi export m --format mat -o m.mat");
    assert_contains(succeed("head -n 1 out/item_factors.csv"), "item,name,bias,factor_1,");
    cr_assert_neq(read_back("m.mat"), 0);
    cr_assert_eq(read_back("m.mat"), read_back("out/item_factors.csv"));
}

Test(export_model, refuses_what_does_not_fit_and_leaves_nothing)
{
    succeed(
        "seq 20000 | sed 's/.*/&,&,3/' > r.csv && cofi convert r.csv -o data && cofi train data "
        "-o m --epochs 1");
    expect_failure("cofi export m --format mat --predictions -o out", 2, "Y would take 3.0G");
    expect_failure("cofi export m --predictions -o out", 2, "goes with --format mat");
    expect_failure("cofi export m --format mtx -o out", 2, "is for a store");
    expect_failure("cofi export data --format npy -o out", 2, "is for a model");
    expect_failure("cofi export m --format npy", 2, "-o FOLDER");
    expect_failure("cofi export m -o r.csv", 1, "this format is a folder");
    flip_byte(file_in("m", ".current.newest.factors"), -4096);
    expect_failure("cofi export m -o out", 1, "damaged");
    succeed("test ! -e out");
}

Test(export_model, syncs_every_file_before_it_names_the_first)
{
    make_ratings("r.csv", 30, 20, 100);
    succeed("cofi train r.csv -o m && FAULT='log 0' cofi-faulty export m -o out 2> log");
    cr_assert_str_eq(succeed("sed /^rename/q log | grep '^sync.*csv' | sort -u | wc -l"), "3\n");
}

Test(export_model, gives_back_ids_that_a_spreadsheet_would_run)
{
    write_file("r.csv", "a,=x,1\na,'=x,2\nb,''=x,3\nb,'x,4\nc,-1+1,5\nc,',3\n");
    succeed("cofi train r.csv -o m --rank 2 && cofi export m -o out");
    assert_contains(succeed("cat out/item_factors.csv"), "\n\"'=x\",");
    succeed("cofi train r.csv -o n --init out/item_factors.csv --freeze items && cofi export n -o "
            "again && cut -d, -f1,3- out/item_factors.csv > given && "
            "cut -d, -f1,3- again/item_factors.csv | cmp - given");
}

Test(export_model, matches_an_id_that_looks_guarded_in_another_table)
{
    write_file("r.csv", "a,'=x,1\n");
    write_file("features.csv", "item,size\n'=x,2\n");
    succeed("cofi train r.csv -o m --init features.csv --freeze items && cofi export m -o out");
    assert_contains(succeed("cat out/item_factors.csv"), ",2\n");
}
