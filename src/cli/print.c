#include "print.h"

#include <errno.h>
#include <string.h>

double number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

static double item(const json_t *array, size_t index) { return json_number_value(json_array_get(array, index)); }

const char *text(const json_t *object, const char *key) {
  const char *value = json_string_value(json_object_get(object, key));
  return value ? value : "";
}

/* With its leading space; nothing in natural units. */
static phrase unit(const json_t *report, const char *quantity) {
  phrase words;
  const char *name = text(json_object_get(report, "units"), quantity);
  snprintf(words.text, sizeof words.text, "%s%s", name[0] ? " " : "", name);
  return words;
}

static phrase memory_size(double bytes) {
  phrase words;
  const bool large = bytes >= 999.5e6;
  snprintf(words.text, sizeof words.text, "%.3g %s", bytes / (large ? 1e9 : 1e6), large ? "GB" : "MB");
  return words;
}

const char *plural(double count) { return count == 1 ? "" : "s"; }

static void print_point(const json_t *point) {
  for (size_t i = 0; i < json_array_size(point); i++) printf("%s%g", i ? ", " : "(", item(point, i));
  printf(")");
}

static void print_element(const json_t *report, const char *label, const char *key) {
  const json_t *element = json_object_get(report, key);
  printf(LABEL "element %.0f at ", label, number(element, "number"));
  print_point(json_object_get(element, "position"));
  printf(", inradius %.3g%s\n", number(element, "inradius"), unit(report, "length").text);
}

static void print_groups(const char *label, json_t *groups) {
  const char *name, *separator = "";
  const json_t *count;
  printf(LABEL, label);
  json_object_foreach (groups, name, count) {
    printf("%s%s (%.0f)", separator, name, json_number_value(count));
    separator = ", ";
  }
  puts(separator[0] ? "" : "none");
}

static const char *element_kind(const json_t *report) {
  return number(report, "dimension") == 2 ? "triangles" : "tetrahedra";
}

static void print_mesh_size(const json_t *report) {
  printf(LABEL "%s: %.0f %s, %.0f vertices, %.0f boundary faces\n", "mesh", text(report, "mesh"),
         number(report, "elements"), element_kind(report), number(report, "vertices"),
         number(report, "boundary_faces"));
}

void print_mesh(const json_t *report) {
  const json_t *bounds = json_object_get(report, "bounds");
  print_mesh_size(report);
  printf(LABEL, "extent");
  print_point(json_object_get(bounds, "min"));
  printf(" to ");
  print_point(json_object_get(bounds, "max"));
  printf("%s, %s %g, geometric order %.0f\n", unit(report, "length").text,
         number(report, "dimension") == 2 ? "area" : "volume", number(report, "volume"),
         number(report, "geometric_order"));
  print_groups("regions", json_object_get(report, "regions"));
  print_groups("face groups", json_object_get(report, "face_groups"));
  print_element(report, "smallest", "smallest_element");
}

static void print_method(const json_t *report) {
  printf(LABEL "order %.0f, %.0f DOF, %s precision, %s\n", "method", number(report, "order"), number(report, "dof"),
         text(report, "precision"), text(report, "integrator"));
  const double threads = number(report, "threads"), on_device = number(report, "device_bytes");
  printf(LABEL "%s (%s), ", "back end", text(report, "backend"), text(report, "device"));
  if (number(report, "ranks") > 1) printf("%.0f ranks of ", number(report, "ranks"));
  printf("%.0f thread%s\n", threads, plural(threads));
  printf(LABEL "%s", "memory", memory_size(number(report, "host_bytes")).text);
  if (on_device > 0) printf(", and %s on the GPU", memory_size(on_device).text);
  printf("\n");
}

static void print_fits(const json_t *report) {
  size_t index;
  const json_t *fit;
  json_array_foreach (json_object_get(report, "fits"), index, fit) {
    const size_t poles = json_array_size(json_object_get(fit, "drude")) +
                         json_array_size(json_object_get(fit, "lorentz")) +
                         json_array_size(json_object_get(fit, "debye"));
    printf(LABEL "%s: %zu pole%s, within %.2g%% of epsilon and %.0f%% of the loss in %s\n", "fit", text(fit, "region"),
           poles, plural((double)poles), 100 * number(fit, "error"), 100 * number(fit, "loss_error"),
           text(fit, "table"));
  }
}

static void print_levels(const json_t *report) {
  const json_t *levels = json_object_get(report, "levels");
  if (json_array_size(levels) < 2) return;
  printf(LABEL "%zu, with ", "time levels", json_array_size(levels));
  for (size_t i = 0; i < json_array_size(levels); i++)
    printf("%s%.0f", i ? ", " : "", number(json_array_get(levels, i), "elements"));
  printf(" elements as the step doubles: %.1f times fewer updates\n", number(report, "update_ratio"));
}

