#include "physics/section.h"

#include "base/comm.h"
#include "mesh/map.h"

static const double flatness = 1e-3; /* the sine of an angle */

typedef struct {
  int64_t key[3], rank, index;
  int32_t label, inner;
} port_side;

/* A wall that has an edge among the port's vertices. */
typedef struct {
  int64_t edge;
  tw_rim rim;
  double rise; /* the sine of its angle to the port, positive on the side of the first side's element */
} wall_edge;

typedef struct {
  const tw_port_site *site;
  tw_pool *pool;
  int corners;
  tw_parcel sides, points, walls;
  tw_map vertex_of_key;
  int64_t vertex_count;
  double normal[3]; /* out of the first side's element */
} survey;

static tw_status refuse(const survey *s, const char *fault) {
  return TW_FAIL(s->pool->context, TW_BAD_INPUT, "%s: this waveguide port %s", s->site->request->place, fault);
}

static void list_keys(const tw_mesh *mesh, int64_t side, int64_t key[3]) {
  for (int i = 0; i < mesh->dimension; i++) key[i] = tw_side_key(mesh, side, i);
}

static tw_status gather_sides(survey *s) {
  const tw_binding *binding = s->site->binding;
  const tw_port *port = s->site->port;
  const int per_side = s->site->rule.points.count;
  port_side *sides;
  tw_face_point *points;
  TW_NEW(s->pool, sides, port->count);
  TW_NEW(s->pool, points, port->count * per_side);
  for (int64_t i = 0; i < port->count; i++) {
    const tw_medium *beyond = tw_medium_beyond(binding, port->side[i]);
    sides[i] = (port_side){.rank = tw_rank(s->pool->context),
                           .index = i,
                           .label = binding->mesh->region_label[port->side[i] / 4],
                           .inner = beyond && !beyond->conductor};
    list_keys(binding->mesh, port->side[i], sides[i].key);
    tw_place_face_points(&s->site->rule, port->side[i], points + i * per_side);
  }
  TW_TRY(tw_all_gather(s->pool, sides, port->count, sizeof *sides, &s->sides));
  TW_TRY(tw_all_gather(s->pool, points, port->count * per_side, sizeof *points, &s->points));
  for (int c = 0; c < 3; c++) s->normal[c] = ((const tw_face_point *)s->points.items)->normal[c];
  for (int64_t i = 0; i < s->sides.count * s->corners; i++) {
    const int64_t key = ((const port_side *)s->sides.items)[i / s->corners].key[i % s->corners];
    if (tw_map_get(&s->vertex_of_key, key) < 0) TW_TRY(tw_map_set(&s->vertex_of_key, key, s->vertex_count++));
  }
  return TW_OK;
}

/* A number for a face's edge, or -1 unless its ends are vertices of the port. */
static int64_t name_edge(const survey *s, const int64_t key[3], int edge) {
  const int64_t from = tw_map_get(&s->vertex_of_key, key[tw_face_corner(edge, 0)]);
  const int64_t to = tw_map_get(&s->vertex_of_key, key[tw_face_corner(edge, s->corners - 2)]);
  return from < 0 || to < 0 ? -1 : from * s->vertex_count + to;
}

static tw_rim rim_of_side(const survey *s, int64_t side) {
  const tw_binding *binding = s->site->binding;
  const tw_wall *wall = tw_wall_at(binding, side);
  if (tw_lies_on_port(s->site, side) || binding->physics->media[binding->mesh->region_label[side / 4]].conductor)
    return TW_NO_RIM;
  if (!wall) return tw_medium_beyond(binding, side)->conductor ? TW_ELECTRIC_RIM : TW_NO_RIM;
  return wall->kind == TW_PMC ? TW_MAGNETIC_RIM : wall->kind == TW_ABSORBING ? TW_NO_RIM : TW_ELECTRIC_RIM;
}

static tw_status gather_walls(survey *s) {
  const tw_mesh *mesh = s->site->binding->mesh;
  wall_edge *walls = NULL;
  int64_t count = 0, capacity = 0;
  for (int64_t side = 0; side < 4 * mesh->element_count; side++) {
    const tw_rim rim = side % 4 > mesh->dimension ? TW_NO_RIM : rim_of_side(s, side);
    if (rim == TW_NO_RIM) continue;
    int64_t key[3] = {0};
    double corners[3][3], away[3];
    list_keys(mesh, side, key);
    tw_side_frame(mesh, side, corners, (double[3]){0}, (double[3]){0});
    for (int edge = 0; edge < mesh->dimension; edge++) {
      if (name_edge(s, key, edge) < 0) continue;
      for (int c = 0; c < 3; c++) away[c] = corners[edge][c] - corners[tw_face_corner(edge, 0)][c];
      TW_RESERVE(s->pool, walls, capacity, count + 1);
      walls[count++] = (wall_edge){name_edge(s, key, edge), rim, -tw_dot(away, s->normal) / sqrt(tw_dot(away, away))};
    }
  }
  return tw_all_gather(s->pool, walls, count, sizeof *walls, &s->walls);
}

/* Turns the normal, if need be, to point out of the guide. That is the side on which walls leave every edge of the rim:
 * a plane of symmetry runs on behind the port, but only from some edges. */
