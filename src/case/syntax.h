/* libyaml's places and errors, in the words of someone who writes a case. */
#ifndef TW_CASE_SYNTAX_H
#define TW_CASE_SYNTAX_H

#include "case/document.h"

#include <yaml.h>

tw_origin tw_origin_at(const tw_source *source, yaml_mark_t mark);

/* Says why the parser failed. `last_scalar` is the one read before, or NULL. */
tw_status tw_refuse_syntax(tw_pool *pool, const tw_source *source, const yaml_parser_t *parser,
                           const tw_node *last_scalar);

/* Whether this is a key that runs into its value, as in "order:4". YAML reads the two as one word. */
bool tw_lacks_space(const tw_node *node);
tw_status tw_refuse_lacking_space(tw_pool *pool, const tw_node *node);

#endif
