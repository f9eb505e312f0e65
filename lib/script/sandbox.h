#include "script/sandbox/sandbox.h"
