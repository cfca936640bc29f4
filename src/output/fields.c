/* Snapshots of the fields, NAME_0000.vtu and so on, and the collection NAME.pvd that gives their times. */
#include "output/kind.h"
#include "output/vtu.h"

#include <string.h>

enum { MOST_SNAPSHOTS = 10000 }; /* their numbers have four digits */

static tw_status prepare(tw_output *output) { return tw_output_schedule(output, 0, 1, MOST_SNAPSHOTS, "files"); }

static char *snapshot_name(const tw_output *output, tw_pool *pool, int64_t index) {
  return tw_pool_printf(pool, "%s_%04d.vtu", output->request->name, (int)index);
}

static tw_status name_files(const tw_output *output, tw_pool *pool, tw_file_names *names) {
  for (int64_t index = 0; index < output->moment_count; index++)
    TW_TRY(tw_file_names_add(pool, names, snapshot_name(output, pool, index)));
  return TW_OK;
}

static void write_xml_text(tw_file *file, const char *text) {
  for (; *text; text++) tw_file_printf(file, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

static tw_status record(tw_output *output, const tw_moment *moment) {
  char *name = snapshot_name(output, output->pool, moment->index);
  if (!name) return TW_NO_MEMORY;
  TW_TRY(tw_vtu_write(output->scene, moment, output->folder, name));
  tw_file_printf(&output->file, "    <DataSet timestep=\"%.*g\" file=\"", moment->time_digits, moment->time);
  write_xml_text(&output->file, name);
  tw_file_printf(&output->file, "\"/>\n");
  tw_pool_release(output->pool, name);
  return TW_OK;
}

const tw_output_kind tw_fields_output = {
    .extension = "pvd",
    .header = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n",
    .footer = "  </Collection>\n</VTKFile>\n",
    .prepare = prepare,
    .name_files = name_files,
    .record = record,
};
