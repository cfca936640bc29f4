#include "case/keys.h"

#include "case/rules.h"

#include <string.h>
#include <strings.h>

const char *const tw_field_names[TW_FIELD_COUNT] = {"ex", "ey", "ez", "hx", "hy", "hz"};
const char *const tw_precision_names[] = {[TW_SINGLE] = "single", [TW_DOUBLE] = "double", NULL};
const char *const tw_integrator_names[] = {
    [TW_INTEGRATOR_AUTO] = "auto", [TW_ADER] = "ader", [TW_LSERK] = "lserk", NULL};
const char *const tw_polarization_names[] = {[TW_EZ] = "ez", [TW_HZ] = "hz", NULL};
const char *const tw_output_type_names[] = {
    [TW_PROBE] = "probe", [TW_ENERGY] = "energy", [TW_ERROR] = "error", [TW_FIELDS] = "fields", NULL};
static const char *const wall_names[] = {[TW_PEC] = "pec", [TW_PMC] = "pmc", [TW_ABSORBING] = "absorbing", NULL};

/* Each output holds a file open, and 1024 is a common limit on those. */
enum { MAX_GROUPS = 100000, MAX_OUTPUTS = 500 };

#define CASE(member) TW_MEMBER(tw_case, member)
#define MATERIAL(member) TW_MEMBER(tw_case_material, member)
#define WALL(member) TW_MEMBER(tw_case_boundary, member)
#define OUTPUT(member) TW_MEMBER(tw_case_output, member)
#define FIELD(i) .value = TW_MEMBER(tw_field_formulas, text[i]), .place = TW_MEMBER(tw_field_formulas, place[i])

/* A row is a name, a type and a description, then what the type needs. */
/* clang-format off */
static const tw_key field_keys[] = {
  {"ex", TW_KEY_FORMULA, "the electric field along x", FIELD(0)},
  {"ey", TW_KEY_FORMULA, "the electric field along y", FIELD(1)},
  {"ez", TW_KEY_FORMULA, "the electric field along z", FIELD(2)},
  {"hx", TW_KEY_FORMULA, "the magnetic field along x", FIELD(3)},
  {"hy", TW_KEY_FORMULA, "the magnetic field along y", FIELD(4)},
  {"hz", TW_KEY_FORMULA, "the magnetic field along z", FIELD(5)},
  {0}};

static const tw_key box_keys[] = {
  {"min", TW_KEY_POINT, "the corner with the least coordinates", .required = true, .value = CASE(mesh.min)},
  {"max", TW_KEY_POINT, "the opposite corner", .required = true, .value = CASE(mesh.max)},
  {"cells", TW_KEY_COUNTS, "the number of cells along x, y and z", .required = true, .least = 1, .most = 1000000,
   .value = CASE(mesh.cells)},
  {0}};

static const tw_key mesh_keys[] = {
  {"box", TW_KEY_MAP, "a box of equal cells, each cut into tetrahedra", .required = true, .keys = box_keys,
   .example = "{min: [0, 0, 0], max: [1, 1, 1], cells: [4, 4, 4]}", .rule = tw_check_box},
  {0}};

static const tw_key material_keys[] = {
  {"epsilon", TW_KEY_POSITIVE, "the relative permittivity", .fallback = "1", .value = MATERIAL(epsilon[0][0])},
  {"mu", TW_KEY_POSITIVE, "the relative permeability", .fallback = "1", .value = MATERIAL(mu[0][0])},
  {0}};

static const tw_key material =
  {"a material", TW_KEY_MAP, "what fills a region", .keys = material_keys, .example = "{epsilon: 2.25}",
   .group = MATERIAL(group), .place = MATERIAL(place)};

static const tw_key wall_keys[] = {
  {"resistance", TW_KEY_POSITIVE, "the resistance per square of a wall or an inner film", .required = true,
   .quantity = TW_RESISTANCE, .value = WALL(resistance)},
  {0}};

static const tw_key wall =
  {"a boundary", TW_KEY_WORD, "what a group of faces is made of", .words = wall_names, .keys = wall_keys,
   .example = "pec, pmc, absorbing or {resistance: 50}", .rule = tw_mark_resistive, .value = WALL(kind),
   .group = WALL(group), .place = WALL(place)};

static const tw_key time_keys[] = {
  {"end", TW_KEY_POSITIVE, "the time at which the run ends", .required = true, .quantity = TW_TIME,
   .may_change = true, .value = CASE(time.end), .place = CASE(time.place)},
  {"step", TW_KEY_POSITIVE, "the time step, in place of the stable one", .quantity = TW_TIME,
   .may_change = true, .value = CASE(time.step), .place = CASE(time.step_place)},
  {0}};

static const tw_key checkpoint_keys[] = {
  {"every", TW_KEY_POSITIVE, "the wall time between checkpoints", .required = true, .quantity = TW_WALL_TIME,
   .value = CASE(checkpoint_seconds)},
  {0}};

