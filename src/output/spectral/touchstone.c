#include "output/spectral/touchstone.h"

static const tw_port *port_of(const tw_scene *scene, int port) {
  return &tw_solver_physics(scene->solver)->ports[port];
}

/* For exp(+jwt). */
static double complex reference(const tw_scene *scene, int port, int frequency) {
  const tw_case *problem = scene->problem;
  const double omega = tw_light_frequency(&problem->units, problem->band.frequency[frequency]);
  return conj(tw_port_impedance(port_of(scene, port), omega)) * port_of(scene, port)->squares *
         problem->units.impedance;
}

/* Equal lines differ a little, as their meshes do. */
static bool has_one_reference(const tw_scene *scene) {
  const double first = creal(reference(scene, 0, 0));
  for (int port = 0; port < scene->problem->port_count; port++)
    for (int f = 0; f < scene->problem->band.count; f++)
      if (port_of(scene, port)->family != TW_TEM || cabs(reference(scene, port, f) - first) > 1e-3 * first)
        return false;
  return true;
}

static void write_preamble(const tw_scene *scene, tw_file *file) {
  const tw_case *problem = scene->problem;
  tw_file_printf(file, "! S-parameters from tetwave %s. Phasors are for exp(+jwt).\n", tw_version());
  if (!problem->units.si)
    tw_file_printf(file, "! Units are natural: the speed of light and vacuum's impedance are 1.\n");
  if (scene->scattering->cut_short) tw_file_printf(file, "! The run was cut short, before the fields had decayed.\n");
  tw_file_printf(file, "! Each reference plane is the port's face, and each port refers to its own impedance:\n");
  for (int i = 0; i < problem->port_count; i++) {
    const tw_port *port = port_of(scene, i);
    if (port->family == TW_TEM)
      tw_file_printf(file, "!   %d: %s, %.6g ohm\n", i + 1, port->medium ? "TEM line" : "lumped",
                     creal(reference(scene, i, 0)));
    else
      tw_file_printf(file, "!   %d: %s mode with a cutoff of %.8g Hz; the mode's wave impedance, not 50 ohm\n", i + 1,
                     port->family == TW_TE ? "TE" : "TM", tw_port_cutoff(port, &problem->units));
  }
  if (has_one_reference(scene))
    tw_file_printf(file, "# Hz S RI R %.6g\n", creal(reference(scene, 0, 0)));
  else
    tw_file_printf(file, "! R is nominal. The impedances follow the data of each frequency.\n# Hz S RI R 50\n");
}

/* Two ports go by columns on one line. More go by rows, with at most four entries on a line. */
void tw_write_touchstone(const tw_scene *scene, const double complex *s, tw_file *file) {
  const int ports = scene->problem->port_count;
  const bool lists_references = !has_one_reference(scene);
  write_preamble(scene, file);
  for (int f = 0; f < scene->problem->band.count; f++, s += ports * ports) {
    tw_file_printf(file, "%.15g", scene->problem->band.frequency[f]);
    for (int i = 0; i < ports * ports; i++) {
      const double complex entry = s[ports == 2 ? i : i % ports * ports + i / ports];
      tw_file_printf(file, "%s %.12g %.12g", ports > 2 && i && i % ports % 4 == 0 ? "\n" : "", creal(entry),
                     -cimag(entry));
    }
    if (lists_references) tw_file_printf(file, "\n! Port Impedance");
    for (int i = 0; lists_references && i < ports; i++)
      tw_file_printf(file, " %.9g %.9g", creal(reference(scene, i, f)), cimag(reference(scene, i, f)) + 0.0);
    tw_file_printf(file, "\n");
  }
}
