#include "apps/web/request.h"

bool web_unpack(const web_request *r, const char *format, ...)
{
    json_error_t error;
    va_list places;
    va_start(places, format);
    const bool fits = json_vunpack_ex(r->arguments, &error, 0, format, places) == 0;
    va_end(places);
    return fits || cli_fail(r->errors, "malformed request: %s", error.text);
}

bool web_check_vehicle(const web_request *r, int vehicle)
{
    return web_entrant(r->session->sim->scene, (size_t)vehicle) ||
           cli_fail(r->errors, "there is no vehicle %d", vehicle);
}
