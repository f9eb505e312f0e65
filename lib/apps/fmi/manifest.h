/* resources/manifest: what the command tells the FMU's binary. The two always travel together.
 *
 * It is a run of strings, each ended by a zero byte: the title, the GUID, and then records, each a
 * keyword and its strings.
 *
 *     scene FILE, rate TEXT, log PATHS    as in dg_scene_def
 *     set PATH VALUE                      a setting
 *     file PATH ENTRY                     a file that loading reads, and its name in resources/
 *     sought PLACE PATH                   a search that begins at PLACE ends at that file
 *
 * No path is absolute. A folder that was is called "folder-N/", and the PLACE of an absolute name
 * is
 * "..." and the end of that name.
 *
 * A file of XML is followed by its elements, so that the binary needs no parser:
 *
 *     < TAG LINE,  = NAME VALUE,  >       an element opens, has an attribute, closes */
#ifndef DG_APPS_FMI_MANIFEST_H
#define DG_APPS_FMI_MANIFEST_H

#define FMU_MANIFEST "manifest"
#define FMU_ELSEWHERE "..."
#define FMU_MANIFEST_TITLE "drivegraph FMU 1"

/* The categories of the log. */
#define FMU_LOG_ERROR "logStatusError"
#define FMU_LOG_WARNING "logStatusWarning"
#define FMU_LOG_SCRIPTS "logScripts"

#endif
