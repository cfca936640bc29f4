#include "case/keys.h"

#include "case/agreement.h"
#include "case/measured/materials.h"
#include "case/rules.h"

#include <strings.h>

const char *const tw_field_names[TW_FIELD_COUNT] = {"ex", "ey", "ez", "hx", "hy", "hz"};
const char *const tw_precision_names[] = {[TW_SINGLE] = "single", [TW_DOUBLE] = "double", NULL};
const char *const tw_integrator_names[] = {
    [TW_INTEGRATOR_AUTO] = "auto", [TW_ADER] = "ader", [TW_LSERK] = "lserk", NULL};
const char *const tw_polarization_names[] = {[TW_EZ] = "ez", [TW_HZ] = "hz", NULL};
const char *const tw_output_type_names[] = {[TW_PROBE] = "probe",
                                            [TW_ENERGY] = "energy",
                                            [TW_ERROR] = "error",
                                            [TW_FIELDS] = "fields",
                                            [TW_RESONANCES] = "resonances",
                                            [TW_CROSS_SECTIONS] = "cross_sections",
                                            [TW_FAR_FIELD] = "far_field",
                                            [TW_FLUX] = "flux",
                                            [TW_TRANSMISSION] = "transmission",
                                            [TW_S_PARAMETERS] = "s_parameters",
                                            NULL};
static const char *const source_names[] = {[TW_PLANE_WAVE] = "plane_wave", [TW_DIPOLE] = "dipole", NULL};
static const char *const port_names[] = {[TW_WAVEGUIDE] = "waveguide", [TW_LUMPED] = "lumped", NULL};
static const char *const wall_names[] = {[TW_PEC] = "pec", [TW_PMC] = "pmc", [TW_ABSORBING] = "absorbing", NULL};

/* Each output holds a file open, and 1024 is a common limit on those. */
enum { MAX_GROUPS = 100000, MAX_OUTPUTS = 500, MAX_POLES = 100, MAX_SOURCES = 10000, MAX_PORTS = 100 };

#define CASE(member) TW_MEMBER(tw_case, member)
#define MATERIAL(member) TW_MEMBER(tw_case_material, member)
#define WALL(member) TW_MEMBER(tw_case_boundary, member)
#define OUTPUT(member) TW_MEMBER(tw_case_output, member)
#define POLE(member) TW_MEMBER(tw_case_pole, member)
#define SOURCE(member) TW_MEMBER(tw_case_source, member)
#define PORT(member) TW_MEMBER(tw_case_port, member)
#define RANGE(member) TW_MEMBER(tw_case_numbers, member)
#define POLES(kind)                                                                                                    \
  .item = &poles[kind], .item_size = sizeof(tw_case_pole), .most = MAX_POLES, .value = MATERIAL(poles[kind]),          \
  .count = MATERIAL(pole_count[kind])
#define DRUDE_EXAMPLE "{frequency: 2000 THz, damping: 15 THz}"
#define LORENTZ_EXAMPLE "{strength: 1.1, frequency: 600 THz, damping: 60 THz}"
#define DEBYE_EXAMPLE "{strength: 73, time: 8.3 ps}"
#define DIPOLE_EXAMPLE "{type: dipole, at: [0, 0, 0], direction: [0, 0, 1]}"
#define PORT_EXAMPLE "{type: waveguide, boundary: port1}"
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

static const tw_key band_keys[] = {
  {"from", TW_KEY_POSITIVE, "one end, as a frequency or a vacuum wavelength", .required = true,
   .quantity = TW_FREQUENCY, .value = CASE(band.least)},
  {"to", TW_KEY_POSITIVE, "the other end", .required = true, .quantity = TW_FREQUENCY, .value = CASE(band.most)},
  {"points", TW_KEY_INTEGER, "the number of points in a spectrum", .fallback = "101", .least = 2, .most = TW_MAX_NUMBERS,
   .value = CASE(band.count)},
  {0}};

static const tw_key drude_keys[] = {
  {"frequency", TW_KEY_POSITIVE, "the plasma frequency", .required = true, .quantity = TW_FREQUENCY,
   .value = POLE(frequency)},
  {"damping", TW_KEY_AMOUNT, "the collision frequency", .quantity = TW_FREQUENCY, .value = POLE(damping)},
  {0}};

