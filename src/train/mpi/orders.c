#include "train/mpi/orders.h"

void order_one(const cofi_team *team, int follower, order order)
{
    team_send(team, follower, &order, sizeof order);
}

void order_everyone(const cofi_team *team, order order)
{
    team_send_to_followers(team, &order, sizeof order);
}

bool hear_report(cofi_team *team, int follower, cofi_error *first_failure)
{
    report heard;
    team_receive(team, follower, &heard, sizeof heard);
    team->wants_to_stop |= heard.wants_to_stop;
    team->of_followers = traffic_plus(team->of_followers, heard.traffic);
    if (heard.outcome.status != COFI_OK && first_failure->status == COFI_OK)
        error_set(first_failure, heard.outcome.status, "process %d: %s", follower,
                  heard.outcome.message);
    return heard.outcome.status == COFI_OK;
}
