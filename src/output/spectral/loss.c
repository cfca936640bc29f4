#include "output/spectral/loss.h"

#include "base/comm.h"
#include "output/spectral/ohmic.h"

static const double most_values = 1 << 27; /* complex, over all ranks and frequencies: a gigabyte in single precision */

static bool absorbs(const tw_side_view *view) {
  if (!view->wall) return view->beyond->conductor;
  return view->wall->kind == TW_ABSORBING ? view->beyond != NULL : tw_passes_power(view);
}

static bool bounds_lossy_region(const tw_side_view *view) {
  if (view->wall) return tw_passes_power(view);
  return view->pml_beyond || view->beyond->conductor || !tw_is_lossy(view->beyond);
}

static tw_status monitor_elements(tw_output *output, tw_loss *loss) {
  const tw_scene *scene = output->scene;
  int64_t *elements = NULL, count = 0, capacity = 0;
  for (int64_t element = 0; element < scene->mesh->element_count; element++) {
    const tw_side_view view = tw_view_side(scene, 4 * element);
    if (view.in_pml || view.medium->conductor || !tw_is_lossy(view.medium)) continue;
    TW_RESERVE(output->pool, elements, capacity, count + 1);
    elements[count++] = element;
  }
  int64_t total = count;
  TW_TRY(tw_sum(scene->context, &total, 1));
  if ((double)total * TW_FIELD_COUNT * scene->plan->coefficients * tw_output_frequencies(output).count <= most_values)
    return tw_monitor_create(output, false, elements, count, &loss->elements);
  tw_note(scene->context,
          "\"%s\" takes the Ohmic loss from the flux into the lossy regions, since the spectra of their %lld elements "
          "would be too large; with fewer band.points it integrates the loss itself",
          output->request->name, (long long)total);
  return TW_OK;
}

tw_status tw_loss_create(tw_output *output, tw_loss *loss) {
  tw_sides walls = {0}, regions = {0};
  TW_TRY(tw_look_beyond(output->pool, output->scene));
  for (int64_t side = 0; side < 4 * output->scene->mesh->element_count;
       side = tw_next_side(output->scene->mesh, side)) {
    const tw_side_view view = tw_view_side(output->scene, side);
    if (view.in_pml || view.medium->conductor) continue;
    if (absorbs(&view)) TW_TRY(tw_sides_add(output->pool, &walls, side, 1));
    if (tw_is_lossy(view.medium) && bounds_lossy_region(&view)) TW_TRY(tw_sides_add(output->pool, &regions, side, -1));
  }
  TW_NEW(output->pool, loss->by_flux, tw_output_frequencies(output).count);
  TW_NEW(output->pool, loss->ohmic, tw_output_frequencies(output).count);
  TW_TRY(tw_surface_create(output, walls, &loss->walls));
  TW_TRY(tw_surface_create(output, regions, &loss->regions));
  return monitor_elements(output, loss);
}

tw_status tw_loss_read(tw_loss *loss) {
  if (loss->elements) TW_TRY(tw_integrate_ohmic_loss(loss->elements, loss->ohmic));
  for (int f = 0; f < loss->walls.monitor->frequencies.count; f++) {
    double in_walls, in_regions;
    TW_TRY(tw_surface_flux(&loss->walls, f, &in_walls));
    TW_TRY(tw_surface_flux(&loss->regions, f, &in_regions));
    loss->by_flux[f] = in_walls + in_regions;
    loss->ohmic[f] = in_walls + (loss->elements ? loss->ohmic[f] : in_regions);
  }
  return TW_OK;
}
