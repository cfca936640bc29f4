#include "solver/fields.h"

#include "mesh/geometry.h"

#include <string.h>

/* The Cartesian vector behind one half of the stored fields. */
typedef struct {
  int first_field;
  double factor;
} source;

static source source_of(const tw_solver *solver, int64_t element, int half) {
  const double z = half ? tw_medium_of(solver, element)->impedance : 1;
  const bool dual = tw_is_dual(solver->problem, solver->mesh), magnetic = half != dual;
  const double unit = magnetic ? solver->problem->units.impedance : dual ? -1 : 1;
  return (source){magnetic ? 3 : 0, z * unit / solver->field_scale};
}

bool tw_has_field(const tw_solver *solver, int field) {
  const bool out_of_plane = field % 3 == 2, first_half = (field < 3) != tw_is_dual(solver->problem, solver->mesh);
  return solver->mesh->dimension == 3 || out_of_plane == first_half;
}

void tw_orthogonalise(double edges[3][3], double lower[3][3]) {
  for (int i = 0; i < 2; i++) {
    const double inverse_square = 1 / tw_dot(edges[i], edges[i]);
    for (int j = i + 1; j < 3; j++) {
      lower[j][i] = tw_dot(edges[j], edges[i]) * inverse_square;
      for (int c = 0; c < 3; c++) edges[j][c] -= lower[j][i] * edges[i][c];
    }
  }
}

void tw_scaled_edges(const tw_solver *solver, int64_t element, double edges[3][3]) {
  const double scale = 1 / solver->length_scale;
  tw_element_edges(solver->mesh, element, edges);
  for (int i = 0; i < solver->mesh->dimension; i++)
    for (int c = 0; c < 3; c++) edges[i][c] *= scale;
}

static void find_axes(const tw_solver *solver, int64_t element, double axes[3][3]) {
  double lower[3][3];
  tw_scaled_edges(solver, element, axes);
  tw_orthogonalise(axes, lower);
}

void tw_to_stored(const tw_solver *solver, int64_t element, const double *cartesian, double *stored) {
  const int count = solver->plan.coefficients;
  double axes[3][3];
  find_axes(solver, element, axes);
  for (int i = 0; i < solver->plan.stored_fields; i++, stored += count) {
    const int field = TW_FIRST_STORED_FIELD(solver->mesh->dimension) + i;
    const source from = source_of(solver, element, field / 3);
    const double *x = cartesian + from.first_field * count, *y = x + count, *z = y + count, *axis = axes[field % 3];
#pragma omp simd
    for (int p = 0; p < count; p++) stored[p] = from.factor * (axis[0] * x[p] + axis[1] * y[p] + axis[2] * z[p]);
  }
}

void tw_to_cartesian(const tw_solver *solver, int64_t element, const double *stored, double *cartesian) {
  const int count = solver->plan.coefficients;
  double axes[3][3];
  find_axes(solver, element, axes);
  memset(cartesian, 0, sizeof *cartesian * TW_FIELD_COUNT * count);
  for (int i = 0; i < solver->plan.stored_fields; i++, stored += count) {
    const int field = TW_FIRST_STORED_FIELD(solver->mesh->dimension) + i;
    const source from = source_of(solver, element, field / 3);
    const double *axis = axes[field % 3], scale = 1 / (from.factor * tw_dot(axis, axis));
    for (int c = 0; c < 3; c++) {
      double *sum = cartesian + (from.first_field + c) * count;
      const double weight = scale * axis[c];
#pragma omp simd
      for (int p = 0; p < count; p++) sum[p] += weight * stored[p];
    }
  }
}

static int64_t first_index(const tw_solver *solver, int64_t place) {
  const int64_t lanes = solver->engine.kernels.layout.lanes;
  return place / lanes * lanes * solver->plan.stored_fields * solver->plan.coefficients + place % lanes;
}

void tw_put_stored(const tw_solver *solver, void *blocks, int64_t place, const double *stored) {
  const tw_layout layout = solver->engine.kernels.layout;
  const int count = solver->plan.coefficients, fields = solver->plan.stored_fields;
  int64_t index = first_index(solver, place);
  for (int p = 0; p < count; p++)
    for (int i = 0; i < fields; i++, index += layout.lanes)
      tw_put_real(blocks, layout.real_bytes, index, stored[i * count + p]);
}

void tw_get_stored(const tw_solver *solver, const void *blocks, int64_t place, double *stored) {
  const tw_layout layout = solver->engine.kernels.layout;
  const int count = solver->plan.coefficients, fields = solver->plan.stored_fields;
  int64_t index = first_index(solver, place);
  for (int p = 0; p < count; p++)
    for (int i = 0; i < fields; i++, index += layout.lanes)
      stored[i * count + p] = tw_get_real(blocks, layout.real_bytes, index);
}