static const tw_key lorentz_keys[] = {
  {"strength", TW_KEY_AMOUNT, "what it adds to the static epsilon", .required = true, .value = POLE(strength)},
  {"frequency", TW_KEY_POSITIVE, "where it resonates", .required = true, .quantity = TW_FREQUENCY,
   .value = POLE(frequency)},
  {"damping", TW_KEY_AMOUNT, "the width of its line", .quantity = TW_FREQUENCY, .value = POLE(damping)},
  {0}};

static const tw_key debye_keys[] = {
  {"strength", TW_KEY_AMOUNT, "what it adds to the static epsilon", .required = true, .value = POLE(strength)},
  {"time", TW_KEY_POSITIVE, "the relaxation time", .required = true, .quantity = TW_TIME, .value = POLE(time)},
  {0}};

static const tw_key poles[TW_POLE_KINDS] = {
  {"a Drude pole", TW_KEY_MAP, "free charges", .keys = drude_keys, .example = DRUDE_EXAMPLE, .place = POLE(place)},
  {"a Lorentz pole", TW_KEY_MAP, "a resonance", .keys = lorentz_keys, .example = LORENTZ_EXAMPLE, .place = POLE(place)},
  {"a Debye pole", TW_KEY_MAP, "a relaxation", .keys = debye_keys, .example = DEBYE_EXAMPLE, .place = POLE(place)}};

static const tw_key material_keys[] = {
  {"epsilon", TW_KEY_TENSOR, "the relative permittivity, above all poles", .fallback = "1", .value = MATERIAL(epsilon)},
  {"mu", TW_KEY_TENSOR, "the relative permeability", .fallback = "1", .value = MATERIAL(mu)},
  {"conductivity", TW_KEY_AMOUNT, "the electric conductivity", .quantity = TW_CONDUCTIVITY,
   .value = MATERIAL(conductivity)},
  {"drude", TW_KEY_LIST, "Drude poles", .example = "[" DRUDE_EXAMPLE "]", POLES(TW_DRUDE)},
  {"lorentz", TW_KEY_LIST, "Lorentz poles", .example = "[" LORENTZ_EXAMPLE "]", POLES(TW_LORENTZ)},
  {"debye", TW_KEY_LIST, "Debye poles", .example = "[" DEBYE_EXAMPLE "]", POLES(TW_DEBYE)},
  {"table", TW_KEY_PATH, "measured n and k, in place of all the above", .may_change = true /* its values are compared */,
   .example = "the path of a CSV file, or of a .yml page from refractiveindex.info", .value = MATERIAL(table.path)},
  {"unit", TW_KEY_GROUP, "that of the table's wavelengths, where its header has none", .may_change = true,
   .example = "a unit such as nm, um, eV or THz", .value = MATERIAL(table.unit)},
  {"tolerance", TW_KEY_POSITIVE, "the relative error in epsilon that the table's fit aims for",
   .value = MATERIAL(table.tolerance)},
  {0}};

static const tw_key material =
  {"a material", TW_KEY_MAP, "what fills a region", .keys = material_keys, .example = "{epsilon: 2.25}",
   .group = MATERIAL(group), .place = MATERIAL(place)};

static const tw_key wall_keys[] = {
  {"resistance", TW_KEY_POSITIVE, "the resistance per square of a wall or an inner film",
   .quantity = TW_RESISTANCE, .value = WALL(resistance)},
  {"conductivity", TW_KEY_POSITIVE, "that of a metal many skin depths thick", .quantity = TW_CONDUCTIVITY,
   .value = WALL(conductivity)},
  {0}};

static const tw_key wall =
  {"a boundary", TW_KEY_WORD, "what a group of faces is made of", .words = wall_names, .keys = wall_keys,
   .example = "pec, pmc, absorbing, {conductivity: 5.8e7} or {resistance: 50}", .rule = tw_classify_wall,
   .value = WALL(kind), .group = WALL(group), .place = WALL(place)};

static const tw_key pml_keys[] = {
  {"region", TW_KEY_GROUP, "a box-shaped shell of the mesh", .required = true, .value = CASE(pml.region),
   .place = CASE(pml.place)},
  {0}};

static const tw_key source_keys[] = {
  {"type", TW_KEY_VARIANT, "the kind of source", .required = true, .words = source_names, .value = SOURCE(type)},
  {"at", TW_KEY_POINT, "where it lies", .variants = 1 << TW_DIPOLE, .required = true, .value = SOURCE(at)},
  {"direction", TW_KEY_DIRECTION, "that of a wave's travel or a dipole's current", .required = true,
   .value = SOURCE(direction)},
  {"polarization", TW_KEY_DIRECTION, "the direction of E", .spelling = "polarisation", .variants = 1 << TW_PLANE_WAVE,
   .value = SOURCE(polarization)},
  {"moment", TW_KEY_NUMBER, "current times length", .variants = 1 << TW_DIPOLE, .fallback = "1",
   .value = SOURCE(moment)},
  {0}};

