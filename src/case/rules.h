/* What the key table cannot say in one row. */
#ifndef TW_CASE_RULES_H
#define TW_CASE_RULES_H

#include "case/keys.h"

/* A box extends along every axis. */
tw_rule tw_check_box;
/* A band has a width, and its points are even in what its ends are given in. */
tw_rule tw_spread_band;
/* So are those of a list that is written as a range. */
tw_rule tw_spread_range;
/* A boundary that is written as a map is either resistive or conducting. */
tw_rule tw_classify_wall;
/* A lumped port has 50 ohms unless the case says otherwise. */
tw_rule tw_default_impedance;
/* Expressions take their constants from the case's units. */
tw_rule tw_attach_units;
/* An output's name defaults to its type, and no two outputs write the same file. */
tw_rule tw_name_outputs;

/* Fails unless the tensor is positive definite, and symmetric but for rounding, which it removes. */
tw_status tw_check_tensor(tw_pool *scratch, const tw_node *node, const char *name, double tensor[3][3]);

#endif
