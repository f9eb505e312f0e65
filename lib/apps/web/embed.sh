#!/bin/sh
# Prints C that holds each file, and a zero, in an array: page.js becomes web_page_js.
set -eu
echo '#include "apps/web/assets.h"'
for file; do
    echo "const unsigned char web_$(basename "$file" | tr . _)[] = {"
    od -An -v -tu1 "$file" | sed 's/^ *//; s/  */,/g; s/$/,/'
    echo '0};'
done
