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

json_t *web_save_files(const web_request *r, const web_files *files, json_t *notes)
{
    const char *path = files->items[0].path, *name = cli_base_name(path);
    const bool overwrite = json_is_true(json_object_get(r->arguments, "overwrite"));
    const bool exists = web_is_taken(path);
    if (!overwrite && (exists || json_array_size(notes)))
        return json_pack("{ss* sO*}", "exists", exists ? name : NULL, "notes",
                         json_array_size(notes) ? notes : NULL);
    return web_write_files(r->pool, files, overwrite, r->errors) ? json_pack("{ss}", "saved", name)
                                                                 : NULL;
}
