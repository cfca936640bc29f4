/* What the sections of a case ask of each other. */
#ifndef TW_CASE_AGREEMENT_H
#define TW_CASE_AGREEMENT_H

#include "case/keys.h"

/* Checks time, sources, ports and outputs against the rest, and sets the defaults that depend on another section. */
tw_rule tw_reconcile_sections;

#endif
