#!/bin/sh
# folders.sh check FOLDER...    refuses a folder that Libtool would take apart
# folders.sh route FROM TO      prints the relative path between two absolute ones
set -euf

check() {
    for folder; do
        case $folder in
        *[[:space:]\"\'\`\\\$\&\|\;\(\)\<\>\#\*\?]*)
            echo "Cannot install into '$folder': Libtool takes no spaces, quotes or other" >&2
            echo "characters that a shell acts on. Install elsewhere, and move the folder there." >&2
            exit 1
            ;;
        esac
    done
}

route() {
    from=$(echo "$1/" | tr -s /) to=$(echo "$2/" | tr -s /) up=
    while [ "${to#"$from"}" = "$to" ] && [ "$from" != / ]; do
        from=${from%/*/}/ up=../$up
    done
    path=$up${to#"$from"}
    path=${path%/}
    echo "${path:-.}"
}

case ${1:-} in
check | route) "$@" ;;
*) exit 2 ;;
esac
