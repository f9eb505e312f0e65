/* Calls the FMU of bench.xml, whose speed grows by torque * time / inertia, at 200 Hz. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "importer.h"

#define THREADS 4

static bool near(double a, double b)
{
    return fabs(a - b) <= 1e-12 * (1 + fabs(b));
}

static fmu_status step(fmu *unit, double span)
{
    double time = NAN;
    EXPECT(FMI(GetRealStatus)(unit, FMU_LAST_GOOD_TIME, &time) == FMU_OK);
    return FMI(DoStep)(unit, time, span, true);
}

static void parameters_are_tuned_while_it_runs(fmu *unit)
{
    initialize(unit);
    EXPECT(set_real(unit, "demand", 4) == FMU_OK && step(unit, 1) == FMU_OK);
    EXPECT(near(get_real(unit, "speed"), 2));
    EXPECT(set_real(unit, "inertia", 8) == FMU_OK && step(unit, 1) == FMU_OK);
    EXPECT(near(get_real(unit, "speed"), 2.5));
    EXPECT(set_string(unit, "gain", "0 2; 1 4") == FMU_OK &&
           set_integer(unit, "gear", 2) == FMU_OK);
    EXPECT(set_integer(unit, "way", 1) == FMU_OK && step(unit, 1) == FMU_OK);
    EXPECT(near(get_real(unit, "speed"), -0.5));
    EXPECT(strcmp(get_string(unit, "gain"), "0 2; 1 4") == 0);
}

static void vectors_transforms_and_arrays_are_taken_apart(fmu *unit)
{
    EXPECT(set_string(unit, "initial_speed", "60 rpm") == FMU_OK);
    EXPECT(near(get_real(unit, "mount.yaw"), 0.5));
    initialize(unit);
    EXPECT(near(get_real(unit, "tip.y"), 2 + 4 * sin(0.5)));
    EXPECT(set_real(unit, "mount.pitch", 0.25) == FMU_OK &&
           set_real(unit, "offset.x", 2) == FMU_OK);
    EXPECT(step(unit, 0.005) == FMU_OK);
    EXPECT(near(get_real(unit, "tip.z"), 3 - 2 * sin(0.25)) &&
           near(get_real(unit, "tip.yaw"), 0.5));
    EXPECT(get_real(unit, "speeds[2]") == 0 && near(get_real(unit, "speeds[3]"), 2 * acos(-1)));
}

static void spans_are_divided_into_steps(fmu *unit)
{
    EXPECT(FMI(SetupExperiment)(unit, false, 0, 1000, false, 0) == FMU_OK);
    initialize(unit);
    EXPECT(FMI(DoStep)(unit, 1000, 1000.1 - 1000, true) == FMU_OK);
    EXPECT(get_integer(unit, "steps") == 20 && get_real(unit, "last_dt") == 1.0 / 200);
    EXPECT(step(unit, 0.012) == FMU_OK);
    EXPECT(get_integer(unit, "steps") == 23 && near(get_real(unit, "last_dt"), 0.004));
    EXPECT(step(unit, 1e-4) == FMU_OK && get_real(unit, "last_dt") == 1e-4);
    EXPECT(step(unit, 0) == FMU_OK && step(unit, 1e-15) == FMU_OK);
    EXPECT(step(unit, -0.1) == FMU_ERROR && step(unit, NAN) == FMU_ERROR);
    EXPECT(step(unit, INFINITY) == FMU_ERROR && logged("expected a finite one"));
    EXPECT(FMI(DoStep)(unit, 0, 0.1, true) == FMU_ERROR && logged("the FMU is at 1000.1121 s"));
    EXPECT(get_integer(unit, "steps") == 24);
}

static void outputs_follow_what_is_set_while_initializing(fmu *unit)
{
    EXPECT(FMI(EnterInitializationMode)(unit) == FMU_OK);
    EXPECT(near(get_real(unit, "tip.z"), 3) && get_real(unit, "speed") == 0);
    EXPECT(set_real(unit, "mount.z", 7) == FMU_OK &&
           set_string(unit, "initial_speed", "3") == FMU_OK);
    EXPECT(near(get_real(unit, "tip.z"), 7));
    EXPECT(FMI(ExitInitializationMode)(unit) == FMU_OK && near(get_real(unit, "speed"), 3));
    EXPECT(set_string(unit, "initial_speed", "4") == FMU_ERROR && logged("is a constant"));
}

static void writing_a_start_value_back_changes_nothing(fmu *unit)
{
    EXPECT(set_real(unit, "inertias", get_real(unit, "inertias")) == FMU_OK);
    EXPECT(set_string(unit, "initial_speed", get_string(unit, "initial_speed")) == FMU_OK);
    EXPECT(get_real(unit, "spare_inertia") == 5);
    EXPECT(set_real(unit, "inertias", 3) == FMU_OK && get_real(unit, "spare_inertia") == 3);
}

static void a_reset_undoes_everything(fmu *unit)
{
    initialize(unit);
    EXPECT(step(unit, 0.1) == FMU_OK);
    const double noise = get_real(unit, "noise");
    EXPECT(set_string(unit, "gain", "0 5; 1 5") == FMU_OK && set_real(unit, "demand", 1) == FMU_OK);
    EXPECT(step(unit, 0.1) == FMU_OK && FMI(Terminate)(unit) == FMU_OK);
    EXPECT(near(get_real(unit, "speed"), 0.25));
    EXPECT(set_real(unit, "demand", 2) == FMU_ERROR && logged("after fmi2Terminate"));
    EXPECT(FMI(Reset)(unit) == FMU_OK && strcmp(get_string(unit, "gain"), "0 1; 1 1") == 0);
    initialize(unit);
    EXPECT(FMI(DoStep)(unit, 0, 0.1, true) == FMU_OK);
    EXPECT(get_real(unit, "speed") == 0 && get_real(unit, "noise") == noise);
}

static void a_state_rewinds_values_scripts_and_phase(fmu *unit)
{
    fmu_state *early = NULL, *later = NULL;
    EXPECT(FMI(GetFMUstate)(unit, &early) == FMU_OK);
    initialize(unit);
    EXPECT(set_real(unit, "demand", 2) == FMU_OK && FMI(GetFMUstate)(unit, &later) == FMU_OK);
    const fmu_state *reused = later;
    EXPECT(step(unit, 1) == FMU_OK && FMI(GetFMUstate)(unit, &later) == FMU_OK && later == reused);
    EXPECT(step(unit, 1) == FMU_OK);
    const double noise = get_real(unit, "noise");
    EXPECT(set_string(unit, "gain", "0 5; 1 5") == FMU_OK && FMI(Terminate)(unit) == FMU_OK);

    EXPECT(FMI(SetFMUstate)(unit, later) == FMU_OK && FMI(DoStep)(unit, 1, 1, true) == FMU_OK);
    EXPECT(near(get_real(unit, "speed"), 2) && get_real(unit, "noise") == noise);
    EXPECT(get_integer(unit, "steps") == 400);
    EXPECT(FMI(SetFMUstate)(unit, early) == FMU_OK && get_real(unit, "demand") == 0);
    EXPECT(step(unit, 1) == FMU_ERROR && logged("before fmi2EnterInitializationMode"));
    EXPECT(FMI(FreeFMUstate)(unit, &early) == FMU_OK && FMI(FreeFMUstate)(unit, &later) == FMU_OK);
    EXPECT(!early && FMI(FreeFMUstate)(unit, &early) == FMU_OK);
}

static void a_serialized_state_outlives_its_instance(fmu *unit)
{
    static char bytes[1 << 16];
    fmu *first = instantiate();
    fmu_state *state = NULL;
    size_t size = 0;
    initialize(first);
    EXPECT(set_real(first, "demand", 2) == FMU_OK && step(first, 1) == FMU_OK);
    EXPECT(FMI(GetFMUstate)(first, &state) == FMU_OK);
    EXPECT(FMI(SerializedFMUstateSize)(first, state, &size) == FMU_OK && size <= sizeof bytes);
    EXPECT(FMI(SerializeFMUstate)(first, state, bytes, size - 1) == FMU_ERROR && logged("room"));
    EXPECT(FMI(SerializeFMUstate)(first, state, bytes, size) == FMU_OK && step(first, 1) == FMU_OK);
    const double noise = get_real(first, "noise");
    FMI(FreeFMUstate)(first, &state);
    FMI(FreeInstance)(first);

    for (size_t i = 0; i < size; i += i < 100 ? 1 : 37) {
        bytes[i] ^= 1;
        EXPECT(FMI(DeSerializeFMUstate)(unit, bytes, size, &state) == FMU_ERROR && logged("3 "));
        bytes[i] ^= 1;
        EXPECT(FMI(DeSerializeFMUstate)(unit, bytes, i, &state) == FMU_ERROR && !state);
    }
    EXPECT(FMI(DeSerializeFMUstate)(unit, bytes, size, &state) == FMU_OK);
    EXPECT(FMI(SetFMUstate)(unit, state) == FMU_OK && FMI(DoStep)(unit, 1, 1, true) == FMU_OK);
    EXPECT(near(get_real(unit, "speed"), 2) && get_real(unit, "noise") == noise);
    FMI(FreeFMUstate)(unit, &state);
}

static void *drive(void *argument)
{
    double *number = argument;
    fmu *unit = instantiate();
    initialize(unit);
    EXPECT(set_real(unit, "demand", *number) == FMU_OK);
    for (int i = 0; i < 100; i++)
        EXPECT(step(unit, 0.04) == FMU_OK);
    EXPECT(get_integer(unit, "steps") == 800);
    *number = get_real(unit, "speed");
    FMI(FreeInstance)(unit);
    return NULL;
}

static void instances_share_nothing(fmu *unit)
{
    pthread_t threads[THREADS];
    double numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i + 1;
        EXPECT(pthread_create(&threads[i], NULL, drive, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_join(threads[i], NULL) == 0 && near(numbers[i], 2 * (i + 1)));
    EXPECT(get_real(unit, "demand") == 0);
}

static void refusals_leave_it_usable(fmu *unit)
{
    EXPECT(FMI(ExitInitializationMode)(unit) == FMU_ERROR && FMI(Terminate)(unit) == FMU_ERROR);
    initialize(unit);
    EXPECT(set_real(unit, "inertia", -1) == FMU_ERROR && logged("3 logStatusError bench.inertia"));
    EXPECT(set_real(unit, "demand", NAN) == FMU_ERROR && set_integer(unit, "way", 2) == FMU_ERROR);
    EXPECT(set_real(unit, "speed", 1) == FMU_ERROR && logged("is an output"));
    EXPECT(set_integer(unit, "demand", 1) == FMU_ERROR && logged("no Integer has"));
    EXPECT(set_string(unit, "gain", "1 2; x") == FMU_ERROR && logged("row 2"));
    EXPECT(set_string(unit, "gain", NULL) == FMU_ERROR);
    EXPECT(FMI(GetReal)(unit, (unsigned[]){9999}, 1, &(double){0}) == FMU_ERROR);
    EXPECT(FMI(GetReal)(unit, NULL, 1, NULL) == FMU_ERROR &&
           FMI(GetReal)(unit, NULL, 0, NULL) == FMU_OK);
    EXPECT(FMI(SetFMUstate)(unit, NULL) == FMU_ERROR && FMI(DoStep)(NULL, 0, 1, true) == FMU_ERROR);
    EXPECT(FMI(CancelStep)(unit) == FMU_ERROR && logged("cancelled"));

    EXPECT(set_real(unit, "demand", 99) == FMU_WARNING &&
           logged("1 logStatusWarning bench.demand"));
    EXPECT(set_real(unit, "demand", 98) == FMU_WARNING && !logged("bench.demand"));
    EXPECT(set_boolean(unit, "broken", 7) == FMU_OK && step(unit, 1) == FMU_ERROR);
    EXPECT(logged("it broke") && set_boolean(unit, "broken", false) == FMU_OK);
    EXPECT(FMI(DoStep)(unit, 0, 1, true) == FMU_OK && near(get_real(unit, "speed"), 5));
}

static void a_wrong_request_makes_no_instance(fmu *unit)
{
    (void)unit;
    EXPECT(!instantiate_as(FMU_MODEL_EXCHANGE, NULL, NULL) && logged("for co-simulation"));
    EXPECT(!instantiate_as(FMU_CO_SIMULATION, "{0}", NULL) && logged("of another FMU"));
    EXPECT(!instantiate_as(FMU_CO_SIMULATION, NULL, "resources") && logged("expected file:///"));
    EXPECT(!instantiate_as(FMU_CO_SIMULATION, NULL, "file:/absent") && logged("/absent/manifest"));
    EXPECT(!FMI(Instantiate)(NULL, FMU_CO_SIMULATION, NULL, NULL, NULL, false, false));
}

static void it_does_not_step_past_the_stop_time(fmu *unit)
{
    EXPECT(FMI(SetupExperiment)(unit, false, 0, 1, true, 0.5) == FMU_ERROR && logged("stop time"));
    EXPECT(FMI(SetupExperiment)(unit, false, 0, 0, true, 0.3) == FMU_OK);
    initialize(unit);
    EXPECT(step(unit, 0.2) == FMU_OK && step(unit, 0.105) == FMU_ERROR);
    EXPECT(logged("past the stop time of 0.3 s") && get_integer(unit, "steps") == 40);
    EXPECT(step(unit, 0.1) == FMU_OK); /* the sum is a little over 0.3 */
    EXPECT(FMI(Reset)(unit) == FMU_OK);
    initialize(unit);
    EXPECT(step(unit, 1) == FMU_OK);
}

