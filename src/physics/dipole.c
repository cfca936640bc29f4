/* Electric dipoles, as clouds of current. */
#include "base/comm.h"
#include "mesh/geometry.h"
#include "mesh/locate.h"
#include "mesh/map.h"
#include "physics/cloud.h"
#include "physics/shell.h"
#include "physics/sources.h"
#include "physics/spots.h"

typedef struct {
  const tw_case_source *source;
  int64_t element; /* negative on the other ranks */
  int region_label;
  double size; /* of that element */
  tw_vicinity vicinity;
  tw_cloud cloud;
} dipole;

static bool can_radiate(const tw_physics *physics, int region_label) {
  return !physics->media[region_label].conductor && !(physics->pml.holds && physics->pml.holds[region_label]);
}

/* Moves each dipole to the element that lies `nudge` sizes along its direction, if there is one where it can radiate.
 */
static tw_status locate(const tw_binding *binding, dipole *dipoles, int count, double nudge) {
  const tw_mesh *mesh = binding->mesh;
  double(*points)[3], (*found)[2];
  tw_location *locations;
  TW_NEW(binding->scratch, points, count);
  TW_NEW(binding->scratch, found, count);
  TW_NEW(binding->scratch, locations, count);
  for (int i = 0; i < count; i++)
    for (int c = 0; c < mesh->dimension; c++)
      points[i][c] = dipoles[i].source->at[c] + nudge * dipoles[i].size * dipoles[i].source->direction[c];
  TW_TRY(tw_mesh_locate_on_ranks(binding->pool->context, mesh, (const double(*)[3])points, count, locations));
  for (int i = 0; i < count; i++) {
    if (locations[i].element < 0) continue;
    found[i][0] = tw_element_mean_edge(mesh, locations[i].element);
    found[i][1] = mesh->region_label[locations[i].element];
  }
  TW_TRY(tw_sum_reals(binding->pool->context, &found[0][0], 2 * count));
  for (int i = 0; i < count; i++) {
    if (found[i][0] == 0 || (nudge != 0 && !can_radiate(binding->physics, (int)found[i][1]))) continue;
    dipoles[i].element = locations[i].element;
    dipoles[i].size = found[i][0];
    dipoles[i].region_label = (int)found[i][1];
  }
  return TW_OK;
}

static tw_status check(const tw_binding *binding, const dipole *d) {
  const tw_case_source *source = d->source;
  TW_TRY(tw_check_electric_direction(binding, source->place, "direction", source->direction));
  if (d->size > 0 && can_radiate(binding->physics, d->region_label)) return TW_OK;
  const char *where = d->size == 0                                         ? "outside the mesh"
                      : binding->physics->media[d->region_label].conductor ? "inside a conductor"
                                                                           : "in the PML";
  return TW_FAIL(binding->pool->context, TW_BAD_INPUT,
                 "%s: the dipole at (%g, %g, %g) lies %s; move it to where waves can travel", source->place,
                 source->at[0], source->at[1], source->at[2], where);
}

/* The PML draws back from a dipole, but only as far as the band's top allows. */
static void warn_of_near_field(const tw_binding *binding, const tw_case_source *source) {
  const tw_pml *pml = &binding->physics->pml;
  double distance = INFINITY;
  for (int side = 0; side < 6; side++)
    if (tw_has_layer(pml, side % 2, side / 2))
      distance = fmin(distance, -tw_layer_depth(pml, side % 2, side / 2, source->at));
  const double wavelengths = distance * binding->least / (2 * M_PI);
  if (wavelengths < 0.09 && !binding->problem->drives_itself)
    tw_warn(
        binding->pool->context,
        "%s: the PML absorbs from %.2g of the longest wavelength beside this dipole, so its power may be off at the "
        "band's low end; enlarge the domain, or split the band",
        source->place, wavelengths);
}

/* A cloud that the elements resolve well averages their errors away, but it can span only so much of a wavelength. */
static tw_status spread(const tw_binding *binding, const tw_cloud_rule *rule, dipole *d) {
  const tw_medium *medium = &binding->physics->media[d->region_label];
  const double wave_number = binding->most * sqrt(cabs(tw_permittivity(medium, binding->most)) * medium->least_mu);
  const double widest = (tw_is_dielectric(medium) ? TW_MOST_CLOUD_PHASE : TW_MOST_CLOUD_PHASE / 2) / wave_number;
  d->cloud =
      (tw_cloud){.radius = fmin(d->size * fmin(6.0 / (binding->problem->order + 1), 2), fmax(widest, d->size / 2)),
                 .speed = tw_is_dielectric(medium) ? medium->speed : 0};
  TW_TRY(tw_find_vicinity(binding->scratch, binding->mesh, d->element, d->region_label, d->source->at, d->cloud.radius,
                          &d->vicinity));
  return tw_fit_cloud(binding->pool->context, rule, &d->vicinity, binding->least, binding->most, &d->cloud);
}

