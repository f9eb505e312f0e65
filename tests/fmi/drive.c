/* drive FOLDER OUTPUT [INPUT VALUE]: steps any FMU for a second, and prints a real output. */
#include <stdio.h>
#include <stdlib.h>

#include "importer.h"

int main(int count, char **words)
{
    EXPECT(count == 3 || count == 5);
    open_fmu(words[1]);
    fmu *unit = instantiate();
    initialize(unit);
    double value = count == 5 ? strtod(words[4], NULL) : 0;
    if (count == 5)
        EXPECT(FMI(SetReal)(unit, (unsigned[]){find_variable("", words[3])}, 1, &value) == FMU_OK);
    EXPECT(FMI(DoStep)(unit, 0, 1, true) == FMU_OK);
    EXPECT(FMI(GetReal)(unit, (unsigned[]){find_variable("", words[2])}, 1, &value) == FMU_OK);
    printf("%.17g\n", value);
    FMI(FreeInstance)(unit);
    close_fmu();
    return EXIT_SUCCESS;
}
