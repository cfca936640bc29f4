/* The arrays follow the XML as raw blocks, each after its length. Their sizes are known beforehand, so one sweep writes
 * each batch's share of every array in its place. Rank 0 writes for all, so there is one file whatever the ranks. */
#include "output/vtu.h"

#include "base/file.h"
#include "basis/bernstein.h"
#include "basis/points.h"
#include "mesh/curved.h"
#include "mesh/geometry.h"
#include "output/gather.h"
#include "output/lagrange_cell.h"
#include "output/sweep.h"

#include <string.h>

enum { E, H, E_IMAGINARY, H_IMAGINARY, REGION, POINTS, CONNECTIVITY, OFFSETS, TYPES, ARRAY_COUNT };

typedef struct {
  const char *section, *name, *type;
  int components;
  int64_t cell_bytes; /* 0: the file lacks it */
  int64_t offset;     /* of its block, from the first one */
  char *batch;
} data_array;

typedef struct {
  tw_pool pool;
  const tw_scene *scene;
  const tw_field_source *phasors;
  tw_file file;
  tw_points lattice;
  tw_node_shapes *shapes;
  int lattice_point[2][TW_MAX_COEFFICIENTS]; /* of each node, in a right-handed and a left-handed element */
  data_array array[ARRAY_COUNT];
  int64_t blocks_start, blocks_bytes;
  const data_array *arriving; /* with the position of its batch in each rank's sweep */
  int64_t arriving_position;
} vtu_writer;

static tw_status order_nodes(vtu_writer *writer) {
  const int dimension = writer->scene->mesh->dimension, order = writer->scene->problem->order;
  tw_lagrange_cell_nodes(dimension, order, (const int[]){0, 1, 2, 3}, writer->lattice_point[0]);
  tw_lagrange_cell_nodes(dimension, order, (const int[]){0, 2, 1, 3}, writer->lattice_point[1]);
  TW_TRY(tw_lattice_points(&writer->pool, dimension, order, &writer->lattice));
  return tw_list_node_shapes(&writer->pool, writer->scene->mesh, &writer->lattice, &writer->shapes);
}

static tw_status lay_out_arrays(vtu_writer *writer) {
  const bool single = writer->scene->problem->precision == TW_SINGLE;
  const char *real = single ? "Float32" : "Float64";
  const int64_t nodes = writer->lattice.count, vector_bytes = nodes * 3 * (single ? 4 : 8);
  const data_array arrays[ARRAY_COUNT] = {
      [E] = {"PointData", writer->phasors ? "E_re" : "E", real, 3, .cell_bytes = vector_bytes},
      [H] = {"PointData", writer->phasors ? "H_re" : "H", real, 3, .cell_bytes = vector_bytes},
      [E_IMAGINARY] = {"PointData", "E_im", real, 3, .cell_bytes = writer->phasors ? vector_bytes : 0},
      [H_IMAGINARY] = {"PointData", "H_im", real, 3, .cell_bytes = writer->phasors ? vector_bytes : 0},
      [REGION] = {"CellData", "region", "Int64", 1, .cell_bytes = 8},
      [POINTS] = {"Points", "Points", "Float64", 3, .cell_bytes = nodes * 3 * 8},
      [CONNECTIVITY] = {"Cells", "connectivity", "Int64", 1, .cell_bytes = nodes * 8},
      [OFFSETS] = {"Cells", "offsets", "Int64", 1, .cell_bytes = 8},
      [TYPES] = {"Cells", "types", "UInt8", 1, .cell_bytes = 1},
  };
  for (int i = 0; i < ARRAY_COUNT; i++) {
    data_array *array = &writer->array[i];
    *array = arrays[i];
    if (!array->cell_bytes) continue;
    array->offset = writer->blocks_bytes;
    writer->blocks_bytes += (int64_t)sizeof(int64_t) + array->cell_bytes * writer->scene->mesh->total.elements;
    TW_NEW(&writer->pool, array->batch, array->cell_bytes * tw_batch_capacity(writer->scene));
  }
  return TW_OK;
}

static void write_array_tags(vtu_writer *writer) {
  for (int i = 0; i < ARRAY_COUNT;) {
    const char *section = writer->array[i].section;
    tw_file_printf(&writer->file, "      <%s>\n", section);
    for (; i < ARRAY_COUNT && strcmp(writer->array[i].section, section) == 0; i++) {
      const data_array *array = &writer->array[i];
      if (!array->cell_bytes) continue;
      tw_file_printf(&writer->file,
                     "        <DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"appended\" "
                     "offset=\"%lld\"/>\n",
                     array->type, array->name, array->components, (long long)array->offset);
    }
    tw_file_printf(&writer->file, "      </%s>\n", section);
  }
}

static void write_header(vtu_writer *writer, const tw_instant *instant) {
  const long long cells = writer->scene->mesh->total.elements;
  tw_file_printf(&writer->file,
                 "<?xml version=\"1.0\"?>\n"
                 "<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
                 "  <UnstructuredGrid>\n"
                 "    <FieldData>\n"
                 "      <DataArray type=\"Float64\" Name=\"TimeValue\" NumberOfTuples=\"1\" format=\"ascii\">%.*g"
                 "</DataArray>\n"
                 "    </FieldData>\n"
                 "    <Piece NumberOfPoints=\"%lld\" NumberOfCells=\"%lld\">\n",
                 __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian", instant->time_digits,
                 instant->time, cells * writer->lattice.count, cells);
  write_array_tags(writer);
  tw_file_printf(&writer->file, "    </Piece>\n  </UnstructuredGrid>\n  <AppendedData encoding=\"raw\">\n_");
  writer->blocks_start = tw_file_position(&writer->file);
  for (const data_array *array = writer->array; array < writer->array + ARRAY_COUNT; array++) {
    if (!array->cell_bytes) continue;
    tw_file_seek(&writer->file, writer->blocks_start + array->offset);
    tw_file_write(&writer->file, &(int64_t){array->cell_bytes * cells}, sizeof(int64_t));
  }
}

