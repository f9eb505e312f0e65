#include "script/binding/program.h"
