#include "mesh/assemble.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"

#include <float.h>

/* Both are fractions of an element's longest edge. Gambit files keep about ten digits. */
static const double least_height = 1e-8, greatest_tilt = 1e-6;

tw_status tw_flatten(tw_mesh *mesh) {
  double min[3], max[3];
  tw_mesh_bounds(mesh, min, max);
  double plane = min[2];
  TW_TRY(tw_min_reals(mesh->pool.context, &plane, 1));
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const double slack =
        greatest_tilt * tw_element_longest_edge(mesh, element) + 8 * tw_element_rounding(mesh, element);
    for (int i = 0; i < 3; i++)
      if (mesh->position[mesh->corner[element][i]][2] - plane > slack)
        return TW_FAIL(mesh->pool.context, TW_BAD_INPUT,
                       "%s: there are no tetrahedra, and the triangles are not in one plane of constant z: %s leaves "
                       "z = %.7g. For 3D, mesh the volume, and in Gmsh put it in a Physical Volume; for 2D, draw in "
                       "the xy plane",
                       mesh->name, tw_element_place(mesh, element).text, plane);
  }
  const int64_t node_count = mesh->node ? mesh->element_count * tw_coefficient_count(2, mesh->geometric_order) : 0;
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) mesh->position[vertex][2] = 0;
  for (int64_t node = 0; node < node_count; node++) mesh->node[node][2] = 0;
  return TW_OK;
}

/* Flat is a least height that is tiny beside the element, or that rounding its corners could have made. */
static bool is_flat(const tw_mesh *mesh, int64_t element) {
  double edges[3][3];
  tw_element_edges(mesh, element, edges);
  const double longest = tw_element_longest_edge(mesh, element), determinant = fabs(tw_determinant(edges));
  const double height = least_height * longest + 8 * tw_element_rounding(mesh, element);
  const double largest_face = mesh->dimension == 3 ? longest * longest : longest;
  if (determinant > height * largest_face) return false;
  if (determinant <= 16 * DBL_EPSILON * longest * largest_face) return true;
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  for (int f = 0; f < 4; f++)
    if (!(sqrt(tw_dot(frame.gradient[f], frame.gradient[f])) * height < 1)) return true;
  return false;
}

tw_status tw_check_shapes(const tw_mesh *mesh) {
  for (int64_t element = 0; element < mesh->element_count; element++)
    if (is_flat(mesh, element))
      return TW_FAIL(mesh->pool.context, TW_BAD_INPUT,
                     "%s: %s has zero %s, to rounding. Mesh again; if the geometry has a sliver or a doubled point "
                     "there, remove it",
                     mesh->name, tw_element_place(mesh, element).text, mesh->dimension == 3 ? "volume" : "area");
  return TW_OK;
}
