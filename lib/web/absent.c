/* In place of the web part, where it is not built. */
#include "web/web.h"

static int explain(void)
{
    return cli_complain(EXIT_FAILED, "this build has no web part; install CivetWeb and npm, and "
                                     "configure with --enable-web");
}

web_report *web_report_open(const cli_call *call, dg_scene *scene, const char *path)
{
    (void)call, (void)scene, (void)path;
    explain();
    return NULL;
}

void web_report_observe(web_report *report)
{
    (void)report;
}

bool web_report_close(web_report *report, const char *problem)
{
    (void)report, (void)problem;
    return false;
}

int web_serve(cli_call *call, int port)
{
    (void)call, (void)port;
    return explain();
}
