/* Snapshots of the fields, NAME_0000.vtu and so on, and the collection NAME.pvd that gives their times. */
#include "output/fields.h"

#include "output/vtu.h"

const char tw_collection_header[] =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
const char tw_collection_footer[] = "  </Collection>\n</VTKFile>\n";

char *tw_snapshot_name(const tw_output *output, tw_pool *pool, int64_t index) {
  return tw_pool_printf(pool, "%s_%04d.vtu", output->request->name, (int)index);
}

static tw_status approach(tw_output *output, const tw_instant *instant) {
  return tw_solver_expect(output->scene->solver, NULL, 0, instant->delay);
}

tw_status tw_write_snapshot(tw_output *output, const tw_instant *instant, const tw_field_source *phasors) {
  char *name = tw_snapshot_name(output, output->pool, instant->index);
  if (!name) return TW_NO_MEMORY;
  TW_TRY(tw_vtu_write(output->scene, instant, phasors, output->folder, name));
  tw_file_printf(&output->file, "    <DataSet timestep=\"%.*g\" file=\"", instant->time_digits, instant->time);
  tw_file_write_escaped(&output->file, name);
  tw_file_printf(&output->file, "\"/>\n");
  tw_pool_release(output->pool, name);
  return TW_OK;
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  return tw_write_snapshot(output, instant, NULL);
}

const tw_output_kind tw_fields_output = {
    .extension = "pvd",
    .header = tw_collection_header,
    .footer = tw_collection_footer,
    .record_file = tw_snapshot_name,
    .approach = approach,
    .record = record,
    .keep = tw_keep_nothing,
};