static const tw_key source =
  {"a source", TW_KEY_MAP, "what drives the fields", .keys = source_keys, .example = DIPOLE_EXAMPLE,
   .place = SOURCE(place)};

static const tw_key port_keys[] = {
  {"type", TW_KEY_VARIANT, "the kind of port", .required = true, .words = port_names, .value = PORT(type)},
  {"boundary", TW_KEY_GROUP, "the face group that it covers", .required = true, .value = PORT(boundary)},
  {"direction", TW_KEY_DIRECTION, "that of E across the gap", .variants = 1 << TW_LUMPED, .required = true,
   .value = PORT(direction)},
  {"impedance", TW_KEY_POSITIVE, "its resistance, in place of 50 ohms", .variants = 1 << TW_LUMPED,
   .quantity = TW_RESISTANCE, .value = PORT(impedance)},
  {0}};

static const tw_key port =
  {"a port", TW_KEY_MAP, "where waves enter and leave", .keys = port_keys, .example = PORT_EXAMPLE,
   .rule = tw_default_impedance, .place = PORT(place)};

static const tw_key time_keys[] = {
  {"end", TW_KEY_POSITIVE, "the time at which the run ends", .quantity = TW_TIME,
   .may_change = true, .value = CASE(time.end), .place = CASE(time.place)},
  {"decay", TW_KEY_POSITIVE, "the share of their peaks below which the squared fields end the run",
   .may_change = true, .value = CASE(time.decay)},
  {"local", TW_KEY_FLAG, "whether elements may take steps of their own", .fallback = "true",
   .may_change = true, .value = CASE(time.local)},
  {"step", TW_KEY_POSITIVE, "the time step, in place of the stable one", .quantity = TW_TIME,
   .may_change = true, .value = CASE(time.step), .place = CASE(time.step_place)},
  {0}};

static const tw_key checkpoint_keys[] = {
  {"every", TW_KEY_POSITIVE, "the wall time between checkpoints", .required = true, .quantity = TW_WALL_TIME,
   .value = CASE(checkpoint_seconds)},
  {0}};

static const tw_key frequency_range_keys[] = {
  {"from", TW_KEY_POSITIVE, "the first frequency", .required = true, .quantity = TW_FREQUENCY, .value = RANGE(from)},
  {"to", TW_KEY_POSITIVE, "the last frequency", .required = true, .quantity = TW_FREQUENCY, .value = RANGE(to)},
  {"points", TW_KEY_INTEGER, "how many there are", .required = true, .least = 2, .most = TW_MAX_NUMBERS,
   .value = RANGE(count)},
  {0}};

static const tw_key angle_range_keys[] = {
  {"from", TW_KEY_NUMBER, "the first angle", .required = true, .value = RANGE(from)},
  {"to", TW_KEY_NUMBER, "the last angle", .required = true, .value = RANGE(to)},
  {"points", TW_KEY_INTEGER, "how many there are", .required = true, .least = 2, .most = TW_MAX_NUMBERS,
   .value = RANGE(count)},
  {0}};

