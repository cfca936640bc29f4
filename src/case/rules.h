/* What the key table cannot say in one row. */
#ifndef TW_CASE_RULES_H
#define TW_CASE_RULES_H

#include "case/keys.h"

/* A box extends along every axis. */
tw_rule tw_check_box;
/* A boundary that is written as a map is resistive. */
tw_rule tw_mark_resistive;
/* Expressions take their constants from the case's units. */
tw_rule tw_attach_units;
/* An output's name defaults to its type, and no two outputs write the same file. */
tw_rule tw_name_outputs;

#endif
