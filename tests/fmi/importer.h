/* A small importer for the tests. It links nothing of the project, and no Lua. */
#ifndef DG_TESTS_FMI_IMPORTER_H
#define DG_TESTS_FMI_IMPORTER_H

#include <stdbool.h>

#include "apps/fmi/fmi2.h"

#define FMI(function) ((__typeof__(&fmi2##function))find_function("fmi2" #function))
#define EXPECT(condition) expect(condition, #condition, __LINE__)

/* Of the FMU that is unpacked in `folder`, and whose binary is bench.so. */
void open_fmu(const char *folder);
void close_fmu(void);
void *find_function(const char *name);
/* Ends the program unless it holds. */
void expect(bool holds, const char *text, int line);

/* NULL stands for the right GUID, and for the right place. */
fmu *instantiate_as(fmu_interface interface, const char *guid, const char *uri);
fmu *instantiate(void);
void initialize(fmu *unit);
/* Whether this thread's log has the text. If so, it is emptied. */
bool logged(const char *text);

/* The value reference of the one whose name is those two together. */
unsigned find_variable(const char *prefix, const char *name);

/* These take the name of a variable of the interface `bench`. */
unsigned id_of(const char *name);
double get_real(fmu *unit, const char *name);
int get_integer(fmu *unit, const char *name);
const char *get_string(fmu *unit, const char *name);
fmu_status set_real(fmu *unit, const char *name, double value);
fmu_status set_integer(fmu *unit, const char *name, int value);
fmu_status set_boolean(fmu *unit, const char *name, int value);
fmu_status set_string(fmu *unit, const char *name, const char *value);

#endif
