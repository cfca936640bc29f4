#include "case/units.h"

#include "base/names.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A unit is times / over of the SI unit. Whole numbers keep "2 ps" equal to "2e-12 s". */
typedef struct {
  tw_quantity quantity;
  const char *name;
  double times, over;
  const char *spellings[3]; /* Unicode has two each of micro and omega */
} unit;

static const unit known_units[] = {
    {TW_LENGTH, "m", 1, 1, {0}},
    {TW_LENGTH, "cm", 1, 1e2, {0}},
    {TW_LENGTH, "mm", 1, 1e3, {0}},
    {TW_LENGTH, "um", 1, 1e6, {"\u00b5m", "\u03bcm", "micron"}},
    {TW_LENGTH, "nm", 1, 1e9, {0}},
    {TW_LENGTH, "in", 254, 1e4, {"inch"}},
    {TW_LENGTH, "mil", 254, 1e7, {"mils"}},
    {TW_TIME, "s", 1, 1, {0}},
    {TW_TIME, "ms", 1, 1e3, {0}},
    {TW_TIME, "us", 1, 1e6, {"\u00b5s", "\u03bcs"}},
    {TW_TIME, "ns", 1, 1e9, {0}},
    {TW_TIME, "ps", 1, 1e12, {0}},
    {TW_TIME, "fs", 1, 1e15, {0}},
    {TW_TIME, "as", 1, 1e18, {0}},
    {TW_WALL_TIME, "ms", 1, 1e3, {0}},
    {TW_WALL_TIME, "s", 1, 1, {"sec", "second", "seconds"}},
    {TW_WALL_TIME, "min", 60, 1, {"mins", "minute", "minutes"}},
    {TW_WALL_TIME, "h", 3600, 1, {"hr", "hour", "hours"}},
    {TW_WALL_TIME, "d", 86400, 1, {"day", "days"}},
    {TW_RESISTANCE, "ohm", 1, 1, {"ohms", "\u03a9", "\u2126"}},
    {TW_FREQUENCY, "Hz", 1, 1, {0}},
    {TW_FREQUENCY, "kHz", 1e3, 1, {0}},
    {TW_FREQUENCY, "MHz", 1e6, 1, {0}},
    {TW_FREQUENCY, "GHz", 1e9, 1, {0}},
    {TW_FREQUENCY, "THz", 1e12, 1, {0}},
    {TW_FREQUENCY, "PHz", 1e15, 1, {0}},
    {TW_FREQUENCY, "meV", 1.602176634e12, 6.62607015, {0}}, /* a photon's energy, over Planck's constant */
    {TW_FREQUENCY, "eV", 1.602176634e15, 6.62607015, {0}},
    {TW_CONDUCTIVITY, "S/m", 1, 1, {0}},
    {TW_CONDUCTIVITY, "S/cm", 1e2, 1, {0}},
    {TW_CONDUCTIVITY, "mS/m", 1, 1e3, {0}},
    {TW_CONDUCTIVITY, "MS/m", 1e6, 1, {0}},
};
enum { UNIT_COUNT = sizeof known_units / sizeof *known_units, SPELLINGS = 3 };

const char *const tw_quantity_names[] = {
    [TW_LENGTH] = "length",         [TW_TIME] = "time",           [TW_WALL_TIME] = "wall time",
    [TW_RESISTANCE] = "resistance", [TW_FREQUENCY] = "frequency", [TW_CONDUCTIVITY] = "conductivity"};

const tw_units tw_natural_units = {.length_name = "", .length = 1, .light_speed = 1, .impedance = 1};

/* Letter case matters only where it tells milli from mega, or pico from peta. */
static bool reads_as(const char *text, const char *spelling) {
  return strcasecmp(text, spelling) == 0 && (text[0] == spelling[0] || !strchr("mMpP", text[0]));
}

static bool is_spelled(const unit *candidate, const char *text) {
  for (int i = 0; i < SPELLINGS && candidate->spellings[i]; i++)
    if (reads_as(text, candidate->spellings[i])) return true;
  return reads_as(text, candidate->name);
}

static const unit *unit_spelled(tw_quantity quantity, const char *text) {
  for (int i = 0; i < UNIT_COUNT; i++)
    if (known_units[i].quantity == quantity && is_spelled(&known_units[i], text)) return &known_units[i];
  return NULL;
}

const char *const *tw_unit_names(tw_pool *pool, tw_quantity quantity, bool every_spelling) {
  const char **names = tw_pool_alloc(pool, UNIT_COUNT * (SPELLINGS + 1) + 1, sizeof *names), **next = names;
  for (const unit *row = known_units; names && row < known_units + UNIT_COUNT; row++) {
    if (row->quantity != quantity) continue;
    *next++ = row->name;
    for (int i = 0; every_spelling && i < SPELLINGS && row->spellings[i]; i++) *next++ = row->spellings[i];
  }
  return names;
}

