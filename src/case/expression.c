/* muparser does the arithmetic. These parts of it are avoided:
 * - Its _pi has 13 digits, and its inverse hyperbolic functions cancel: all constants and functions are defined here.
 * - It takes "x=3" as an assignment, "1,5" as two results and "0<x<1" as "(0<x)<1": a scan refuses them.
 * - Its messages, tokens and variable names pass through static buffers, which long ones overflow: only an error's code
 *   and position are read.
 * - Its bulk mode parses again at each call, and sets OpenMP's thread count. */
#include "case/expression.h"

#include "base/names.h"
#include "case/node.h"

#include <math.h>
#include <muParserDLL.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define SPACES " \t\r\n"

static double sign(double x) { return (x > 0) - (x < 0); }

/* Squares are the commonest powers, and pow costs as much as a sine. */
static double power(double base, double exponent) { return exponent == 2 ? base * base : pow(base, exponent); }

enum { X, Y, Z, T, PI, E, LIGHT_SPEED, IMPEDANCE, PERMITTIVITY, PERMEABILITY, FIRST_FUNCTION };

/* clang-format off */
static const struct {
  const char *name;
  muFun1_t of_one;
  muFun2_t of_two;
} symbols[] = {
  [X] = {.name = "x"}, [Y] = {.name = "y"}, [Z] = {.name = "z"}, [T] = {.name = "t"},
  [PI] = {.name = "pi"}, [E] = {.name = "e"}, [LIGHT_SPEED] = {.name = "c0"}, [IMPEDANCE] = {.name = "z0"},
  [PERMITTIVITY] = {.name = "eps0"}, [PERMEABILITY] = {.name = "mu0"},
  {"sin", sin, 0}, {"cos", cos, 0}, {"tan", tan, 0}, {"exp", exp, 0}, {"sqrt", sqrt, 0}, {"abs", fabs, 0},
  {"log", log, 0}, {"ln", log, 0}, {"log10", log10, 0}, {"log2", log2, 0},
  {"min", 0, fmin}, {"max", 0, fmax}, {"pow", 0, power}, {"hypot", 0, hypot},
  {"asin", asin, 0}, {"acos", acos, 0}, {"atan", atan, 0}, {"atan2", 0, atan2},
  {"sinh", sinh, 0}, {"cosh", cosh, 0}, {"tanh", tanh, 0},
  {"asinh", asinh, 0}, {"acosh", acosh, 0}, {"atanh", atanh, 0},
  {"sign", sign, 0}, {"floor", floor, 0}, {"ceil", ceil, 0}, {"erf", erf, 0}, {"j0", j0, 0}, {"j1", j1, 0}};
/* clang-format on */
enum { SYMBOL_COUNT = sizeof symbols / sizeof *symbols };

/* From muparser's C++ headers; its C header lacks them. */
enum { POWER_PRECEDENCE = 7, TOO_MANY_ARGUMENTS = 14, TOO_FEW_ARGUMENTS = 15 };

/* One pass over the user's text, which checks its words and spells it for muparser. */
typedef struct {
  tw_pool pool;
  const char *text, *at;
  char *spelled;
  int *sources; /* where in the text each byte of `spelled` came from */
  int length, open_brackets;
  bool *compares; /* for each open bracket, whether its current operand has a comparison */
  bool after_value, uses[SYMBOL_COUNT];
} scan;

static tw_status refuse(const scan *in, const char *cause, const char *remedy) {
  return TW_FAIL(in->pool.context, TW_BAD_INPUT, "the expression %s at character %d, \"%s\"; %s", cause,
                 (int)(in->at - in->text) + 1, tw_excerpt_of(in->at).text, remedy);
}

static void emit(scan *in, const char *token, size_t length, size_t consumed) {
  for (size_t i = 0; i < length; i++) {
    in->sources[in->length] = (int)(in->at - in->text);
    in->spelled[in->length++] = token[i];
  }
  in->at += consumed;
}