static tw_status list_elements(const tw_binding *binding, const dipole *dipoles, int count, tw_map *place_of) {
  tw_drive *drive = &binding->physics->drive;
  int64_t capacity = 0;
  for (const dipole *d = dipoles; d < dipoles + count; d++)
    for (int64_t i = 0; i < d->vicinity.count; i++) {
      const int64_t element = d->vicinity.member[i].element;
      if (tw_map_get(place_of, element) >= 0) continue;
      TW_TRY(tw_map_set(place_of, element, drive->current_count));
      TW_RESERVE(binding->pool, drive->current_element, capacity, drive->current_count + 1);
      drive->current_element[drive->current_count++] = element;
    }
  return TW_OK;
}

static tw_status impress(const tw_binding *binding, const tw_cloud_rule *rule, const dipole *dipoles, int count) {
  tw_drive *drive = &binding->physics->drive;
  const tw_units *units = &binding->problem->units;
  const int dimension = binding->mesh->dimension, size = drive->current_signals * 3 * rule->coefficients;
  tw_map place_of = {.pool = binding->scratch};
  TW_TRY(list_elements(binding, dipoles, count, &place_of));
  TW_NEW(binding->pool, drive->current, drive->current_count * size);
  for (const dipole *d = dipoles; d < dipoles + count; d++) {
    const double strength = d->source->moment * units->impedance / pow(units->length, dimension - 1);
    double moment[3];
    for (int c = 0; c < 3; c++) moment[c] = strength * d->source->direction[c];
    for (const tw_vicinity_member *member = d->vicinity.member; member < d->vicinity.member + d->vicinity.count;
         member++)
      tw_add_cloud(rule, &d->cloud, member, moment, drive->current + tw_map_get(&place_of, member->element) * size);
    drive->typical_field = fmax(drive->typical_field, fabs(strength) / pow(d->cloud.radius, dimension - 1));
  }
  return TW_OK;
}

/* A few, in general positions and directions, reach every mode. */
static tw_status invent_sources(const tw_binding *binding, tw_case_source **sources, int64_t *count) {
  enum { INVENTED = 4 };
  const bool is_flat = binding->mesh->dimension == 2;
  double(*points)[3];
  *count = INVENTED;
  TW_TRY(tw_find_spots(binding->scratch, binding->mesh, binding->physics, TW_SPOTS_TO_DRIVE, count, &points));
  TW_NEW(binding->scratch, *sources, *count);
  tw_note(binding->pool->context, "the case has no source, so %d dipoles will excite its resonances", (int)*count);
  for (int i = 0; i < *count; i++) {
    const double along_z = is_flat ? binding->problem->polarization == TW_EZ : cos(1 + 2.0 * i);
    const double across = sqrt(1 - along_z * along_z), angle = 0.6 + 2.4 * i;
    (*sources)[i] = (tw_case_source){.place = binding->problem->band.place,
                                     .type = TW_DIPOLE,
                                     .direction = {across * cos(angle), across * sin(angle), along_z},
                                     .at = {points[i][0], points[i][1], points[i][2]},
                                     .moment = 1};
  }
  return TW_OK;
}

tw_status tw_bind_dipoles(const tw_binding *binding) {
  const tw_case *problem = binding->problem;
  tw_drive *drive = &binding->physics->drive;
  dipole *dipoles;
  int count = 0;
  tw_case_source *sources = problem->sources;
  int64_t source_count = problem->source_count;
  if (problem->drives_itself) TW_TRY(invent_sources(binding, &sources, &source_count));
  TW_NEW(binding->scratch, dipoles, source_count);
  for (int i = 0; i < source_count; i++)
    if (sources[i].type == TW_DIPOLE) dipoles[count++] = (dipole){.source = &sources[i]};
  if (!count) return TW_OK;

  /* On an interface or a sheet, a dipole belongs to the side that it points to. */
  static const double nudges[] = {0, -1e-6, 1e-6};
  for (int i = 0; i < 3; i++) TW_TRY(locate(binding, dipoles, count, nudges[i]));
  for (int i = 0; i < count; i++) TW_TRY(check(binding, &dipoles[i]));
  tw_cloud_rule rule;
  TW_TRY(tw_make_cloud_rule(binding->scratch, binding->mesh, problem->order, &rule));
  for (dipole *d = dipoles; d < dipoles + count; d++) {
    warn_of_near_field(binding, d->source);
    TW_TRY(spread(binding, &rule, d));
    if (d->cloud.shape_count > drive->current_signals) drive->current_signals = d->cloud.shape_count;
  }
  tw_signal *signals;
  TW_TRY(tw_add_signals(binding, drive->current_signals, &signals));
  for (int i = 0; i < drive->current_signals; i++) signals[i] = (tw_signal){.derivative = 2 * i};
  return impress(binding, &rule, dipoles, count);
}
