/* Making neighbours' levels fit: they differ by one at most, and not at all where the face pass comes between them. */
#include "solver/sides.h"

static bool is_tied(const tw_side *side) { return side->kind == TW_FACE_MIXED || side->drive; }

/* The highest level that a side allows its neighbour. */
static int allowed_beyond(const tw_solver *solver, int64_t element, const tw_side *side) {
  return side->kind == TW_FACE_CLOSED ? TW_MAX_LEVELS : solver->level_of[element] + !is_tied(side);
}

static bool lower(uint8_t *level, int allowed) {
  if (*level <= allowed) return false;
  *level = (uint8_t)allowed;
  return true;
}

/* Both directions of a face, as only one of its sides may be driven. */
static bool sweep(tw_solver *solver) {
  bool changed = false;
  for (int64_t element = 0; element < solver->mesh->element_count; element++)
    for (int face = 0; solver->cohort_of[element] != TW_INERT && face <= solver->mesh->dimension; face++) {
      if (!tw_level_may_differ(solver, 4 * element + face)) continue;
      const tw_side side = tw_meet_side(solver, 4 * element + face);
      if (side.kind == TW_FACE_CLOSED) continue;
      changed |= lower(&solver->level_of[element], tw_level_beyond(solver, &side) + !is_tied(&side));
      if (side.other >= 0) changed |= lower(&solver->level_of[side.other / 4], allowed_beyond(solver, element, &side));
    }
  return changed;
}

static tw_status share_levels(tw_solver *solver, int32_t *own, int32_t *allowed, int64_t *changes) {
  tw_halo *halo = &solver->halo;
  for (int64_t i = 0; i < halo->count; i++) {
    const int64_t element = halo->side[i] / 4;
    own[i] = TW_MAX_LEVELS;
    if (solver->cohort_of[element] == TW_INERT) continue;
    const tw_side side = tw_meet_side(solver, halo->side[i]);
    own[i] = allowed_beyond(solver, element, &side);
  }
  TW_TRY(tw_halo_share(solver->context, halo, own, allowed));
  for (int64_t i = 0; i < halo->count; i++) *changes += lower(&solver->level_of[halo->side[i] / 4], allowed[i]);
  for (int64_t i = 0; i < halo->count; i++) own[i] = solver->level_of[halo->side[i] / 4];
  return tw_halo_share(solver->context, halo, own, halo->level_beyond);
}

static tw_status count_levels(tw_solver *solver) {
  tw_plan *plan = &solver->plan;
  for (int level = 0; level < TW_MAX_LEVELS; level++) plan->level_elements[level] = 0;
  for (int64_t element = 0; element < solver->mesh->element_count; element++)
    plan->level_elements[solver->level_of[element]] += solver->cohort_of[element] != TW_INERT;
  TW_TRY(tw_sum(solver->context, plan->level_elements, TW_MAX_LEVELS));
  for (plan->levels = TW_MAX_LEVELS; !plan->level_elements[plan->levels - 1];) plan->levels--;
  return TW_OK;
}

static tw_status price_updates(tw_solver *solver) {
  tw_plan *plan = &solver->plan;
  double cost = 0;
  for (int64_t element = 0; element < solver->mesh->element_count; element++)
    if (solver->cohort_of[element] != TW_INERT)
      cost += ldexp(tw_pass_cost(tw_traits_of(solver, element), plan->integrator),
                    plan->levels - 1 - solver->level_of[element]);
  TW_TRY(tw_sum_reals(solver->context, &cost, 1));
  plan->update_cost =
      cost * plan->passes_per_step / (double)plan->element_updates / tw_pass_cost((tw_traits){0}, plan->integrator);
  return TW_OK;
}

tw_status tw_settle_levels(tw_solver *solver) {
  tw_plan *plan = &solver->plan;
  int32_t *own, *allowed;
  TW_NEW(&solver->pool, own, solver->halo.count);
  TW_NEW(&solver->pool, allowed, solver->halo.count);
  TW_TRY(count_levels(solver));
  for (int64_t changes = plan->levels > 1; changes;) {
    changes = 0;
    TW_TRY(share_levels(solver, own, allowed, &changes));
    changes += sweep(solver);
    TW_TRY(tw_sum(solver->context, &changes, 1));
  }
  TW_TRY(count_levels(solver));
  plan->element_updates = 0;
  for (int level = 0; level < plan->levels; level++)
    plan->element_updates += plan->passes_per_step * plan->level_elements[level] << (plan->levels - 1 - level);
  plan->stable_dt *= (double)tw_ticks_per_step(solver);
  solver->longest_dt *= (double)tw_ticks_per_step(solver);
  return price_updates(solver);
}
