#include "solver/fields.h"

#include "base/vector.h"
#include "mesh/geometry.h"

#include <string.h>

static int component_of(const tw_solver *solver, int stored_field) {
  return TW_FIRST_STORED_FIELD(solver->mesh->dimension) + stored_field;
}

tw_origin tw_origin_of_field(const tw_solver *solver, int64_t element, int stored_field) {
  const bool second_half = component_of(solver, stored_field) >= 3;
  const double z = second_half ? tw_medium_of(solver, element)->impedance : 1;
  const bool dual = tw_is_dual(solver->problem, solver->mesh), magnetic = second_half != dual;
  const double unit = magnetic ? solver->problem->units.impedance : dual ? -1 : 1;
  return (tw_origin){magnetic, z * unit / solver->field_scale};
}

bool tw_has_field(const tw_solver *solver, int field) {
  const bool out_of_plane = field % 3 == 2, first_half = (field < 3) != tw_is_dual(solver->problem, solver->mesh);
  return solver->mesh->dimension == 3 || out_of_plane == first_half;
}

tw_matrix tw_relative_tensor(const tw_medium *medium, bool magnetic) {
  return magnetic ? tw_matrix_from(medium->mu, 1 / medium->least_mu)
                  : tw_matrix_from(medium->epsilon, 1 / medium->least_epsilon);
}

static tw_matrix find_axes(const tw_solver *solver, int64_t element) {
  tw_matrix axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, lower;
  if (tw_traits_of(solver, element).general) return axes;
  tw_scaled_edges(solver, element, axes.of);
  tw_orthogonalise(axes.of, lower.of);
  return axes;
}

static void turn_vector(tw_matrix m, double *values, int stride) {
  const double u[3] = {values[0], values[stride], values[(ptrdiff_t)2 * stride]};
  for (ptrdiff_t c = 0; c < 3; c++) values[c * stride] = tw_dot(m.of[c], u);
}

static void turn_into_fluxes(const tw_solver *solver, int64_t element, double *values) {
  const int count = solver->plan.coefficients;
  for (int node = 0; node < count; node++) {
    tw_matrix deformation = tw_deformation(solver->mesh, element, &solver->nodes.shapes[node]);
    const tw_matrix to_twin = tw_matrix_from(tw_inverse(deformation).of, tw_determinant(deformation.of));
    for (ptrdiff_t half = 0; half < 2; half++)
      turn_vector(tw_product(to_twin, tw_relative_tensor(tw_medium_of(solver, element), half)),
                  values + 3 * half * count + node, count);
  }
}

static bool is_zero(const double *values, int count) {
  for (int i = 0; i < count; i++)
    if (values[i] != 0) return false;
  return true;
}

/* Adds weight times `from`. */
TW_WIDE static void add_scaled(double weight, const double *from, int count, double *sum) {
#pragma omp simd
  for (int p = 0; p < count; p++) sum[p] += weight * from[p];
}

/* Most cases give only some of the components. */
void tw_to_stored(const tw_solver *solver, int64_t element, double *values, double *stored) {
  const int count = solver->plan.coefficients;
  if (tw_traits_of(solver, element).tensors) turn_into_fluxes(solver, element, values);
  const tw_matrix axes = find_axes(solver, element);
  memset(stored, 0, sizeof *stored * solver->plan.stored_fields * count);
  for (int field = 0; field < TW_FIELD_COUNT; field++, values += count) {
    if (is_zero(values, count)) continue;
    double cartesian[TW_MAX_COEFFICIENTS];
    tw_apply_table(solver->nodes.points.fit, count, count, 1, values, cartesian);
    for (int i = 0; i < solver->plan.stored_fields; i++) {
      const tw_origin from = tw_origin_of_field(solver, element, i);
      if (from.magnetic != (field >= 3)) continue;
      add_scaled(from.factor * axes.of[component_of(solver, i) % 3][field % 3], cartesian, count,
                 stored + (ptrdiff_t)i * count);
    }
  }
}

void tw_to_twin(const tw_solver *solver, int64_t element, const double *stored, int count, double *cartesian) {
  const tw_matrix axes = find_axes(solver, element);
  memset(cartesian, 0, sizeof *cartesian * TW_FIELD_COUNT * count);
  for (int i = 0; i < solver->plan.stored_fields; i++, stored += count) {
    const tw_origin from = tw_origin_of_field(solver, element, i);
    const double *axis = axes.of[component_of(solver, i) % 3], scale = 1 / (from.factor * tw_dot(axis, axis));
    for (ptrdiff_t c = 0; c < 3; c++)
      add_scaled(scale * axis[c], stored, count, cartesian + ((from.magnetic ? 3 : 0) + c) * count);
  }
}

void tw_to_cartesian(const tw_solver *solver, int64_t element, const double *stored, double *cartesian) {
  const int count = solver->plan.coefficients;
  tw_to_twin(solver, element, stored, count, cartesian);
  if (!tw_traits_of(solver, element).metrics) return;
  double values[TW_MOST_VALUES];
  tw_apply_table(solver->nodes.points.values, count, count, TW_FIELD_COUNT, cartesian, values);
  for (int node = 0; node < count; node++) {
    const tw_matrix from_twin =
        tw_transposed(tw_inverse(tw_deformation(solver->mesh, element, &solver->nodes.shapes[node])));
    for (ptrdiff_t half = 0; half < 2; half++) turn_vector(from_twin, values + 3 * half * count + node, count);
  }
  tw_apply_table(solver->nodes.points.fit, count, count, TW_FIELD_COUNT, values, cartesian);
}

void tw_put_rows(const tw_solver *solver, int lanes, void *array, int64_t index, int fields, int count,
                 const double *values) {
  const int real_bytes = tw_layout_of(solver)->real_bytes;
  for (int p = 0; p < count; p++)
    for (int i = 0; i < fields; i++, index += lanes) tw_put_real(array, real_bytes, index, values[i * count + p]);
}

void tw_get_rows(const tw_solver *solver, int lanes, const void *array, int64_t index, int fields, int count,
                 double *values) {
  const int real_bytes = tw_layout_of(solver)->real_bytes;
  for (int p = 0; p < count; p++)
    for (int i = 0; i < fields; i++, index += lanes) values[i * count + p] = tw_get_real(array, real_bytes, index);
}
