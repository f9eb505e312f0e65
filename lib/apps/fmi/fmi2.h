/* What an importer calls in a co-simulation FMU, by version 2.0 of the Functional Mock-up Interface
 * standard. Its "default" platform makes a Real a double, an Integer or a Boolean an int, and a
 * value reference an unsigned, so those are written as such. */
#ifndef DG_APPS_FMI_FMI2_H
#define DG_APPS_FMI_FMI2_H

#include <stddef.h>

#define FMU_API __attribute__((visibility("default")))

/* The importer sees these as pointers to void. */
typedef struct fmu fmu;
typedef struct fmu_state fmu_state;

typedef enum fmu_status {
    FMU_OK = 0,
    FMU_WARNING = 1,
    FMU_DISCARD = 2, /* from a question: there is no answer */
    FMU_ERROR = 3
} fmu_status;

typedef enum fmu_interface {
    FMU_MODEL_EXCHANGE = 0,
    FMU_CO_SIMULATION = 1
} fmu_interface;

typedef enum fmu_question {
    FMU_STEP_STATUS = 0,
    FMU_PENDING_STATUS = 1,
    FMU_LAST_GOOD_TIME = 2,
    FMU_WANTS_TO_END = 3
} fmu_question;

typedef struct fmu_callbacks {
    /* The message is a format, as for printf, in which '#' is doubled too. */
    void (*log)(void *importer, const char *instance, fmu_status status, const char *category,
                const char *message, ...);
    void *(*allocate)(size_t count, size_t size);
    void (*release)(void *memory);
    void (*step_finished)(void *importer, fmu_status status);
    void *importer;
} fmu_callbacks;

/* instance.c */
FMU_API const char *fmi2GetTypesPlatform(void);
FMU_API const char *fmi2GetVersion(void);
FMU_API fmu *fmi2Instantiate(const char *name, fmu_interface interface, const char *guid,
                             const char *resources_uri, const fmu_callbacks *callbacks, int visible,
                             int logging);
FMU_API void fmi2FreeInstance(fmu *unit);
FMU_API fmu_status fmi2SetDebugLogging(fmu *unit, int logging, size_t count,
                                       const char *const categories[]);

/* stepping.c */
FMU_API fmu_status fmi2SetupExperiment(fmu *unit, int has_tolerance, double tolerance, double start,
                                       int has_stop, double stop);
FMU_API fmu_status fmi2EnterInitializationMode(fmu *unit);
FMU_API fmu_status fmi2ExitInitializationMode(fmu *unit);
FMU_API fmu_status fmi2DoStep(fmu *unit, double time, double span, int never_rewound);
FMU_API fmu_status fmi2CancelStep(fmu *unit);
FMU_API fmu_status fmi2Terminate(fmu *unit);
FMU_API fmu_status fmi2Reset(fmu *unit);
FMU_API fmu_status fmi2GetStatus(fmu *unit, fmu_question question, fmu_status *answer);
FMU_API fmu_status fmi2GetRealStatus(fmu *unit, fmu_question question, double *answer);
FMU_API fmu_status fmi2GetIntegerStatus(fmu *unit, fmu_question question, int *answer);
FMU_API fmu_status fmi2GetBooleanStatus(fmu *unit, fmu_question question, int *answer);
FMU_API fmu_status fmi2GetStringStatus(fmu *unit, fmu_question question, const char **answer);

/* access.c */
FMU_API fmu_status fmi2GetReal(fmu *unit, const unsigned ids[], size_t count, double values[]);
FMU_API fmu_status fmi2GetInteger(fmu *unit, const unsigned ids[], size_t count, int values[]);
FMU_API fmu_status fmi2GetBoolean(fmu *unit, const unsigned ids[], size_t count, int values[]);
FMU_API fmu_status fmi2GetString(fmu *unit, const unsigned ids[], size_t count,
                                 const char *values[]);
FMU_API fmu_status fmi2SetReal(fmu *unit, const unsigned ids[], size_t count,
                               const double values[]);
FMU_API fmu_status fmi2SetInteger(fmu *unit, const unsigned ids[], size_t count,
                                  const int values[]);
FMU_API fmu_status fmi2SetBoolean(fmu *unit, const unsigned ids[], size_t count,
                                  const int values[]);
FMU_API fmu_status fmi2SetString(fmu *unit, const unsigned ids[], size_t count,
                                 const char *const values[]);
/* These three must exist, though the description says that they are not offered. */
FMU_API fmu_status fmi2GetDirectionalDerivative(fmu *unit, const unsigned unknowns[],
                                                size_t unknown_count, const unsigned knowns[],
                                                size_t known_count, const double direction[],
                                                double derivatives[]);
FMU_API fmu_status fmi2SetRealInputDerivatives(fmu *unit, const unsigned ids[], size_t count,
                                               const int orders[], const double values[]);
FMU_API fmu_status fmi2GetRealOutputDerivatives(fmu *unit, const unsigned ids[], size_t count,
                                                const int orders[], double values[]);

/* state.c */
FMU_API fmu_status fmi2GetFMUstate(fmu *unit, fmu_state **state);
FMU_API fmu_status fmi2SetFMUstate(fmu *unit, fmu_state *state);
FMU_API fmu_status fmi2FreeFMUstate(fmu *unit, fmu_state **state);
FMU_API fmu_status fmi2SerializedFMUstateSize(fmu *unit, fmu_state *state, size_t *size);
FMU_API fmu_status fmi2SerializeFMUstate(fmu *unit, fmu_state *state, char bytes[], size_t size);
FMU_API fmu_status fmi2DeSerializeFMUstate(fmu *unit, const char bytes[], size_t size,
                                           fmu_state **state);

#endif
