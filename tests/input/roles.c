/* Which column is what, and whether its values are ratings or counts. */
#include "support/support.h"

SUITE(roles);

static bool holds_counts(void)
{
    return json_figure(succeed("cofi info data --json"), "counts") == 1;
}

Test(roles, takes_no_order_price_or_event_for_a_rating)
{
    const char *const files[] = {
        "order_id,customer_id,product_id\n71,a,x\n72,a,x\n72,b,y\n",
        "customer,product,unitPrice\na,x,9.5\na,x,9.5\nb,y,120\n",
        "ts,visitorid,event,itemid,transactionid\n1,a,view,x,\n2,a,buy,x,8\n3,b,view,y,\n",
        "USER_ID,ITEM_ID,EVENT_TYPE\na,x,click\na,x,watch\nb,y,click\n",
        "user,item,rating\na,x,1\na,x,1\nb,y,1\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file("r.csv", files[i]);
        cr_assert_str_eq(stored("r.csv"), "a,x,2 b,y,1 ", "%s", files[i]);
        cr_assert(holds_counts(), "%s", files[i]);
    }
    write_file("r.csv", "customer,product,price\na,x,9.5\n");
    cr_assert_str_eq(stored("r.csv --rating-column price"), "a,x,9.5 ");
}

Test(roles, adds_up_a_column_whose_name_says_counts)
{
    const char *const counts[] = {"hours", "view_count", "purchaseCount",
                                  "units", "playtime",   "event_weight"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        succeed("printf 'user,item,%s\\na,x,2\\na,x,3\\n' > r.csv", counts[i]);
        cr_assert_str_eq(stored("r.csv"), "a,x,5 ", "%s", counts[i]);
    }
    const char *const ratings[] = {"note", "discount", "order_rating", "weighted_score"};
    for (size_t i = 0; i < COUNT_OF(ratings); i++) {
        succeed("printf 'user,item,%s\\na,x,2\\na,x,3\\n' > r.csv", ratings[i]);
        cr_assert_str_eq(stored("r.csv"), "a,x,3 ", "%s", ratings[i]);
    }
    cr_assert_str_eq(stored("r.csv --values counts"), "a,x,5 ");
    write_file("r.csv", "user,item,plays\na,x,2\na,x,3\n");
    cr_assert_str_eq(stored("r.csv --values ratings"), "a,x,3 ");
}

Test(roles, stops_where_position_would_give_ids_or_times_the_wrong_role)
{
    write_file("r.csv", "1,70,3300100,pv,1700000000\n2,71,960200,buy,1700000100\n");
    expect_failure("cofi convert r.csv -o data", 1, "column 3 looks like ids");
    write_file("r.csv", "1\t2021-05-01T09:00:00Z\t4.5\t80\n2\t2021-05-02T09:00:00Z\t4.6\t81\n");
    expect_failure("cofi convert r.csv -o data --rating-column none", 1, "--item-column");
}

Test(roles, reads_typed_names_and_truth_values)
{
    write_file("r.csv", "item_id:token\tuser_id:token\trating:float\n7\t1\t4\n");
    cr_assert_str_eq(stored("r.csv"), "1,7,4 ");
    write_file("r.csv", "user,item,liked\na,x,True\na,y,false\n");
    cr_assert_str_eq(stored("r.csv"), "a,x,1 a,y,0 ");
}

static void write_stars_with(const char *last)
{
    succeed("awk 'BEGIN { print \"user,item,rating\"; for (i = 0; i < 3000; i++) print i %% 70 "
            "\",\" i \",\" 3 + i %% 2; print \"0,0,%s\" }' > r.csv",
            last);
}

Test(roles, lets_no_single_value_turn_stars_into_counts)
{
    write_stars_with("11");
    succeed("cofi convert r.csv -o data");
    cr_assert_not(holds_counts());
    write_stars_with("9999");
    expect_failure("cofi convert r.csv -o other", 1, "r.csv:3002: the rating 9999");
    succeed("cofi convert r.csv -o other --missing 9999");
    succeed("cofi convert r.csv -o other --values ratings --force");
}

Test(roles, suggests_that_minus_one_means_unrated)
{
    write_file("r.csv", "user,item,rating\na,x,8\na,y,-1\nb,x,6\n");
    assert_contains(run("cofi convert r.csv -o data")->err, "--missing -1");
}

Test(roles, settles_day_and_month_from_the_column_or_stops)
{
    const char *repeated = "user,item,rating,date\na,x,1,02/01/2020\na,x,5,01/02/2020\n";
    write_file("r.csv", repeated);
    expect_failure("cofi convert r.csv -o data", 1, "--time-format");
    cr_assert_str_eq(stored("r.csv --time-format %m/%d/%Y"), "a,x,1 ");
    succeed("cp r.csv day.csv && echo b,y,3,25/01/2020 >> day.csv");
    cr_assert_str_eq(stored("day.csv"), "a,x,5 b,y,3 ");
    succeed("echo b,y,3,01/25/2020 >> r.csv");
    cr_assert_str_eq(stored("r.csv"), "a,x,1 b,y,3 ");
}

Test(roles, reads_back_the_ids_that_it_guarded_from_spreadsheets)
{
    write_file("r.csv", "user,item,rating\n+44 77 00,=x,4\n\"''=b\",y,2\nc,y,3\n");
    succeed(
        "cofi train r.csv -o m -q && cofi convert r.csv -o data && cofi export data -o own.csv");
    assert_contains(succeed("cat own.csv"), "'+44 77 00");
    cr_assert_eq(json_figure(succeed("cofi eval m own.csv --json"), "trained_on"), 3);
    succeed(
        "grep -o '^\"[^,]*44[^,]*' own.csv > gone && cofi update m --remove-users gone -o next");
    cr_assert_eq(json_figure(succeed("cofi info next --json"), "users"), 2);
}

Test(roles, follows_the_corner_of_a_wide_table)
{
    write_file("r.csv", "userId,x,y\na,4,\nb,,2\n");
    cr_assert_str_eq(stored("r.csv --wide"), "a,x,4 b,y,2 ");
    cr_assert_str_eq(stored("r.csv --wide --transpose"), "a,x,4 b,y,2 ");
}

Test(roles, takes_no_rating_for_the_id_of_a_title)
{
    write_file("r.csv", "a,7,4\na,8,2\nb,7,5\n");
    write_file("names.csv", "sku,name,genre,rating\n7,Seventh,drama,8\n8,Eighth,comedy,7\n");
    succeed("cofi train r.csv -o m --names names.csv");
    assert_contains(succeed("cofi recommend m --user b"), "Eighth");
    write_file("names.csv", "sku,name\n70,Other\n");
    expect_failure("cofi convert r.csv -o data --names names.csv", 1, "none of its ids");
}
