/*
 * Decides who rates what, and writes it as CSV.
 *
 * Items go by popularity rank. So that each appears, user u always rates the items u, u + users,
 * u + 2 users and so on: the ones that it "owns". Its other ratings are drawn from the rest.
 */
#include <cofi/output.h>
#include <cofi/store.h>
#include <cofi/synth.h>

#include "base/arithmetic.h"
#include "base/job.h"
#include "base/memory.h"
#include "base/pipeline.h"
#include "base/random.h"
#include "jobs/synth/population.h"

#include <math.h>

enum { PIECE_RATINGS = 32 * 1024, ROW_BYTES = 32, ID_BYTES = 16 };

/* Shares the ratings out, user by user, so that they come to exactly the number asked for. */
typedef struct {
    uint64_t user;
    uint64_t spare;  /* ratings beyond those that the remaining users must have */
    uint64_t room;   /* for spare ratings, among the remaining users */
    double activity; /* of the remaining users */
} dealer;

typedef struct {
    dealer from;
    uint64_t end, ratings;
    buffer text;
} piece;

typedef struct {
    cofi_synth_options wanted;
    job job;
    population people;
    uint64_t id_stride; /* spreads the popular items over the ids */
    dealer dealer;
    uint64_t written;
    cofi_output *output;
    piece *lanes;
} generator;

static uint64_t owned_by(const generator *generator, uint64_t user)
{
    uint64_t users = generator->wanted.users, items = generator->wanted.items;
    return user < items ? divide_up(items - user, users) : 0;
}

/* Returns how many ratings the dealer's user gets, and moves on to the next. */
static uint64_t deal(const generator *generator, dealer *dealer)
{
    uint64_t least = larger(owned_by(generator, dealer->user), 1);
    uint64_t room = generator->wanted.items - least;
    double activity = population_activity(&generator->people, dealer->user);
    double fair = (double)dealer->spare * activity / fmax(dealer->activity, activity);
    dealer->room -= room;
    uint64_t more =
        clamp((uint64_t)(fair + 0.5), dealer->spare - smaller(dealer->spare, dealer->room),
              smaller(room, dealer->spare));
    dealer->spare -= more;
    dealer->activity -= activity;
    dealer->user++;
    return least + more;
}

/* Writes the number and a comma, and returns their end. It may touch ID_BYTES bytes. */
static char *put_id(char *out, uint32_t id)
{
    char digits[2 * ID_BYTES] = {[ID_BYTES - 1] = ','}, *first = &digits[ID_BYTES - 1];
    for (; id; id /= 10)
        *--first = (char)('0' + id % 10);
    memcpy(out, first, ID_BYTES);
    return out + (digits + ID_BYTES - first);
}

typedef struct {
    rater rater;
    char id[ID_BYTES];
    size_t id_size;
} author;

static char *put_rating(const generator *generator, const author *user, uint64_t item, char *out)
{
    float items = (float)generator->wanted.items, popularity = items / (items + 50 * (float)item);
    int halves = population_half_stars(&generator->people, &user->rater, item, popularity);
    memcpy(out, user->id, ID_BYTES);
    out = put_id(out + user->id_size,
                 (uint32_t)((item + 1) * generator->id_stride % generator->wanted.items + 1));
    memcpy(out, (char[]){(char)('0' + halves / 2), '.', halves % 2 ? '5' : '0', '\n'}, 4);
    return out + 4;
}

/* The item at `index` among those that the user does not own. */
static uint64_t unowned(const generator *generator, uint64_t user, uint64_t index)
{
    uint64_t others = generator->wanted.users - 1;
    return index < user ? index : index + 1 + (index - user) / others;
}

/* One draw from each equal share of popularity, in rising order, can never repeat an item. */
static char *put_user(const generator *generator, uint64_t user, uint64_t ratings, char *out)
{
    author author = {.rater = population_rater(&generator->people, user)};
    author.id_size = (size_t)(put_id(author.id, (uint32_t)user + 1) - author.id);
    uint64_t owned = owned_by(generator, user), draws = ratings - owned;
    uint64_t choices = generator->wanted.items - owned, key = ~author.rater.key;
    for (uint64_t draw = 0, next = 0; draw < draws; draw++) {
        double share = ((double)draw + random_uniform(random_at(key, draw))) / (double)draws;
        double rank = population_rank(&generator->people, share) * (double)choices;
        uint64_t index = clamp((uint64_t)rank, next, choices - (draws - draw));
        out = put_rating(generator, &author, unowned(generator, user, index), out);
        next = index + 1;
    }
    for (uint64_t i = 0; i < owned; i++)
        out = put_rating(generator, &author, user + i * generator->wanted.users, out);
    return out;
}