static void print_pulse(const json_t *report) {
  const json_t *pulse = json_object_get(report, "pulse");
  const phrase seconds = unit(report, "time");
  if (json_is_object(pulse))
    printf(LABEL "Gaussian around %.4g%s, of width %.3g%s; over at time %.3g%s\n", "pulse", number(pulse, "frequency"),
           unit(report, "frequency").text, number(pulse, "width"), seconds.text, number(pulse, "end_time"),
           seconds.text);
}

static bool stops_by_itself(const json_t *report) {
  const json_t *stop = json_object_get(report, "stop");
  return number(stop, "decay") > 0 || json_is_true(json_object_get(stop, "fit"));
}

static void print_stop(const json_t *report) {
  const json_t *stop = json_object_get(report, "stop");
  const bool on_decay = number(stop, "decay") > 0;
  printf(LABEL "when ", "stops");
  if (on_decay) printf("the squared fields have decayed to %g", number(stop, "decay"));
  if (json_is_true(json_object_get(stop, "fit"))) printf("%sthe resonances have converged", on_decay ? " and " : "");
  if (number(stop, "end") > 0) printf(", or at time %g%s", number(stop, "end"), unit(report, "time").text);
  printf("\n");
}

static void print_steps(const json_t *report) {
  const phrase seconds = unit(report, "time");
  const bool is_guess = stops_by_itself(report);
  print_pulse(report);
  if (is_guess) print_stop(report);
  printf(LABEL "%s%.0f of %.4g%s, to time %.*g%s; the stable step is %.4g%s\n", "steps", is_guess ? "perhaps " : "",
         number(report, "steps"), number(report, "dt"), seconds.text, is_guess ? 2 : 6, number(report, "end_time"),
         seconds.text, number(report, "stable_dt"), seconds.text);
  print_element(report, "limited by", "limiting_element");
  print_levels(report);
}

/* With its leading space; nothing for a lone turn. */
static phrase in_turns(const json_t *report) {
  phrase words = {""};
  if (number(report, "turns") > 1) snprintf(words.text, sizeof words.text, " in %.0f turns", number(report, "turns"));
  return words;
}

static void print_ending(const json_t *report) {
  static const char *const causes[][2] = {{"decay", "the fields have decayed"},
                                          {"static", "only a static field is left"},
                                          {"stalled", "the decay has stalled"},
                                          {"converged", "the fit is done"}};
  for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
    if (strcmp(text(report, "ended_by"), causes[i][0]) == 0)
      printf(LABEL "at time %.4g%s, after %.0f steps%s: %s\n", "ended", number(report, "end_time"),
             unit(report, "time").text, number(report, "steps"), in_turns(report).text, causes[i][1]);
}

void print_plan(const json_t *report) {
  print_mesh_size(report);
  print_fits(report);
  print_method(report);
  print_steps(report);
}

void print_check(const json_t *report) {
  print_mesh(report);
  print_fits(report);
  print_method(report);
  print_steps(report);
  printf(LABEL "about %s of stepping%s%s\n", "run time", duration(number(report, "estimated_seconds")).text,
         in_turns(report).text, stops_by_itself(report) ? ", and more if the structure rings" : "");
}

void print_summary(const json_t *report) {
  const char *field;
  const json_t *range;
  print_ending(report);
  json_object_foreach (json_object_get(report, "field_range"), field, range) {
    printf(LABEL "%- 14.7g to % .7g%s\n", field, item(range, 0), item(range, 1),
           unit(report, field[0] == 'e' ? "e" : "h").text);
  }
  const phrase joules = unit(report, "energy");
  printf(LABEL "%.7g%s at the start, %.7g%s at the end\n", "energy", number(report, "energy_start"), joules.text,
         number(report, "energy_end"), joules.text);
  printf(LABEL "%s: set-up %s, stepping %s at %.3g GDOF/s per pass\n", "wall time",
         duration(number(report, "total_seconds")).text, duration(number(report, "setup_seconds")).text,
         duration(number(report, "stepping_seconds")).text, number(report, "gdof_per_pass"));
}

void print_benchmark(const json_t *report) {
  const json_t *range = json_object_get(report, "gdof_per_pass_range");
  printf(LABEL "a box of %.0f %s, set up in %s\n", "mesh", number(report, "elements"), element_kind(report),
         duration(number(report, "setup_seconds")).text);
  print_method(report);
  printf(LABEL "%.4g GDOF/s per pass (the median; batches from %.4g to %.4g)\n", "speed",
         number(report, "gdof_per_pass"), item(range, 0), item(range, 1));
}

tw_status flush_output(invocation *call) {
  if (fflush(stdout) == 0 && !ferror(stdout)) return TW_OK;
  return FAIL(call, TW_IO, "cannot write to standard output: %s", strerror(errno));
}

tw_status print_report(invocation *call, report_printer *in_words) {
  if (call->json) {
    puts(call->report);
  } else {
    json_t *report = json_loads(call->report, 0, NULL);
    if (!report) return FAIL(call, TW_NO_MEMORY, "out of memory while reading a report");
    in_words(report);
    json_decref(report);
  }
  tw_report_free(call->report);
  call->report = NULL;
  return flush_output(call);
}
