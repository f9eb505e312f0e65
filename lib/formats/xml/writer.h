/* A tree of elements as XML, laid out as a person would. */
#ifndef DG_FORMATS_XML_WRITER_H
#define DG_FORMATS_XML_WRITER_H

#include "formats/xml/reader.h"

/* True for UTF-8 without the characters that XML cannot hold. */
bool dg_xml_can_hold(const char *text);
void dg_xml_write(dg_writer *writer, const dg_node *root);

#endif