static bool take_users(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    generator *generator = context;
    piece *piece = &generator->lanes[turn->lane];
    piece->from = generator->dealer;
    piece->ratings = 0;
    while (piece->ratings < PIECE_RATINGS && generator->dealer.user < generator->wanted.users)
        piece->ratings += deal(generator, &generator->dealer);
    piece->end = generator->dealer.user;
    turn->empty = piece->ratings == 0;
    return true;
}

static bool make_text(void *context, turn *turn, cofi_error *error)
{
    const generator *generator = context;
    piece *piece = &generator->lanes[turn->lane];
    char *text = buffer_resize(&piece->text, piece->ratings * ROW_BYTES, error), *out = text;
    if (!text)
        return false;
    for (dealer dealer = piece->from; dealer.user < piece->end;) {
        uint64_t user = dealer.user, ratings = deal(generator, &dealer);
        out = put_user(generator, user, ratings, out);
    }
    piece->text.size = (size_t)(out - text);
    return true;
}

static bool write_text(void *context, turn *turn, cofi_error *error)
{
    generator *generator = context;
    const piece *piece = &generator->lanes[turn->lane];
    generator->written += piece->ratings;
    cofi_progress progress = {"generating", "ratings", generator->written,
                              generator->wanted.ratings};
    return cofi_output_write(generator->output, piece->text.data, piece->text.size, error) ==
               COFI_OK &&
           job_progress(&generator->job, progress, error);
}

static bool check(const cofi_synth_options *wanted, cofi_error *error)
{
    uint64_t users = wanted->users, items = wanted->items;
    if (smaller(users, items) < 1 || larger(users, items) > COFI_MAX_IDS)
        return fail(error, COFI_BAD_ARGUMENT, "--users and --items must be from 1 to %u",
                    COFI_MAX_IDS);
    return (wanted->ratings >= larger(users, items) && wanted->ratings <= users * items) ||
           fail(error, COFI_BAD_ARGUMENT,
                "--ratings must be from %zu, so that all users and items appear, to %zu, which is "
                "every pair",
                (size_t)larger(users, items), (size_t)(users * items));
}

/* Returns the most ratings that any user gets. */
static uint64_t prepare(generator *generator)
{
    const cofi_synth_options *wanted = &generator->wanted;
    uint64_t least = larger(wanted->users, wanted->items), most = 0;
    population_make(&generator->people, wanted->seed, wanted->items);
    generator->id_stride = next_coprime((uint64_t)(0.618 * (double)wanted->items), wanted->items);
    generator->dealer =
        (dealer){0, wanted->ratings - least, wanted->users * wanted->items - least, 0};
    for (uint64_t user = 0; user < wanted->users; user++)
        generator->dealer.activity += population_activity(&generator->people, user);
    for (dealer dealer = generator->dealer; dealer.user < wanted->users;)
        most = larger(most, deal(generator, &dealer));
    return most;
}

cofi_status cofi_synth(const cofi_synth_options *options, const char *path, cofi_error *error)
{
    static const char header[] = "user,item,rating\n";
    generator generator = {.wanted = *options};
    allowance granted = {0};
    bool ok = check(options, error) && job_begin(&generator.job, &options->runtime, error) &&
              cofi_output_open(path, &generator.output, error) == COFI_OK &&
              job_plan(&generator.job, 0, (PIECE_RATINGS + prepare(&generator)) * ROW_BYTES,
                       &granted, error) &&
              (generator.lanes = allocate((size_t)granted.threads, sizeof(piece), error)) &&
              cofi_output_write(generator.output, header, strlen(header), error) == COFI_OK &&
              pipeline_run((pipeline){take_users, make_text, write_text, &generator}, UNTIL_EMPTY,
                           granted.threads, error) &&
              cofi_output_commit(generator.output, error) == COFI_OK;
    for (int lane = 0; generator.lanes && lane < granted.threads; lane++)
        buffer_free(&generator.lanes[lane].text);
    free(generator.lanes);
    cofi_output_close(generator.output);
    return status_of(ok, error);
}
