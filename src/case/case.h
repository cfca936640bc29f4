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
typedef enum { TW_EZ, TW_HZ } tw_polarization; /* the field that points out of the plane, in 2D */

/* The first value in the case that is only for 2D or only for 3D. All later ones agree with it. */
typedef struct {
  tw_place place;
  const char *what;
  int value; /* 2 or 3; 0 if the case suits both */
} tw_case_dimension;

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
} tw_case_time;

typedef enum { TW_PROBE, TW_ENERGY, TW_ERROR, TW_FIELDS } tw_output_type;

typedef struct {
  tw_place place;
  tw_output_type type;
  const char *name; /* unique, and safe as a file name */
  double every;     /* 0: not given */
  int64_t point_count;
  double (*at)[3]; /* z is 0 in 2D */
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
  tw_polarization polarization;
  tw_case_dimension dimension;
  int material_count, boundary_count, output_count;
  tw_case_material *materials;
  tw_case_boundary *boundaries;
  tw_field_formulas initial;
  tw_case_time time;
  double checkpoint_seconds; /* of wall time; 0: none is asked for */
  tw_case_output *outputs;
  const char *identity; /* a line "key = value" for each value that a resumed run must keep */
};

/* Fails unless the case's points and polarization suit a mesh of this dimension. */
tw_status tw_case_check_dimension(tw_context *context, const tw_case *problem, int mesh_dimension);

/* The words of the case file, indexed by their enums. NULL ends each list. */
extern const char *const tw_precision_names[];
extern const char *const tw_integrator_names[];
extern const char *const tw_polarization_names[];
extern const char *const tw_output_type_names[];

#endif
