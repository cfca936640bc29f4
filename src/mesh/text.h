/* Making a file's bytes fit for names and messages. */
#ifndef TW_MESH_TEXT_H
#define TW_MESH_TEXT_H

#include <stddef.h>

/* Puts '?' in place of each control character but the tab, and of each byte that is not part of valid UTF-8. */
void tw_make_printable(char *text, size_t length);

#endif
