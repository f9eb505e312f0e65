/* Where the shipped files are, for a host that does not say. */
#ifndef DG_FORMATS_FILE_SHIPPED_H
#define DG_FORMATS_FILE_SHIPPED_H

/* At DRIVEGRAPH_DATA; or with the shared library, which may have been moved; or as built. */
const char *dg_shipped_folder(void);

#endif