static tw_status face_the_guide(survey *s) {
  tw_map walled[2] = {{.pool = s->pool}, {.pool = s->pool}};
  const wall_edge *walls = s->walls.items, *end = walls + s->walls.count;
  for (const wall_edge *wall = walls; wall < end; wall++)
    if (fabs(wall->rise) > flatness) TW_TRY(tw_map_set(&walled[wall->rise < 0], wall->edge, 1));
  bool runs[2] = {true, true};
  for (const wall_edge *wall = walls; wall < end; wall++)
    if (fabs(wall->rise) > flatness) runs[wall->rise > 0] &= tw_map_get(&walled[wall->rise > 0], wall->edge) > 0;
  if (runs[0] == runs[1])
    return refuse(s, "lies inside the mesh, and must have the guide's walls on just one side; end the guide at it");
  for (int c = 0; c < 3 && runs[1]; c++) s->normal[c] = -s->normal[c];
  return TW_OK;
}

static bool is_same_filling(const tw_medium *a, const tw_medium *b, double frequency) {
  return a->isotropic && a->least_mu == b->least_mu && tw_permittivity(a, frequency) == tw_permittivity(b, frequency);
}

static tw_status add_face(const survey *s, const port_side *side, const tw_face_point *points, tw_section *section) {
  const tw_binding *binding = s->site->binding;
  const tw_medium *medium = &binding->physics->media[side->label];
  if (!section->medium) section->medium = medium;
  if (!is_same_filling(medium, section->medium, binding->most))
    return refuse(s, "is not filled with one isotropic medium; add a length of uniform guide, or use a lumped port");
  for (int q = 0; q < s->site->rule.points.count; q++) {
    if (tw_dot(points[q].normal, s->normal) < 1 - flatness * flatness / 2)
      return refuse(s, "is not flat; give it only the faces of one plane cut across the guide");
    section->area += points[q].area;
  }
  section->face[section->count++] = (tw_section_face){
      .own = side->rank == tw_rank(s->pool->context) ? side->index : -1, .neighbour = {-1, -1, -1}, .points = points};
  return TW_OK;
}

static tw_status join_faces(const survey *s, tw_section *section) {
  tw_map rim_of_edge = {.pool = s->pool}, seen = {.pool = s->pool};
  for (const wall_edge *wall = s->walls.items; wall < (const wall_edge *)s->walls.items + s->walls.count; wall++)
    if (tw_map_get(&rim_of_edge, wall->edge) < wall->rim) TW_TRY(tw_map_set(&rim_of_edge, wall->edge, wall->rim));
  TW_NEW(s->pool, section->face, s->sides.count);
  for (int64_t i = 0; i < s->sides.count; i++) {
    const port_side *side = (const port_side *)s->sides.items + i;
    const tw_face_point *points = (const tw_face_point *)s->points.items + i * s->site->rule.points.count;
    if (side->inner && tw_dot(points->normal, s->normal) < 0) continue;
    tw_section_face *face = &section->face[section->count];
    TW_TRY(add_face(s, side, points, section));
    for (int edge = 0; edge < s->corners; edge++) {
      const int64_t name = name_edge(s, side->key, edge), rim = tw_map_get(&rim_of_edge, name);
      const int64_t here = 3 * (section->count - 1) + edge, other = tw_map_get(&seen, name);
      if (rim >= 0) {
        face->rim[edge] = (tw_rim)rim;
      } else if (other >= 0) {
        face->neighbour[edge] = other;
        section->face[other / 3].neighbour[other % 3] = here;
      }
      TW_TRY(tw_map_set(&seen, name, here));
    }
  }
  return TW_OK;
}

/* Breadth first. The second pass starts where the first has ended, at a far end. */
static tw_status order_faces(const survey *s, tw_section *section) {
  int *visits;
  TW_NEW(s->pool, visits, section->count);
  TW_NEW(s->pool, section->order, section->count);
  for (int pass = 1; pass <= 2; pass++) {
    int64_t count = 1;
    section->order[0] = section->order[section->count - 1];
    visits[section->order[0]] = pass;
    for (int64_t i = 0; i < count * s->corners; i++) {
      const tw_section_face *face = &section->face[section->order[i / s->corners]];
      const int64_t next = face->neighbour[i % s->corners];
      if (next < 0 && face->rim[i % s->corners] == TW_NO_RIM)
        return refuse(s, "is not closed by walls of metal or pmc; let it cover the guide's whole cross-section");
      if (next < 0 || visits[next / 3] == pass) continue;
      visits[next / 3] = pass;
      section->order[count++] = next / 3;
    }
    if (count < section->count) return refuse(s, "has several separate parts; give each its own face group and port");
  }
  return TW_OK;
}

tw_status tw_find_section(const tw_port_site *site, tw_section *section) {
  tw_pool *pool = site->binding->scratch;
  survey s = {.site = site, .pool = pool, .corners = site->binding->mesh->dimension, .vertex_of_key = {.pool = pool}};
  *section = (tw_section){0};
  TW_TRY(gather_sides(&s));
  TW_TRY(gather_walls(&s));
  for (int64_t i = 0; i < s.sides.count; i++) section->inner |= ((const port_side *)s.sides.items)[i].inner;
  if (section->inner) TW_TRY(face_the_guide(&s));
  TW_TRY(join_faces(&s, section));
  return order_faces(&s, section);
}
