#include "apps/web/web.h"

#define DEFAULT_PORT 8080
#define MAX_PORT 65535

static int serve(cli_call *call)
{
    uint64_t port = DEFAULT_PORT;
    return cli_read_count(call, "--port", 0, MAX_PORT, &port) ? web_serve(call, (int)port)
                                                              : EXIT_BAD_INPUT;
}

const cli_command cli_serve = {
    .name = "serve",
    .operand = "SCENE|GRAPH",
    .summary = "Runs it live, to be driven, watched and tuned in a browser",
    .options =
        (const cli_option[]){
            {"--port", "N", "Listens on 127.0.0.1 there; 0 is any free one [8080]", NULL}, {0}},
    .examples = "  drivegraph serve awd_8x8.xml\n"
                "  drivegraph new my_truck\n"
                "  drivegraph serve my_truck/drive.yaml --port 9000\n",
    .run = serve};
