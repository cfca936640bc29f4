/* Pieces of HTML. */
#ifndef TW_REPORT_HTML_H
#define TW_REPORT_HTML_H

#include "base/file.h"

/* The text between the tags of an element, where it stays text. */
void tw_html_element(tw_file *file, const char *tag, const char *text);
void tw_html_base64(tw_file *file, const uint8_t *bytes, size_t count);

#endif
