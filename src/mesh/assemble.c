#include "mesh/assemble.h"

#include "mesh/directory.h"
#include "mesh/jacobian.h"
#include "mesh/numbering.h"

#include <inttypes.h>
#include <string.h>

static tw_status refuse_node(const tw_slice *slice, int64_t element, int64_t node) {
  return TW_FAIL(slice->pool.context, TW_BAD_INPUT,
                 "%s: element %" PRId64 " uses node %" PRId64 ", which is not defined; export the mesh again",
                 slice->name, element, node);
}

static tw_status place_vertices(tw_directory *nodes, tw_slice *slice, tw_mesh *mesh) {
  const tw_corner_view view = tw_view_corners(slice, mesh->dimension);
  TW_NEW(&mesh->pool, mesh->corner, mesh->element_count);
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int i = 0; i < view.corners; i++) mesh->corner[element][i] = tw_corner_number(&view, element, i);
  tw_numbered_node *vertices;
  TW_TRY(tw_number_vertices(nodes->pool, mesh, slice->node_count, &vertices));
  TW_TRY(tw_directory_look_up(nodes, vertices, mesh->vertex_count));
  TW_NEW(&mesh->pool, mesh->position, mesh->vertex_count);
  TW_NEW(&mesh->pool, mesh->key, mesh->vertex_count);
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
    if (vertices[vertex].number == TW_UNDEFINED) {
      int64_t use = 0;
      while (mesh->corner[use / 4][use % 4] != vertex) use++;
      return refuse_node(slice, view.cells->number[use / 4], tw_corner_number(&view, use / 4, (int)(use % 4)));
    }
    mesh->key[vertex] = tw_vertex_key(vertices[vertex].number, 0);
    memcpy(mesh->position[vertex], vertices[vertex].position, sizeof *mesh->position);
  }
  mesh->total.vertices = nodes->asked_count;
  return tw_sum(mesh->pool.context, &mesh->total.vertices, 1);
}

static tw_status place_high_order_nodes(tw_directory *nodes, const tw_slice *slice, tw_mesh *mesh) {
  const tw_cells *elements = &slice->cells[mesh->dimension];
  const int64_t count = elements->count * elements->node_count;
  tw_numbered_node *wanted;
  TW_NEW(nodes->pool, wanted, count);
  TW_NEW(&mesh->pool, mesh->node, count);
  for (int64_t i = 0; i < count; i++) wanted[i].number = elements->node[i];
  TW_TRY(tw_directory_look_up(nodes, wanted, count));
  for (int64_t i = 0; i < count; i++) {
    if (wanted[i].number == TW_UNDEFINED)
      return refuse_node(slice, elements->number[i / elements->node_count], elements->node[i]);
    memcpy(mesh->node[i], wanted[i].position, sizeof *mesh->node);
  }
  return TW_OK;
}

static tw_status place_nodes(tw_slice *slice, tw_mesh *mesh) {
  tw_pool pool = {.context = mesh->pool.context};
  tw_directory nodes = {.pool = &pool, .file = slice->name, .noun = "node", .size = sizeof *slice->node};
  tw_status status = tw_directory_fill(&nodes, slice->node, slice->node_count);
  if (status == TW_OK) status = place_vertices(&nodes, slice, mesh);
  if (status == TW_OK && mesh->geometric_order > 1) status = place_high_order_nodes(&nodes, slice, mesh);
  tw_pool_free(&pool);
  return tw_agree(pool.context, status);
}

static tw_status take_elements(tw_slice *slice, tw_mesh *mesh) {
  const tw_cells *elements = &slice->cells[mesh->dimension];
  mesh->element_count = elements->count;
  TW_TRY(tw_number_elements(mesh));
  TW_TRY(place_nodes(slice, mesh));
  tw_pool_release(&slice->pool, slice->node);
  tw_pool_release(&slice->pool, elements->node);
  TW_NEW(&mesh->pool, mesh->element_number, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->region_label, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->origin, mesh->element_count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    mesh->origin[element] = mesh->first_element + element;
    mesh->element_number[element] = elements->number[element];
    mesh->region_label[element] = elements->label[element];
  }
  tw_pool_release(&slice->pool, elements->number);
  tw_pool_release(&slice->pool, elements->label);
  TW_NEW(&mesh->pool, mesh->neighbour, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->face_label, mesh->element_count);
  return TW_OK;
}