static const tw_key output_keys[] = {
  {"type", TW_KEY_VARIANT, "the kind of result", .required = true, .words = tw_output_type_names,
   .value = OUTPUT(type)},
  {"name", TW_KEY_NAME, "the name of its files, in place of the type", .value = OUTPUT(name)},
  {"at", TW_KEY_POINTS, "the points at which to record the fields", .variants = 1 << TW_PROBE, .required = true,
   .value = OUTPUT(at), .count = OUTPUT(point_count), .place = OUTPUT(point_place)},
  {"every", TW_KEY_POSITIVE, "the simulated time between records", .quantity = TW_TIME,
   .variants = 1 << TW_PROBE | 1 << TW_ENERGY | 1 << TW_FIELDS, .value = OUTPUT(every)},
  {"exact", TW_KEY_MAP, "the exact fields, in x, y, z and t", .variants = 1 << TW_ERROR, .required = true,
   .keys = field_keys, .example = "{ez: \"sin(x - t)\"}", .rule = tw_attach_units, .value = OUTPUT(exact)},
  {0}};

static const tw_key output =
  {"an output", TW_KEY_MAP, "a result to write", .keys = output_keys, .example = "{type: energy}",
   .place = OUTPUT(place)};

static const tw_key case_keys[] = {
  {"unit", TW_KEY_UNIT, "the unit of the mesh and of every length; it makes results SI", .value = CASE(units)},
  {"mesh", TW_KEY_PATH, "the structure", .required = true, .keys = mesh_keys,
   .example = "a .msh, .neu or .geo file's path, or {box: {min: .., max: .., cells: ..}}",
   .may_change = true /* the mesh itself is compared */, .value = CASE(mesh.path), .place = CASE(mesh.place)},
  {"order", TW_KEY_INTEGER, "the degree of the polynomials in an element", .fallback = "4", .least = 1,
   .most = TW_MAX_ORDER, .value = CASE(order)},
  {"precision", TW_KEY_WORD, "the precision of the fields", .fallback = "single", .words = tw_precision_names,
   .value = CASE(precision)},
  {"integrator", TW_KEY_WORD, "the scheme that steps in time", .fallback = "auto", .words = tw_integrator_names,
   .value = CASE(integrator)},
  {"polarization", TW_KEY_WORD, "the field that points out of the plane", .spelling = "polarisation", .dimension = 2,
   .fallback = "ez", .words = tw_polarization_names, .value = CASE(polarization)},
  {"materials", TW_KEY_GROUPS, "materials by region; the rest is vacuum", .example = "{glass: {epsilon: 2.25}}",
   .item = &material, .item_size = sizeof(tw_case_material), .most = MAX_GROUPS,
   .value = CASE(materials), .count = CASE(material_count)},
  {"boundaries", TW_KEY_GROUPS, "walls by face group; the rest of the outside is pec", .example = "{outer: absorbing}",
   .item = &wall, .item_size = sizeof(tw_case_boundary), .most = MAX_GROUPS,
   .value = CASE(boundaries), .count = CASE(boundary_count)},
  {"initial", TW_KEY_MAP, "the fields at time 0, in x, y and z", .keys = field_keys, .example = "{ez: \"sin(pi*x)\"}",
   .rule = tw_attach_units, .value = CASE(initial)},
  {"time", TW_KEY_MAP, "how long to run", .required = true, .keys = time_keys, .example = "{end: 2}"},
  {"checkpoint", TW_KEY_MAP, "how often to save the run, so that it can be resumed", .keys = checkpoint_keys,
   .example = "{every: 10 min}", .may_change = true},
  {"outputs", TW_KEY_LIST, "the results to write", .example = "[{type: energy}]", .item = &output,
   .item_size = sizeof(tw_case_output), .most = MAX_OUTPUTS, .rule = tw_name_outputs,
   .value = CASE(outputs), .count = CASE(output_count)},
  {0}};

const tw_key tw_case_key =
  {"the case", TW_KEY_MAP, "a simulation", .required = true, .keys = case_keys,
   .example = "{mesh: cavity.msh, time: {end: 2}}"};

static const struct {
  const char *under, *names[8];
} planned[] = {
  {"the case", {"band", "periodic", "pml", "sources", "ports"}},
  {"a material", {"conductivity", "drude", "lorentz", "debye"}},
  {"epsilon", {TW_TENSOR}},
  {"mu", {TW_TENSOR}},
  {"a boundary", {"conductivity"}},
  {"time", {"decay", "local"}},
  {"an output", {"frequencies"}},
  {"type", {"resonances", "cross_sections", "far_field", "flux", "transmission", "s_parameters"}}};
/* clang-format on */

static bool is_named(const tw_key *row, const char *name) {
  return strcasecmp(row->name, name) == 0 || (row->spelling && strcasecmp(row->spelling, name) == 0);
}

const tw_key *tw_key_find(const tw_key *key, const char *name) {
  for (const tw_key *row = key->keys; row && row->name; row++)
    if (is_named(row, name)) return row;
  return NULL;
}

int tw_key_entry(const tw_key *row, const tw_node *map, int start) {
  while (start < map->count && !is_named(row, map->entries[start].key->text)) start++;
  return start;
}

bool tw_key_is_planned(const tw_key *key, const char *name) {
  for (size_t row = 0; row < sizeof planned / sizeof *planned; row++)
    for (size_t i = 0; i < sizeof planned->names / sizeof *planned->names && planned[row].names[i]; i++)
      if (strcmp(planned[row].under, key->name) == 0 && strcasecmp(planned[row].names[i], name) == 0) return true;
  return false;
}
