#include "electric/circuit.h"

/* The limits close over this share of the charge, at either end. */
#define TAPER 0.02
/* Of drive_limit under an overload, from which a load that has eased can still be seen. */
#define LEAST_SHARE 0.01

typedef struct battery {
    double power, capacity, initial_charge, open_voltage, resistance;
    double charge, voltage, current, drive_limit, regeneration_limit, shortfall;

    int motors, motor_count; /* bytes to the first of those that are wired to it; 0 for none */
    int followers;           /* likewise */
    double drawn;            /* since the start, as a share of the capacity */
    double heard;            /* `power`, when it last changed */
    double other_load;       /* the part of it that is not its motors' */
    double other_demand;     /* that, at a drive_limit of 1 */
    double withheld;         /* from those loads by drive_limit, in the last step */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(power, DG_INPUT, DG_REAL, "Drawn; wire each motor's electric_power to it, with combine=\"sum\""),
     .unit = "W"},
    {DG_FIELD(capacity, DG_PARAMETER, DG_REAL, "When full"),
     .unit = "J", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(initial_charge, DG_CONSTANT, DG_REAL, "As a share of the capacity"),
     .range = DG_BETWEEN(0, 1), .initial = "0.8"},
    {DG_FIELD(open_voltage, DG_PARAMETER, DG_REAL, "With no current, at any charge"),
     .unit = "V", .range = DG_POSITIVE, .initial = "400"},
    {DG_FIELD(resistance, DG_PARAMETER, DG_REAL, "Internal"), .unit = "V/A", .range = DG_AT_LEAST(0)},
    {DG_FIELD(charge, DG_OUTPUT, DG_REAL, "What is left, as a share of the capacity")},
    {DG_FIELD(voltage, DG_OUTPUT, DG_REAL, "At its terminals"), .unit = "V"},
    {DG_FIELD(current, DG_OUTPUT, DG_REAL, "Negative when it is charging"), .unit = "A"},
    {DG_FIELD(drive_limit, DG_OUTPUT, DG_REAL, "For other loads than its motors: falls from 1 to 0 as it empties, or is overloaded")},
    {DG_FIELD(regeneration_limit, DG_OUTPUT, DG_REAL, "For other chargers: falls from 1 to 0 as it fills")},
    {DG_FIELD(shortfall, DG_OUTPUT, DG_REAL, "Asked beyond what it can give; negative, beyond what it can take"),
     .unit = "W"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(drawn),        DG_SAVED(heard),    DG_SAVED(other_load),
    DG_SAVED(other_demand), DG_SAVED(withheld), {0},
};

static void *next_motor(void *motor)
{
    return dg_partner_at(motor, dg_motor_terminal(motor)->next);
}

static void *first_motor(const self_type *battery)
{
    return dg_partner_at(battery, battery->motors);
}

void dg_battery_add_motor(void *self, void *motor)
{
    self_type *battery = self;
    dg_motor_terminal(motor)->next = dg_bytes_to(motor, first_motor(battery));
    battery->motors = dg_bytes_to(battery, motor);
    battery->motor_count++;
}

void dg_battery_add_follower(void *self, void *motor)
{
    self_type *battery = self;
    dg_motor_terminal(motor)->next = dg_bytes_to(motor, dg_partner_at(battery, battery->followers));
    battery->followers = dg_bytes_to(battery, motor);
}

/* The share of its capacity that can still go that way. */
static double reserve(const self_type *battery, dg_way way)
{
    const double charge = dg_clamp(battery->initial_charge - battery->drawn, 0, 1);
    return way == DG_DRAWN ? charge : 1 - charge;
}

static double taper(const self_type *battery, dg_way way)
{
    return dg_min(reserve(battery, way) / TAPER, 1);
}

/* P = V I - R I^2, at the current that empties or fills it within the step. It gives the most at
 * I = V / 2 R. */
static double most_power(const self_type *battery, dg_way way, double h)
{
    const double v = battery->open_voltage, r = battery->resistance;
    const double ending = reserve(battery, way) * battery->capacity / (v * h);
    const double current = way == DG_DRAWN ? dg_min(ending, v / (2 * r)) : -ending;
    return fabs(current * (v - r * current));
}

