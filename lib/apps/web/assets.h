/* The page's script and style, bundled and embedded at build time. Each ends in a zero. */
#ifndef DG_APPS_WEB_ASSETS_H
#define DG_APPS_WEB_ASSETS_H

extern const unsigned char web_page_js[], web_page_css[];

/* Every page begins with this. Its icon is in place, so that a browser asks for none. */
#define WEB_PAGE_HEAD                                                                            \
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>drivegraph</title>\n" \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                 \
    "<link rel=\"icon\" href=\"data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' "    \
    "viewBox='0 0 8 8'%3E%3Ccircle cx='4' cy='4' r='3' fill='none' stroke='%23f5a524' "          \
    "stroke-width='2'/%3E%3C/svg%3E\">\n"

#endif
