#include "apps/cli/encounters.h"

#include <math.h>

#include "apps/common/messages.h"

#define MAX_ENCOUNTERS 20

/* Of two things, from their first contact on. */
typedef struct encounter {
    dg_contact first;
    double time;
    double load, peak; /* in this step, over all their contacts; and the most of that */
} encounter;

struct cli_encounters {
    const dg_world *world;
    encounter items[MAX_ENCOUNTERS];
    size_t count;
    bool has_more;
    double *breaks; /* for each rope: when it was first seen broken, or 0 */
};

cli_encounters *cli_encounters_new(cli_pool *pool, const dg_world *world)
{
    cli_encounters *all = CLI_NEW(pool, cli_encounters, 1);
    all->world = world;
    all->breaks = CLI_NEW(pool, double, world ? dg_world_describe(world)->rope_count + 1 : 1);
    return all;
}

static bool is_same(const dg_party *a, const dg_party *b)
{
    return a->vehicle == b->vehicle && a->object == b->object;
}

static bool are_same(const dg_party a[2], const dg_party b[2])
{
    return (is_same(&a[0], &b[0]) && is_same(&a[1], &b[1])) ||
           (is_same(&a[0], &b[1]) && is_same(&a[1], &b[0]));
}

void cli_encounters_observe(cli_encounters *all, double time)
{
    for (size_t i = 0; i < all->count; i++)
        all->items[i].load = 0;
    CLI_ENUMERATE (contact, dg_world_contact, all->world) {
        encounter *e = all->items, *end = e + all->count;
        while (e < end && !are_same(e->first.parties, contact->parties))
            e++;
        if (e == all->items + MAX_ENCOUNTERS) {
            all->has_more = true;
            continue;
        }
        if (e == end)
            all->items[all->count++] = (encounter){*contact, .time = time};
        e->load += contact->load;
        e->peak = MAX(e->peak, e->load);
    }
    const dg_rope *rope;
    for (size_t i = 0; (rope = dg_world_rope(all->world, i)); i++)
        if (rope->broken && all->breaks[i] == 0)
            all->breaks[i] = time;
}

static void print_party(const dg_world *world, const dg_party *party)
{
    if (party->object)
        cli_print(stdout, "%s", party->object->def->name.id);
    CLI_ENUMERATE (resident, dg_world_resident, world)
        if (resident->vehicle == party->vehicle)
            cli_print(stdout, "%s/%s", resident->id, dg_group_describe(party->component)->path);
}

void cli_encounters_print(const cli_encounters *all)
{
    if (all->count)
        printf("\n  %9s %9s %9s %7s %13s\n", "first", "x", "y", "z", "most force");
    for (const encounter *e = all->items; e < all->items + all->count; e++) {
        const double *at = e->first.point;
        printf("  %7.2f s %7.1f m %7.1f m %5.1f m %10.1f kN   ", e->time,
               rint(10 * at[0]) / 10 + 0.0, rint(10 * at[1]) / 10 + 0.0,
               rint(10 * at[2]) / 10 + 0.0, e->peak / 1e3);
        print_party(all->world, &e->first.parties[0]);
        printf(" touches ");
        print_party(all->world, &e->first.parties[1]);
        printf("\n");
    }
    if (all->has_more)
        printf("  ... and more\n");
    const dg_rope *rope;
    for (size_t i = 0; (rope = dg_world_rope(all->world, i)); i++)
        if (rope->broken)
            cli_print(stdout, "\n%s was broken by %.2f s.\n", rope->def->name.id, all->breaks[i]);
}
