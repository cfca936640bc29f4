/* One expression in x, y, z and t: its language, its checks, and its compiled form. */
#ifndef TW_CASE_EXPRESSION_H
#define TW_CASE_EXPRESSION_H

#include "case/case.h"

enum { TW_EXPRESSION_MAX_LENGTH = 4000 };

/* The parser points into this struct, so it must not move. */
typedef struct {
  double point[3], time; /* set these, then ask for the value */
  bool varies_in_space;
  void *parser;
} tw_expression;

/* A failure's message has no place. Release the expression whether this succeeds or not. */
tw_status tw_expression_compile(tw_context *context, const char *text, const tw_units *units,
                                tw_expression *expression);
void tw_expression_release(tw_expression *expression);

double tw_expression_value(tw_expression *expression);

#endif