/* What brings other loads down to V^2 / 4 R, if they heed drive_limit. */
static double other_share(const self_type *battery)
{
    const double most = battery->open_voltage * battery->open_voltage / (4 * battery->resistance);
    return battery->other_demand > most ? dg_max(most / battery->other_demand, LEAST_SHARE) : 1;
}

/* `power` is news only at the start of a step, when it has the motors' outputs. */
static void hear_other_loads(self_type *battery)
{
    const double share = other_share(battery);
    if (battery->power != battery->heard) {
        battery->heard = battery->other_load = battery->power;
        for (void *motor = first_motor(battery); motor; motor = next_motor(motor))
            battery->other_load -= dg_motor_reported(motor);
        battery->other_demand = battery->other_load / (1 - battery->withheld);
    }
    battery->withheld = 1 - share;
}

static void limit_followers(const self_type *battery)
{
    for (void *motor = dg_partner_at(battery, battery->followers); motor;
         motor = next_motor(motor)) {
        dg_terminal *terminal = dg_motor_terminal(motor);
        terminal->share[DG_DRAWN] = taper(battery, DG_DRAWN) * (1 - battery->withheld);
        terminal->share[DG_RETURNED] = taper(battery, DG_RETURNED);
    }
}

/* Each motor gets the same share of what it wants, or else all that and an equal part of the rest.
 * What some of them return, others may draw. */
static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *battery = self;
    double wanted[DG_WAYS] = {0};
    hear_other_loads(battery);
    limit_followers(battery);
    for (void *motor = first_motor(battery); motor; motor = next_motor(motor)) {
        dg_terminal *terminal = dg_motor_terminal(motor);
        for (dg_way way = 0; way < DG_WAYS; way++)
            terminal->share[way] = taper(battery, way);
        dg_motor_ask(motor, step->system);
        for (dg_way way = 0; way < DG_WAYS; way++)
            wanted[way] += terminal->wanted[way];
    }
    for (dg_way way = 0; way < DG_WAYS && battery->motors; way++) {
        const double offset = way == DG_DRAWN ? wanted[DG_RETURNED] - battery->other_load
                                              : wanted[DG_DRAWN] + battery->other_load;
        const double offered = dg_max(most_power(battery, way, step->h) + offset, 0);
        const double share = offered < wanted[way] ? offered / wanted[way] : 1;
        const double spare = dg_max(offered - wanted[way], 0) / battery->motor_count;
        for (void *motor = first_motor(battery); motor; motor = next_motor(motor)) {
            dg_terminal *terminal = dg_motor_terminal(motor);
            terminal->allowed[way] = share * terminal->wanted[way] + spare;
        }
    }
}

/* The smaller root of P = V I - R I^2. */
static void advance(void *self, const dg_step *step)
{
    self_type *battery = self;
    double asked = battery->other_load;
    for (void *motor = first_motor(battery); motor; motor = next_motor(motor))
        asked += dg_motor_drew(motor, step->system);
    const double power = dg_clamp(asked, -most_power(battery, DG_RETURNED, step->h),
                                  most_power(battery, DG_DRAWN, step->h));
    const double v = battery->open_voltage;
    battery->current = 2 * power / (v + sqrt(dg_max(v * v - 4 * battery->resistance * power, 0)));
    battery->drawn += step->h * v * battery->current / battery->capacity;
    battery->shortfall = asked - power;
}

static void publish(void *self, const dg_system *system)
{
    (void)system;
    self_type *battery = self;
    battery->charge = reserve(battery, DG_DRAWN);
    battery->voltage = battery->open_voltage - battery->resistance * battery->current;
    battery->drive_limit = taper(battery, DG_DRAWN) * other_share(battery);
    battery->regeneration_limit = taper(battery, DG_RETURNED);
}

const dg_component_type dg_battery_type = {
    .name = "battery",
    .doc =
        "Stores energy behind a fixed voltage and a resistance. It holds the motors that are wired "
        "to it to what it can give and take. Its mass belongs in the chassis's.",
    DG_FIELD_TABLE(FIELDS),
    .saved = SAVED,
    .prepare = prepare,
    .advance = advance,
    .publish = publish,
};
