#include "component.h"

/* The limits close over this share of the charge, at either end. */
#define TAPER 0.02

typedef struct battery {
    double power, capacity, initial_charge, open_voltage, resistance;
    double charge, voltage, current, drive_limit, regeneration_limit;

    double drawn; /* since the start, as a share of the capacity */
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
    {DG_FIELD(drive_limit, DG_OUTPUT, DG_REAL, "For motors: falls from 1 to 0 as it empties")},
    {DG_FIELD(regeneration_limit, DG_OUTPUT, DG_REAL, "For motors: falls from 1 to 0 as it fills")},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(drawn),
    {0},
};

/* The smaller root of P = V I - R I^2. Past the most that it can give, the current goes on rising
 * in proportion, so that the energy drawn is never understated. */
static void advance(void *self, const dg_step *step)
{
    self_type *battery = self;
    const double v = battery->open_voltage;
    const double root = sqrt(dg_max(v * v - 4 * battery->resistance * battery->power, 0));
    battery->current = 2 * battery->power / (v + root);
    battery->drawn += step->h * v * battery->current / battery->capacity;
}

static void publish(void *self, const dg_system *system)
{
    (void)system;
    self_type *battery = self;
    battery->charge = dg_clamp(battery->initial_charge - battery->drawn, 0, 1);
    battery->voltage = battery->open_voltage - battery->resistance * battery->current;
    battery->drive_limit = dg_min(battery->charge / TAPER, 1);
    battery->regeneration_limit = dg_min((1 - battery->charge) / TAPER, 1);
}

const dg_component_type dg_battery_type = {
    .name = "battery",
    .doc = "Stores energy behind a fixed voltage and a resistance. It is connected by wires, and "
           "its mass belongs in the chassis's.",
    DG_FIELD_TABLE(FIELDS),
    .saved = SAVED,
    .advance = advance,
    .publish = publish,
};