static tw_status refuse_name(scan *in, size_t length) {
  const char *known[SYMBOL_COUNT], *name = tw_pool_printf(&in->pool, "%.*s", (int)length, in->at);
  if (!name) return TW_NO_MEMORY;
  for (int i = 0; i < SYMBOL_COUNT; i++) known[i] = symbols[i].name;
  return TW_FAIL(in->pool.context, TW_BAD_INPUT, "the expression has the unknown name \"%s\"%s",
                 tw_excerpt_of(name).text, tw_suggest(&in->pool, name, "The names", known, SYMBOL_COUNT));
}

/* Known names are lower-case ASCII. strncasecmp would follow the caller's locale, and Turkish has its own I. */
static bool spells(const char *text, size_t length, const char *name) {
  for (size_t i = 0; i < length; i++)
    if (name[i] != (text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i])) return false;
  return !name[length];
}

static tw_status scan_name(scan *in) {
  const size_t length = strspn(in->at, LETTERS DIGITS);
  int i = 0;
  while (i < SYMBOL_COUNT && !spells(in->at, length, symbols[i].name)) i++;
  if (i == SYMBOL_COUNT) return refuse_name(in, length);
  in->uses[i] = true;
  in->after_value = i < FIRST_FUNCTION;
  if (!in->after_value && in->at[length + strspn(in->at + length, SPACES)] != '(')
    return refuse(in, "has a function without brackets", "write it as in sin(x)");
  emit(in, symbols[i].name, length, length);
  return TW_OK;
}

static void scan_number(scan *in) {
  size_t length = strspn(in->at, DIGITS ".");
  if (in->at[length] == 'e' || in->at[length] == 'E') {
    const size_t digits_at = length + 1 + (in->at[length + 1] == '+' || in->at[length + 1] == '-');
    const size_t digits = strspn(in->at + digits_at, DIGITS);
    if (digits) length = digits_at + digits;
  }
  in->after_value = true;
  emit(in, in->at, length, length);
}

static tw_status check_comparison(scan *in, char symbol) {
  bool *compares = &in->compares[in->open_brackets];
  if (strchr("(&|?:,", symbol)) *compares = false;
  if (!strchr("<>=!", symbol)) return TW_OK;
  if (*compares) return refuse(in, "chains comparisons", "join them with &&, as in 0 < x && x < 1");
  *compares = true;
  return TW_OK;
}

static tw_status scan_operator(scan *in) {
  const char symbol = *in->at;
  const size_t length = strchr("<>=!", symbol) && in->at[1] == '=' ? 2 : 1;
  if (symbol == '=' && length == 1) return refuse(in, "assigns", "give only the right-hand side, and compare with ==");
  if (symbol == ',' && in->open_brackets == 0) return refuse(in, "has a comma", "write a decimal point");
  if (symbol == ')' && in->open_brackets == 0) return refuse(in, "closes a bracket that is not open", "pair them up");
  if (!strchr("+-*/^()<>=!&|?:,", symbol))
    return refuse(in, "has an unknown sign", "use + - * / ^ and round brackets, and plain ASCII");
  in->open_brackets += (symbol == '(') - (symbol == ')');
  TW_TRY(check_comparison(in, symbol));
  in->after_value = symbol == ')';
  if (symbol == '^')
    emit(in, "**", 2, 1); /* muparser's own ^ cannot be replaced by power() */
  else
    emit(in, in->at, length, length);
  return TW_OK;
}

static tw_status scan_token(scan *in) {
  if (in->after_value && strchr(LETTERS DIGITS ".(", *in->at))
    return refuse(in, "lacks an operator", "write each product with *, as in 2*pi*x, and numbers without units");
  if (strchr(LETTERS, *in->at)) return scan_name(in);
  if (!strchr(DIGITS ".", *in->at)) return scan_operator(in);
  scan_number(in);
  return TW_OK;
}