static tw_status publish_regions(const tw_labels *labels, tw_mesh *mesh) {
  int64_t *uses;
  TW_NEW(labels->pool, uses, labels->count);
  for (int64_t element = 0; element < mesh->element_count; element++) uses[mesh->region_label[element]]++;
  TW_TRY(tw_labels_publish(labels, uses, &mesh->pool, &mesh->regions));
  for (int64_t element = 0; element < mesh->element_count; element++)
    mesh->region_label[element] = (int32_t)uses[mesh->region_label[element]];
  return TW_OK;
}

/* An inner face is counted from its later side. */
static tw_status publish_face_groups(const tw_labels *labels, tw_mesh *mesh) {
  int64_t *uses;
  TW_NEW(labels->pool, uses, labels->count);
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      const int32_t label = mesh->face_label[element][face];
      if (label) uses[label] += mesh->neighbour[element][face] < 4 * (mesh->first_element + element);
    }
  TW_TRY(tw_labels_publish(labels, uses, &mesh->pool, &mesh->face_groups));
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++)
      mesh->face_label[element][face] = (int32_t)uses[mesh->face_label[element][face]];
  return TW_OK;
}

static tw_status publish_groups(const tw_slice *slice, tw_mesh *mesh) {
  const tw_labels *regions = &slice->cells[mesh->dimension].labels, *faces = &slice->cells[mesh->dimension - 1].labels;
  TW_TRY(publish_regions(regions, mesh));
  TW_TRY(publish_face_groups(faces, mesh));
  if (regions->named_count + faces->named_count && !mesh->regions.group_count && !mesh->face_groups.group_count)
    tw_warn(mesh->pool.context,
            "%s: the named groups are all empty. Gmsh writes that for MSH 2.2 with Mesh.SaveAll; turn it off, or save "
            "as MSH 4.1",
            mesh->name);
  return TW_OK;
}

static tw_status build(tw_slice *slice, tw_mesh *mesh) {
  if (!(mesh->name = tw_pool_printf(&mesh->pool, "%s", slice->name))) return TW_NO_MEMORY;
  mesh->dimension = tw_slice_dimension(slice);
  if (mesh->dimension < 2)
    return TW_FAIL(mesh->pool.context, TW_BAD_INPUT,
                   "%s: the mesh has no triangles or tetrahedra. Mesh it in 2D or 3D; once any physical group exists, "
                   "Gmsh saves only the surfaces and volumes that are in one",
                   mesh->name);
  mesh->geometric_order = slice->cells[mesh->dimension].order;
  for (int dimension = 0; dimension < 4; dimension++) tw_labels_settle(&slice->cells[dimension].labels);

  if (slice->marked) TW_TRY(tw_apply_marks(slice));
  if (!slice->sound) TW_TRY(tw_merge_repeats(slice));
  TW_TRY(take_elements(slice, mesh));
  if (mesh->dimension == 2) TW_TRY(tw_agree(mesh->pool.context, tw_flatten(mesh)));
  tw_sort_corners(mesh);
  TW_TRY(tw_check_shapes(mesh));
  TW_TRY(tw_pair_faces(mesh, slice));
  if (!slice->sound) TW_TRY(tw_check_overlap(mesh));
  return publish_groups(slice, mesh);
}

static tw_status create(tw_slice *slice, tw_mesh **mesh) {
  tw_pool pool = {.context = slice->pool.context};
  TW_NEW(&pool, *mesh, 1);
  (*mesh)->pool = pool;
  return build(slice, *mesh);
}

tw_status tw_assemble(tw_slice *slice, tw_status status, tw_mesh **mesh) {
  *mesh = NULL;
  if (status == TW_OK) status = create(slice, mesh);
  status = tw_agree_on_first(slice->pool.context, status, slice->failed_at);
  tw_pool_free(&slice->pool);
  return tw_keep_if_sound(status, mesh);
}

tw_status tw_assemble_cell(tw_slice *slice, tw_status status, const bool periodic[3], tw_mesh **mesh) {
  TW_TRY(tw_assemble(slice, status, mesh));
  status = tw_check_jacobians(*mesh);
  return tw_keep_if_sound(status == TW_OK ? tw_mesh_join_sides(*mesh, periodic) : status, mesh);
}

tw_status tw_keep_if_sound(tw_status status, tw_mesh **mesh) {
  if (status == TW_OK) return TW_OK;
  tw_mesh_free(*mesh);
  *mesh = NULL;
  return status;
}

void tw_mesh_free(tw_mesh *mesh) {
  if (mesh) tw_pool_free(&mesh->pool);
}
