/* Changing a case's tree by a setting, "KEY=VALUE". */
#ifndef TW_CASE_SETTINGS_H
#define TW_CASE_SETTINGS_H

#include "case/node.h"

/* KEY is a dotted path, and VALUE is YAML; null removes the key. Gives a new root, which the pool owns. */
tw_status tw_apply_setting(tw_pool *pool, const char *setting, const tw_node **root);

#endif