static const tw_key output_keys[] = {
  {"type", TW_KEY_VARIANT, "the kind of result", .required = true, .words = tw_output_type_names,
   .value = OUTPUT(type)},
  {"name", TW_KEY_NAME, "the name of its files, in place of the type", .value = OUTPUT(name)},
  {"at", TW_KEY_POINTS, "the points at which to record the fields", .variants = 1 << TW_PROBE | 1 << TW_RESONANCES,
   .required = true, .optional_in = 1 << TW_RESONANCES,
   .value = OUTPUT(at), .count = OUTPUT(point_count), .place = OUTPUT(point_place)},
  {"every", TW_KEY_POSITIVE, "the simulated time between records", .quantity = TW_TIME,
   .variants = 1 << TW_PROBE | 1 << TW_ENERGY | 1 << TW_FIELDS, .value = OUTPUT(every)},
  {"exact", TW_KEY_MAP, "the exact fields, in x, y, z and t", .variants = 1 << TW_ERROR, .required = true,
   .keys = field_keys, .example = "{ez: \"sin(x - t)\"}", .rule = tw_attach_units, .value = OUTPUT(exact)},
  {"frequencies", TW_KEY_NUMBERS, "frequencies or vacuum wavelengths in the band", .quantity = TW_FREQUENCY,
   .variants = 1 << TW_PROBE | 1 << TW_FIELDS | 1 << TW_FAR_FIELD, .keys = frequency_range_keys,
   .rule = tw_spread_range, .value = OUTPUT(frequencies)},
  {"theta", TW_KEY_NUMBERS, "angles from z, in degrees", .variants = 1 << TW_FAR_FIELD, .keys = angle_range_keys,
   .rule = tw_spread_range, .value = OUTPUT(theta)},
  {"phi", TW_KEY_NUMBERS, "angles from x towards y, in degrees", .variants = 1 << TW_FAR_FIELD,
   .keys = angle_range_keys, .rule = tw_spread_range, .value = OUTPUT(phi)},
  {"symmetry", TW_KEY_AXES, "the axes across which a pec wall is a plane of symmetry, and not the ground",
   .variants = 1 << TW_FAR_FIELD, .value = OUTPUT(symmetry)},
  {"through", TW_KEY_GROUP, "the face group to integrate over",
   .variants = 1 << TW_CROSS_SECTIONS | 1 << TW_FAR_FIELD | 1 << TW_FLUX, .value = OUTPUT(through)},
  {"normal", TW_KEY_DIRECTION, "the way that counts as positive on an open surface", .variants = 1 << TW_FLUX,
   .value = OUTPUT(normal)},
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
  {"band", TW_KEY_MAP, "the frequencies of interest", .keys = band_keys, .example = "{from: 1 GHz, to: 2 GHz}",
   .rule = tw_spread_band},
  {"materials", TW_KEY_GROUPS, "materials by region; the rest is vacuum", .example = "{glass: {epsilon: 2.25}}",
   .item = &material, .item_size = sizeof(tw_case_material), .most = MAX_GROUPS, .rule = tw_fit_tables,
   .value = CASE(materials), .count = CASE(material_count)},
  {"boundaries", TW_KEY_GROUPS, "walls by face group; the rest of the outside is pec", .example = "{outer: absorbing}",
   .item = &wall, .item_size = sizeof(tw_case_boundary), .most = MAX_GROUPS,
   .value = CASE(boundaries), .count = CASE(boundary_count)},
  {"periodic", TW_KEY_AXES, "the axes along which the structure repeats", .value = CASE(periodic),
   .place = CASE(periodic_place)},
  {"pml", TW_KEY_MAP, "the layer that absorbs outgoing waves", .keys = pml_keys, .example = "{region: pml}"},
  {"sources", TW_KEY_LIST, "what drives the fields", .example = "[" DIPOLE_EXAMPLE "]", .item = &source,
   .item_size = sizeof(tw_case_source), .most = MAX_SOURCES, .value = CASE(sources), .count = CASE(source_count)},
  {"ports", TW_KEY_LIST, "ports, which are driven in turn", .example = "[" PORT_EXAMPLE "]", .item = &port,
   .item_size = sizeof(tw_case_port), .most = MAX_PORTS, .value = CASE(ports), .count = CASE(port_count)},
  {"initial", TW_KEY_MAP, "the fields at time 0, in x, y and z", .keys = field_keys, .example = "{ez: \"sin(pi*x)\"}",
   .rule = tw_attach_units, .value = CASE(initial)},
  {"time", TW_KEY_MAP, "how long to run", .keys = time_keys, .example = "{end: 2}"},
  {"checkpoint", TW_KEY_MAP, "how often to save the run, so that it can be resumed", .keys = checkpoint_keys,
   .example = "{every: 10 min}", .may_change = true},
  {"outputs", TW_KEY_LIST, "the results to write", .example = "[{type: energy}]", .item = &output,
   .item_size = sizeof(tw_case_output), .most = MAX_OUTPUTS, .rule = tw_name_outputs,
   .value = CASE(outputs), .count = CASE(output_count)},
  {0}};

const tw_key tw_case_key =
  {"the case", TW_KEY_MAP, "a simulation", .required = true, .keys = case_keys,
   .example = "{mesh: cavity.msh, time: {end: 2}}", .rule = tw_reconcile_sections};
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

const tw_node *tw_value_named(const tw_node *map, const char *name) {
  const int at = tw_key_entry(&(tw_key){.name = name}, map, 0);
  return at < map->count ? map->entries[at].value : NULL;
}