static void scripts_print_when_asked(fmu *unit)
{
    initialize(unit);
    EXPECT(!logged("logScripts") && FMI(Reset)(unit) == FMU_OK);
    EXPECT(FMI(SetDebugLogging)(unit, true, 1, (const char *[]){"logNothing"}) == FMU_ERROR);
    EXPECT(FMI(SetDebugLogging)(unit, true, 1, (const char *[]){"logScripts"}) == FMU_OK);
    initialize(unit);
    EXPECT(logged("0 logScripts probe: 100% ##1"));
}

int main(int count, char **words)
{
    static void (*const tests[])(fmu *) = {parameters_are_tuned_while_it_runs,
                                           vectors_transforms_and_arrays_are_taken_apart,
                                           spans_are_divided_into_steps,
                                           it_does_not_step_past_the_stop_time,
                                           outputs_follow_what_is_set_while_initializing,
                                           writing_a_start_value_back_changes_nothing,
                                           a_reset_undoes_everything,
                                           a_state_rewinds_values_scripts_and_phase,
                                           a_serialized_state_outlives_its_instance,
                                           instances_share_nothing,
                                           refusals_leave_it_usable,
                                           a_wrong_request_makes_no_instance,
                                           scripts_print_when_asked};
    EXPECT(count == 2);
    open_fmu(words[1]);
    EXPECT(strcmp(FMI(GetVersion)(), "2.0") == 0 &&
           strcmp(FMI(GetTypesPlatform)(), "default") == 0);
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        fmu *unit = instantiate();
        logged("");
        tests[i](unit);
        FMI(FreeInstance)(unit);
    }
    close_fmu();
    return EXIT_SUCCESS;
}