static tw_status find_unit(tw_pool *scratch, tw_origin origin, tw_quantity quantity, const char *text,
                           const unit **found) {
  *found = unit_spelled(quantity, text);
  if (*found) return TW_OK;
  const char *const *names = tw_unit_names(scratch, quantity, false);
  if (!names) return TW_NO_MEMORY;
  int count = 0;
  while (names[count]) count++;
  return TW_REFUSE(scratch, origin, "\"%s\" is not a unit of %s%s", tw_excerpt_of(text).text,
                   tw_quantity_names[quantity], tw_suggest(scratch, text, "The units", names, count));
}

tw_status tw_read_units(tw_pool *scratch, const tw_node *node, tw_units *units) {
  const unit *length;
  TW_TRY(find_unit(scratch, node->origin, TW_LENGTH, node->text, &length));
  *units = (tw_units){.si = true,
                      .length_name = length->name,
                      .length = length->times / length->over,
                      .light_speed = TW_LIGHT_SPEED,
                      .impedance = TW_VACUUM_OHMS};
  return TW_OK;
}

static const unit *spectral_unit(const char *text) {
  const unit *length = unit_spelled(TW_LENGTH, text);
  return length ? length : unit_spelled(TW_FREQUENCY, text);
}

const char *tw_spectral_unit(const char *spelling) {
  const unit *found = spectral_unit(spelling);
  return found ? found->name : NULL;
}

double tw_spectral_frequency(double value, const char *unit_name) {
  const unit *from = spectral_unit(unit_name);
  if (from->quantity == TW_LENGTH) return TW_LIGHT_SPEED * from->over / (value * from->times);
  return value * (from->times / from->over);
}

/* Lengths go to the mesh's unit, and all else to SI. */
static tw_status convert(tw_pool *scratch, tw_origin origin, tw_quantity quantity, const char *unit_name,
                         const tw_units *units, double *value) {
  const unit *from = unit_spelled(TW_LENGTH, unit_name), *to = &(const unit){.times = 1, .over = 1};
  if (from && quantity == TW_FREQUENCY) {
    *value = tw_spectral_frequency(*value, unit_name);
    return TW_OK;
  }
  TW_TRY(find_unit(scratch, origin, quantity, unit_name, &from));
  if (quantity == TW_LENGTH) TW_TRY(find_unit(scratch, origin, quantity, units->length_name, &to));
  const double times = from->times * to->over, over = from->over * to->times;
  *value = times >= over ? *value * (times / over) : *value / (over / times);
  return TW_OK;
}

/* Typeset quantities have a no-break, a narrow no-break or a thin space before their unit. */
static const char *skip_spaces(const char *text) {
  static const char *const typeset[] = {"\u00a0", "\u202f", "\u2009"};
  for (size_t i = 0; i < sizeof typeset / sizeof *typeset; i++)
    if (strncmp(text, typeset[i], strlen(typeset[i])) == 0) text += strlen(typeset[i]);
  return text + strspn(text, " \t");
}

/* Returns the text after the number, or NULL. strtod alone would also take "nan", "inf" and hexadecimals. */
static const char *read_decimal(const char *text, double *value) {
  char *end;
  *value = strtod(text, &end);
  return end == text || end > text + strspn(text, " +-.0123456789eE") ? NULL : skip_spaces(end);
}

static bool may_start_unit(char letter) { return (unsigned char)letter >= 'A' && !strchr("^_", letter); }

/* Why the text is not a number of this kind, with the remedy; or NULL. */
static const char *find_fault(const char *text, const char *rest, tw_quantity quantity, const tw_units *units) {
  if (!isascii(text[0])) return "which starts with a typeset sign; type it again in plain ASCII";
  if (rest && rest[0] == ',') return "which holds a comma; write a decimal point, and no thousands separator";
  if (!rest || (rest[0] && (quantity == TW_PURE_NUMBER || !may_start_unit(rest[0]))))
    return "which is not a number; write one like 4, 2.25 or 1e-3";
  if (quantity == TW_WALL_TIME) return rest[0] ? NULL : "but wall time always has a unit; add one, as in \"10 min\"";
  if (rest[0] && !units->si)
    return "but without \"unit\" numbers are bare; remove the unit, or give the mesh's, as in \"unit: mm\"";
  if (!rest[0] && units->si && quantity == TW_TIME)
    return "but with \"unit\" a time carries its unit; add one, as in \"2 ns\"";
  if (!rest[0] && units->si && quantity == TW_FREQUENCY && strtod(text, NULL) != 0)
    return "but with \"unit\" a frequency or wavelength carries its unit; add one, as in \"2 GHz\" or \"500 nm\"";
  return NULL;
}

tw_status tw_read_quantity(tw_pool *scratch, const tw_node *node, const char *name, tw_quantity quantity,
                           const tw_units *units, double *value) {
  const char *rest = read_decimal(node->text, value);
  const char *fault = find_fault(node->text, rest, quantity, units);
  if (!fault && rest[0]) TW_TRY(convert(scratch, node->origin, quantity, rest, units, value));
  if (!fault && !isfinite(*value)) fault = "which is too large; check its exponent";
  if (!fault) return TW_OK;
  return TW_REFUSE(scratch, node->origin, "%s is \"%s\", %s", name, tw_excerpt_of(node->text).text, fault);
}

bool tw_is_wavelength(const tw_node *node) {
  double value;
  return unit_spelled(TW_LENGTH, read_decimal(node->text, &value)) != NULL;
}
