/* A case file, validated as far as that is possible without its mesh. The case's pool owns everything.
 *
 * Values are in the case's own units: lengths in the mesh's unit, and all else in SI where the case has a `unit`, or in
 * natural units where it has none. */
#ifndef TW_CASE_CASE_H
#define TW_CASE_CASE_H

#include "base/pool.h"

/* Where a value came from, to start a message with: "horn.yaml:12:3", or "--set time.end=2". */
typedef const char *tw_place;

typedef struct {
  bool si;
  const char *length_name; /* "nm"; "" in natural units */
  double length;           /* the mesh's unit in metres */
  double light_speed;      /* in metres per second */
  double impedance;        /* of vacuum, in ohms; these three are 1 in natural units */
} tw_units;

typedef enum { TW_SINGLE, TW_DOUBLE } tw_precision;
typedef enum { TW_INTEGRATOR_AUTO, TW_ADER, TW_LSERK } tw_integrator;

enum { TW_FIELD_COUNT = 6, TW_MAX_ORDER = 8 };
extern const char *const tw_field_names[TW_FIELD_COUNT]; /* ex ey ez hx hy hz */

/* An expression for each field component; NULL stands for zero. */
typedef struct {
  const char *text[TW_FIELD_COUNT];
  tw_place place[TW_FIELD_COUNT];
  const tw_units *units; /* of the constants c0, z0, eps0 and mu0; NULL stands for natural units */
} tw_field_formulas;

typedef struct {
  tw_place place;
  const char *path; /* as seen from the working directory; NULL for the box */
  double min[3], max[3];
  int64_t cells[3];
} tw_case_mesh;

typedef struct {
  tw_place place;
  const char *group; /* a region's name or number */
  double epsilon, mu;
} tw_case_material;

typedef enum { TW_PEC, TW_PMC, TW_ABSORBING, TW_RESISTIVE } tw_wall_kind;

typedef struct {
  tw_place place;
  const char *group; /* a face group's name or number */
  tw_wall_kind kind;
  double resistance; /* per square, of TW_RESISTIVE */
} tw_case_boundary;

typedef struct {
  tw_place place, step_place; /* of `end`, and of `step` where it is given */
  double end;
  double step; /* 0: the stable step */
  bool local;  /* elements may take steps of their own */
} tw_case_time;

typedef enum { TW_PROBE, TW_ENERGY, TW_ERROR, TW_FIELDS } tw_output_type;

typedef struct {
  tw_place place;
  tw_output_type type;
  const char *name; /* unique, and safe as a file name */
  double every;     /* 0: not given */
  int64_t point_count;
  double (*at)[3];
  tw_place *point_place;
  tw_field_formulas exact;
} tw_case_output;

struct tw_case {
  tw_pool pool;
  const char *path;
  tw_case_mesh mesh;
  tw_units units;
  int order;
  tw_precision precision;
  tw_integrator integrator;
  int material_count, boundary_count, output_count;
  tw_case_material *materials;
  tw_case_boundary *boundaries;
  tw_field_formulas initial;
  tw_case_time time;
  tw_case_output *outputs;
};

/* The words of the case file, indexed by tw_precision, tw_integrator and tw_output_type. NULL ends each list. */
extern const char *const tw_precision_names[];
extern const char *const tw_integrator_names[];
extern const char *const tw_output_type_names[];

#endif
