/* tetwave line */
#include "command.h"
#include "print.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static tw_status read_dielectric(invocation *call, const char *word, tw_dielectric *dielectric) {
  const char *colour = word + (word[0] == '#');
  char *end = NULL;
  if (strspn(colour, "0123456789abcdefABCDEF") == 6 && colour[6] == '=' && colour[7])
    *dielectric = (tw_dielectric){(uint32_t)strtoul(colour, NULL, 16), strtod(colour + 7, &end)};
  if (end && !*end) return TW_OK;
  return FAIL(call, TW_BAD_INPUT, "-d cannot be \"%s\"; give six hexadecimal digits and a number, as in -d f9e77d=2.43",
              word);
}

/* A coupler's value is printed for each mode. */
static void print_quantity(const json_t *report, const char *label, const char *key, double scale, const char *unit) {
  char odd[64], even[64];
  snprintf(odd, sizeof odd, "%s_odd", key);
  snprintf(even, sizeof even, "%s_even", key);
  if (json_object_get(report, key))
    printf(LABEL "%.6g%s\n", label, scale * number(report, key), unit);
  else
    printf(LABEL "%.6g%s odd, %.6g%s even\n", label, scale * number(report, odd), unit, scale * number(report, even),
           unit);
}

static void print_line(const json_t *report) {
  static const char *const impedances[][2] = {{"Zodd", "z_odd"},     {"Zeven", "z_even"}, {"Zdiff", "z_differential"},
                                              {"Zcomm", "z_common"}, {"Z0", "z_system"},  {"Z0", "z0"}};
  printf(LABEL "%.0f x %.0f pixels, %.0f conductors\n", "image", number(report, "width"), number(report, "height"),
         number(report, "conductors"));
  for (size_t i = 0; i < sizeof impedances / sizeof *impedances; i++)
    if (json_object_get(report, impedances[i][1]))
      print_quantity(report, impedances[i][0], impedances[i][1], 1, " ohm");
  print_quantity(report, "C", "capacitance", 1e12, " pF/m");
  print_quantity(report, "L", "inductance", 1e9, " nH/m");
  print_quantity(report, "Er", "epsilon_effective", 1, "");
  print_quantity(report, "v", "velocity", 1, " m/s");
  print_quantity(report, "v/c", "velocity_factor", 1, "");
}

/* An image in a folder that is not the user's to write still gets its numbers. */
static const char *folder_beside_image(invocation *call, char *folder, size_t size) {
  const char *path = call->path, *dot = strrchr(path, '.');
  snprintf(folder, size, "%s", path);
  if (access(path, R_OK) == 0 && access(dirname(folder), W_OK) != 0) {
    console_say(&call->screen, "warning: ", "the image's folder is not writable; for pictures, add --output DIR");
    return NULL;
  }
  snprintf(folder, size, "%.*s.out", (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path)), path);
  return folder;
}

static tw_status solve_line(invocation *call, tw_dielectric *dielectrics) {
  for (int i = 0; i < call->setting_count; i++) TRY(read_dielectric(call, call->settings[i], &dielectrics[i]));
  if (call->no_pictures && call->folder)
    return FAIL(call, TW_BAD_INPUT, "--output is for the pictures; leave out either it or --no-pictures");
  char beside[PATH_MAX + sizeof ".out"];
  const char *folder =
      call->no_pictures || call->folder ? call->folder : folder_beside_image(call, beside, sizeof beside);
  TRY(tw_line_file(call->context, call->path, dielectrics, call->setting_count, &call->options, folder, &call->report));
  TRY(print_report(call, print_line));
  if (folder && !call->json) printf(LABEL "%s\n", "pictures", folder);
  return TW_OK;
}

static tw_status line(invocation *call) {
  tw_dielectric *dielectrics = calloc((size_t)call->setting_count + 1, sizeof *dielectrics);
  const tw_status status = dielectrics ? solve_line(call, dielectrics) : FAIL(call, TW_NO_MEMORY, "out of memory");
  free(dielectrics);
  return status;
}

const command line_command = {
    .name = "line",
    .operand = "IMAGE",
    .purpose = "find a transmission line's impedance",
    .details = "Reads a cross-section in atlc's colours, as BMP or PNG: ff0000 is the live conductor,\n"
               "00ff00 the ground, 0000ff a coupler's second line and ffffff vacuum. Prints the\n"
               "impedances, C, L, the effective permittivity and the velocity, and draws the potential\n"
               "and the field.",
    .options = {DIELECTRIC_OPTION, PICTURES_OPTION, NO_PICTURES_OPTION, THREADS_OPTION, JSON_OPTION, HELP_OPTION},
    .execute = line,
};
