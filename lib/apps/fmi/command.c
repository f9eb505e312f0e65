#include "apps/fmi/export.h"

const cli_command cli_fmu = {
    .name = "fmu",
    .operand = "GRAPH|SCENE",
    .summary = "Writes a self-contained FMU, for FMI 2.0 co-simulation",
    .options =
        (const cli_option[]){
            {"--output", "FILE", "The FMU [the input's name, with .fmu]", "-o"},
            CLI_SET_OPTION,
            {"--log", "PATHS", "Outputs to add to the interfaces: paths or patterns", NULL},
            {"--rate", "HZ", "Steps a second, within the importer's steps [200]", NULL},
            {"--duration", "SECONDS", "What it suggests to the importer [10]", NULL},
            {0}},
    .examples = "  drivegraph fmu awd_8x8.xml -o truck.fmu\n"
                "  drivegraph fmu awd_4x4.xml --set mu=0.4 --log chassis.pose\n",
    .run = fmu_write};