/* Spaces are dropped, because muparser refuses "sin (x)". */
static tw_status scan_text(scan *in) {
  const int64_t length = (int64_t)strlen(in->text);
  if (length > TW_EXPRESSION_MAX_LENGTH)
    return TW_FAIL(in->pool.context, TW_BAD_INPUT, "the expression is longer than %d characters; shorten it",
                   TW_EXPRESSION_MAX_LENGTH);
  TW_NEW(&in->pool, in->spelled, 2 * length + 1);
  TW_NEW(&in->pool, in->sources, 2 * length + 1);
  TW_NEW(&in->pool, in->compares, length + 1);
  for (in->at = in->text; *(in->at += strspn(in->at, SPACES));) TW_TRY(scan_token(in));
  if (in->after_value && in->open_brackets == 0) return TW_OK;
  return TW_FAIL(in->pool.context, TW_BAD_INPUT, "the expression \"%s\" %s", tw_excerpt_of(in->text).text,
                 in->open_brackets ? "leaves a bracket open; close it" : "ends too early; complete it");
}

/* The constants are per unit of the mesh, so that Maxwell's equations hold in x, y, z and t as they stand. */
static void define_symbols(const scan *in, const tw_units *units, tw_expression *expression) {
  const double c0 = units->light_speed / units->length, z0 = units->impedance;
  const double constants[FIRST_FUNCTION] = {[PI] = M_PI,
                                            [E] = M_E,
                                            [LIGHT_SPEED] = c0,
                                            [IMPEDANCE] = z0,
                                            [PERMITTIVITY] = 1 / (z0 * c0),
                                            [PERMEABILITY] = z0 / c0};
  void *parser = expression->parser;
  mupDefineOprt(parser, "**", power, POWER_PRECEDENCE, muOPRT_ASCT_RIGHT, true);
  for (int i = 0; i < SYMBOL_COUNT; i++) {
    if (!in->uses[i]) continue;
    if (symbols[i].of_one)
      mupDefineFun1(parser, symbols[i].name, symbols[i].of_one, true);
    else if (symbols[i].of_two)
      mupDefineFun2(parser, symbols[i].name, symbols[i].of_two, true);
    else if (i > T)
      mupDefineConst(parser, symbols[i].name, constants[i]);
    else
      mupDefineVar(parser, symbols[i].name, i == T ? &expression->time : &expression->point[i]);
  }
}

static tw_status explain_failure(scan *in, void *parser) {
  const int code = mupGetErrorCode(parser), position = mupGetErrorPos(parser);
  in->at = in->text + in->sources[position < 0 || position >= in->length ? in->length - 1 : position];
  if (code == TOO_MANY_ARGUMENTS || code == TOO_FEW_ARGUMENTS)
    return refuse(in, "gives a function the wrong number of arguments", "check its commas, and write decimal points");
  return refuse(in, "cannot be read", "check the operators, numbers and commas near there");
}

/* muparser parses at the first evaluation. */
static tw_status compile(scan *in, const tw_units *units, tw_expression *expression) {
  TW_TRY(scan_text(in));
  expression->varies_in_space = in->uses[X] || in->uses[Y] || in->uses[Z];
  expression->parser = mupCreate(muBASETYPE_FLOAT);
  define_symbols(in, units, expression);
  mupSetExpr(expression->parser, in->spelled);
  const double value = tw_expression_value(expression);
  if (mupError(expression->parser)) return explain_failure(in, expression->parser);
  if (isfinite(value) || expression->varies_in_space || in->uses[T]) return TW_OK;
  return TW_FAIL(in->pool.context, TW_BAD_INPUT,
                 "the expression \"%s\" is not finite; check its divisions, roots and logarithms",
                 tw_excerpt_of(in->text).text);
}

tw_status tw_expression_compile(tw_context *context, const char *text, const tw_units *units,
                                tw_expression *expression) {
  *expression = (tw_expression){0};
  scan in = {.pool = {.context = context}, .text = text};
  const tw_status status = compile(&in, units, expression);
  tw_pool_free(&in.pool);
  return status;
}

void tw_expression_release(tw_expression *expression) {
  if (expression->parser) mupRelease(expression->parser);
  expression->parser = NULL;
}

double tw_expression_value(tw_expression *expression) { return mupEval(expression->parser); }
