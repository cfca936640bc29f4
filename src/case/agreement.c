#include "case/agreement.h"

#include <math.h>
#include <string.h>

#define REFUSE(problem, place, text, ...)                                                                              \
  TW_FAIL((problem)->pool.context, TW_BAD_INPUT, "%s: " text, place, __VA_ARGS__)

static tw_status require_band(const tw_case *problem, tw_place place, const char *who) {
  if (problem->band.place) return TW_OK;
  return REFUSE(problem, place, "%s needs a band; add one, as in \"band: %s\"", who,
                problem->units.si ? "{from: 1 GHz, to: 2 GHz}" : "{from: 0.5, to: 1}");
}

static tw_status settle_time(tw_pool *scratch, const tw_node *root, tw_case *problem) {
  tw_case_time *time = &problem->time;
  const tw_node *section = tw_value_named(root, "time");
  if (time->decay > 0) {
    const tw_node *decay = tw_value_named(section, "decay");
    if (time->decay >= 1)
      return TW_REFUSE(scratch, decay->origin,
                       "decay is %g, but it is a share of the peak; give one below 1, as in 1e-6", time->decay);
    const tw_place place = tw_place_of(scratch, decay->origin);
    TW_TRY(place ? require_band(problem, place, "decay") : TW_NO_MEMORY);
  }
  if (time->end > 0) return TW_OK;
  if (!problem->band.place)
    return TW_REFUSE(scratch, (section ? section : root)->origin,
                     "%s (when the run ends); give \"time: {end: %s}\", or a band so that it stops by itself",
                     section ? "time lacks \"end\"" : "the case lacks \"time\"", problem->units.si ? "2 ns" : "2");
  if (time->decay == 0) time->decay = 1e-6;
  time->place = problem->band.place;
  return TW_OK;
}

static bool is_zero(const double vector[3]) { return vector[0] == 0 && vector[1] == 0 && vector[2] == 0; }

/* In 2D the case's polarization fixes that of the wave. Directions that were typed to three digits pass as
 * perpendicular, and are then made so. */
static tw_status settle_polarization(const tw_case *problem, tw_case_source *wave) {
  const double *k = wave->direction;
  double *e = wave->polarization;
  if (is_zero(e) && problem->dimension.value == 2)
    memcpy(e, problem->polarization == TW_EZ ? (double[3]){0, 0, 1} : (double[3]){-k[1], k[0], 0}, sizeof(double[3]));
  if (is_zero(e))
    return REFUSE(problem, wave->place, "the plane wave lacks \"polarization\" (the direction of E); give %s",
                  "three numbers, as in [1, 0, 0]");
  const double cosine = k[0] * e[0] + k[1] * e[1] + k[2] * e[2];
  if (fabs(cosine) > 2e-3)
    return REFUSE(problem, wave->place,
                  "the plane wave's polarization is at %.4g degrees to its direction; make them perpendicular",
                  acos(fmax(-1, fmin(1, cosine))) * 180 / M_PI);
  for (int i = 0; i < 3; i++) e[i] = (e[i] - cosine * k[i]) / sqrt(1 - cosine * cosine);
  return TW_OK;
}

static const tw_case_source *first_plane_wave(const tw_case *problem) {
  for (int i = 0; i < problem->source_count; i++)
    if (problem->sources[i].type == TW_PLANE_WAVE) return &problem->sources[i];
  return NULL;
}

static tw_status settle_sources(tw_case *problem) {
  const tw_case_source *wave = first_plane_wave(problem);
  for (int i = 0; i < problem->source_count; i++) {
    tw_case_source *source = &problem->sources[i];
    TW_TRY(require_band(problem, source->place, "a source"));
    if (problem->port_count)
      return REFUSE(problem, source->place,
                    "a source would disturb the port at %s; run sources and ports in separate cases",
                    problem->ports->place);
    if (source->type == TW_DIPOLE && source->moment == 0)
      return REFUSE(problem, source->place, "the dipole's moment is 0; give %s, or remove it", "another");
    if (source->type != TW_PLANE_WAVE) continue;
    if (source != wave)
      return REFUSE(problem, source->place, "there is a plane wave at %s already; run each in a case of its own",
                    wave->place);
    TW_TRY(settle_polarization(problem, source));
  }
  return TW_OK;
}

static tw_status check_ports(const tw_case *problem) {
  for (int i = 0; i < problem->port_count; i++) {
    const tw_case_port *port = &problem->ports[i];
    TW_TRY(require_band(problem, port->place, "a port"));
    for (int j = 0; j < i; j++)
      if (strcmp(problem->ports[j].boundary, port->boundary) == 0)
        return REFUSE(problem, port->place, "ports %d and %d both lie on \"%s\"; give each its own face group", j + 1,
                      i + 1, tw_excerpt_of(port->boundary).text);
  }
  return TW_OK;
}

bool tw_has_initial_fields(const tw_case *problem) {
  for (int field = 0; field < TW_FIELD_COUNT; field++)
    if (problem->initial.text[field]) return true;
  return false;
}

/* What an output in frequency lacks to drive it, or NULL. */
static const char *missing_drive(const tw_case *problem, tw_output_type type) {
  const bool driven = problem->source_count || problem->port_count;
  switch (type) {
  case TW_RESONANCES:
    return NULL;
  case TW_CROSS_SECTIONS:
  case TW_TRANSMISSION:
    return first_plane_wave(problem) && problem->source_count == 1 ? NULL : "a plane wave as the only source";
  case TW_S_PARAMETERS:
    return problem->port_count ? NULL : "ports";
  default:
    return driven ? NULL : "a source or a port";
  }
}

static tw_status check_frequencies(const tw_case *problem, const tw_case_output *output) {
  const tw_case_band *band = &problem->band;
  const double rounding = 1e-9;
  for (int i = 0; i < output->frequencies.count; i++) {
    const double frequency = output->frequencies.value[i];
    if (frequency < band->least * (1 - rounding) || frequency > band->most * (1 + rounding))
      return REFUSE(problem, output->place,
                    "frequency %d of \"%s\" is %.9g%s, outside the band from %.9g to %.9g; widen the band", i + 1,
                    output->name, frequency, problem->units.si ? " Hz" : "", band->least, band->most);
  }
  return TW_OK;
}

static tw_status check_output(const tw_case *problem, const tw_case_output *output) {
  const char *type = tw_output_type_names[output->type];
  if (output->type < TW_RESONANCES && !output->frequencies.count) return TW_OK;
  if (output->every > 0)
    return REFUSE(problem, output->place,
                  "%s takes \"every\" or \"frequencies\", not both; list two outputs, each with a name", type);
  if (output->type == TW_FLUX && !output->through)
    return REFUSE(problem, output->place, "%s lacks \"through\"; give the face group that the power crosses", type);
  TW_TRY(require_band(problem, output->place, "an output in frequency"));
  const char *missing = missing_drive(problem, output->type);
  if (missing)
    return REFUSE(problem, output->place, "%s needs %s; give the case that, or remove this output", type, missing);
  return check_frequencies(problem, output);
}

tw_status tw_reconcile_sections(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)record;
  TW_TRY(settle_sources(problem));
  TW_TRY(check_ports(problem));
  const bool is_idle = !problem->source_count && !problem->port_count && !tw_has_initial_fields(problem);
  for (int i = 0; i < problem->output_count; i++) {
    TW_TRY(check_output(problem, &problem->outputs[i]));
    problem->drives_itself |= is_idle && problem->outputs[i].type == TW_RESONANCES;
  }
  return settle_time(scratch, node, problem);
}