static bool is_left_handed(const tw_mesh *mesh, int64_t element) {
  double edges[3][3];
  tw_element_edges(mesh, element, edges);
  return tw_determinant(edges) < 0;
}

/* Of the first region that holds the element, or 0. */
static int64_t region_number(const tw_mesh *mesh, int64_t element) {
  const tw_groups *regions = &mesh->regions;
  const int label = mesh->region_label[element];
  return label ? regions->group[regions->member[regions->label_start[label]]].number : 0;
}

static void *cell_data(const vtu_writer *writer, int array, const tw_visit *visit) {
  return writer->array[array].batch + visit->slot * writer->array[array].cell_bytes;
}

static void fill_vectors(const vtu_writer *writer, const double *coefficients, const int *lattice_point, void *data) {
  const int nodes = writer->lattice.count;
  const bool single = writer->scene->problem->precision == TW_SINGLE;
  double values[3 * TW_MAX_COEFFICIENTS];
  tw_apply_table(writer->lattice.values, nodes, nodes, 3, coefficients, values);
  for (int node = 0; node < nodes; node++)
    for (int c = 0; c < 3; c++) {
      const double value = values[c * nodes + lattice_point[node]];
      if (single)
        ((float *)data)[3 * node + c] = (float)value;
      else
        ((double *)data)[3 * node + c] = value;
    }
}

static void fill_cell(void *user, const tw_visit *visit) {
  const vtu_writer *writer = user;
  const tw_mesh *mesh = writer->scene->mesh;
  const int64_t nodes = writer->lattice.count, cell = mesh->first_element + visit->position;
  const int *lattice_point = writer->lattice_point[is_left_handed(mesh, visit->element)];
  double(*points)[3] = cell_data(writer, POINTS, visit), positions[TW_MAX_COEFFICIENTS][3];
  tw_map_points(mesh, visit->element, &writer->lattice, writer->shapes, positions, NULL);
  for (int array = E; array <= (writer->phasors ? H_IMAGINARY : H); array++)
    fill_vectors(writer, visit->coefficients + 3 * nodes * array, lattice_point, cell_data(writer, array, visit));
  int64_t *connectivity = cell_data(writer, CONNECTIVITY, visit);
  for (int node = 0; node < nodes; node++) {
    memcpy(points[node], positions[lattice_point[node]], sizeof *points);
    connectivity[node] = cell * nodes + node;
  }
  *(int64_t *)cell_data(writer, REGION, visit) = region_number(mesh, visit->element);
  *(int64_t *)cell_data(writer, OFFSETS, visit) = (cell + 1) * nodes;
  *(uint8_t *)cell_data(writer, TYPES, visit) =
      mesh->dimension == 2 ? TW_VTK_LAGRANGE_TRIANGLE : TW_VTK_LAGRANGE_TETRAHEDRON;
}

static tw_status write_cells(void *user, int rank, const void *cells, int64_t count) {
  vtu_writer *writer = user;
  const data_array *array = writer->arriving;
  const int64_t data = writer->blocks_start + array->offset + (int64_t)sizeof(int64_t);
  const int64_t first = writer->scene->mesh->first_of_rank[rank] + writer->arriving_position;
  tw_file_seek(&writer->file, data + first * array->cell_bytes);
  tw_file_write(&writer->file, cells, (size_t)(count * array->cell_bytes));
  return tw_file_status(&writer->file);
}

static tw_status write_batch(void *user, int64_t first, int count) {
  vtu_writer *writer = user;
  writer->arriving_position = first;
  for (const data_array *array = writer->array; array < writer->array + ARRAY_COUNT; array++) {
    if (!array->cell_bytes) continue;
    writer->arriving = array;
    TW_TRY(tw_gather(writer->scene->context, array->batch, count, (size_t)array->cell_bytes, write_cells, writer));
  }
  return TW_OK;
}

static tw_status write_grid(vtu_writer *writer, const tw_instant *instant) {
  TW_TRY(order_nodes(writer));
  TW_TRY(lay_out_arrays(writer));
  write_header(writer, instant);
  TW_TRY(tw_sweep_from(writer->scene, instant->delay, writer->phasors, fill_cell, write_batch, writer));
  tw_file_seek(&writer->file, writer->blocks_start + writer->blocks_bytes);
  tw_file_printf(&writer->file, "\n  </AppendedData>\n</VTKFile>\n");
  return tw_file_commit(&writer->file);
}

tw_status tw_vtu_write(const tw_scene *scene, const tw_instant *instant, const tw_field_source *phasors,
                       const char *folder, const char *name) {
  vtu_writer writer = {.pool = {.context = scene->context}, .scene = scene, .phasors = phasors};
  if (tw_rank(scene->context) == 0) TW_TRY(tw_file_open(scene->context, folder, name, &writer.file));
  const tw_status status = write_grid(&writer, instant);
  tw_file_discard(&writer.file);
  tw_pool_free(&writer.pool);
  return status;
}
