#include "apps/fmi/export.h"

int fmu_write(cli_call *call)
{
    (void)call;
    return cli_complain(EXIT_FAILED, "this build cannot write FMUs; install libzip (libzip-dev), "
                                     "then configure with --with-fmi and build again");
}
