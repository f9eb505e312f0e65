#include <math.h>

#include "apps/common/text.h"
#include "apps/web/server.h"

#define DEFAULT_PORT 8080
#define MAX_PORT 65535

static int serve(cli_call *call)
{
    const char *given = cli_value(call, "--port");
    double port = DEFAULT_PORT;
    if (given &&
        !(cli_parse_number(given, &port) && port >= 0 && port <= MAX_PORT && port == floor(port)))
        return cli_complain(EXIT_BAD_INPUT, "--port: got '%s'; expected 0 to %d", given, MAX_PORT);
    return web_serve(call, (int)port);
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
