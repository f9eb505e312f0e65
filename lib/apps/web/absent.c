/* In place of the web part, where it is not built. */
#include "apps/web/web.h"

static int explain(void)
{
    return cli_complain(EXIT_FAILED, "this build has no web part; install CivetWeb and npm, and "
                                     "configure with --enable-web");
}

web_report *web_report_open(const cli_call *call, dg_scene *scene)
{
    (void)call, (void)scene;
    cli_proceed(explain());
    return NULL;
}

void web_report_observe(web_report *report)
{
    (void)report;
}

void web_report_write(web_report *report, FILE *stream, const char *problem)
{
    (void)report, (void)stream, (void)problem;
}

int web_serve(cli_call *call, int port)
{
    (void)call, (void)port;
    return explain();
}
