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

/* Ordinary frequencies, whether the case gives them so or as wavelengths. */
typedef struct {
  tw_place place;      /* NULL if the case has no band */
  double least, most;  /* the ends */
  int count;           /* of the spectra's points */
  double *frequency;   /* rising */
  bool in_wavelengths; /* how the case gave it, and so how plots should show it */
} tw_case_band;

/* Each kind has some of the members. Frequency and damping are ordinary frequencies. */
typedef struct {
  tw_place place;
  double strength, frequency, damping, time;
  double skew; /* only a fit gives a Lorentz pole one: its strength at f is then strength - i skew f / frequency */
} tw_case_pole;

/* Such a pole is passive only together with the rest of its material. */
static inline bool tw_is_skewed(const tw_case_pole *pole) { return pole->skew != 0 || pole->strength < 0; }

typedef enum { TW_DRUDE, TW_LORENTZ, TW_DEBYE, TW_POLE_KINDS } tw_pole_kind;

/* The measured data from which a material has its epsilon and poles. */
typedef struct {
  const char *path; /* as seen from the working directory; NULL if there is none */
  const char *unit; /* of its wavelengths; NULL: the file says */
  double tolerance; /* 0: not given */
  uint32_t checksum;
  double error, loss_error; /* the greatest in the band, and relative: of epsilon, and of its imaginary part */
} tw_case_table;

typedef struct {
  tw_place place;
  const char *group;              /* a region's name or number */
  double epsilon[3][3], mu[3][3]; /* symmetric and positive definite */
  double conductivity;
  int pole_count[TW_POLE_KINDS];
  tw_case_pole *poles[TW_POLE_KINDS];
  tw_case_table table;
} tw_case_material;

typedef enum { TW_PEC, TW_PMC, TW_ABSORBING, TW_RESISTIVE, TW_CONDUCTING } tw_wall_kind;

typedef struct {
  tw_place place;
  const char *group; /* a face group's name or number */
  tw_wall_kind kind;
  double resistance;   /* per square, of TW_RESISTIVE */
  double conductivity; /* of TW_CONDUCTING */
} tw_case_boundary;

typedef struct {
  tw_place place;
  const char *region; /* NULL if there is no PML */
} tw_case_pml;

typedef enum { TW_PLANE_WAVE, TW_DIPOLE } tw_source_type;

typedef struct {
  tw_place place;
  tw_source_type type;
  double direction[3], polarization[3]; /* of length 1 */
  double at[3];
  double moment; /* current times length; in 2D, per length along z */
} tw_case_source;

typedef enum { TW_WAVEGUIDE, TW_LUMPED } tw_port_type;

typedef struct {
  tw_place place;
  tw_port_type type;
  const char *boundary; /* a face group's name or number */
  double direction[3];  /* of length 1 */
  double impedance;
} tw_case_port;

typedef struct {
  tw_place place, step_place; /* of `end`, or else of the band; and of `step` where it is given */
  double end;                 /* 0: the run stops by itself */
  double decay;               /* 0: the run goes on to `end` */
  double step;                /* 0: the stable step */
  bool local;                 /* whether elements may take steps of their own */
} tw_case_time;

typedef enum {
  TW_PROBE,
  TW_ENERGY,
  TW_ERROR,
  TW_FIELDS,
  TW_RESONANCES,
  TW_CROSS_SECTIONS,
  TW_FAR_FIELD,
  TW_FLUX,
  TW_TRANSMISSION,
  TW_S_PARAMETERS
} tw_output_type;

typedef struct {
  int count; /* 0: not given */
  double *value;
  double from, to; /* where the case gives a range in place of a list */
} tw_case_numbers;

typedef struct {
  tw_place place;
  tw_output_type type;
  const char *name; /* unique, and safe as a file name */
  double every;     /* 0: not given */
  int64_t point_count;
  double (*at)[3]; /* z is 0 in 2D */
  tw_place *point_place;
  tw_field_formulas exact;
  tw_case_numbers frequencies, theta, phi; /* the angles are in degrees */
  const char *through;                     /* a face group's name or number, or NULL */
  double normal[3];                        /* of length 1, or zero if not given */
  bool symmetry[3];                        /* an electric wall across this axis is no ground plane */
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
  tw_case_band band;
  bool periodic[3];
  tw_place periodic_place;
  tw_case_pml pml;
  int material_count, boundary_count, source_count, port_count, output_count;
  tw_case_material *materials;
  tw_case_boundary *boundaries;
  tw_case_source *sources;
  tw_case_port *ports;
  tw_field_formulas initial;
  bool drives_itself; /* it asks for resonances and has nothing to excite them, so the run places dipoles */
  tw_case_time time;
  double checkpoint_seconds; /* of wall time; 0: none is asked for */
  tw_case_output *outputs;
  const char *identity; /* a line "key = value" for each value that a resumed run must keep */
};

/* Fails unless the case's points and polarization suit a mesh of this dimension. */
tw_status tw_case_check_dimension(tw_context *context, const tw_case *problem, int mesh_dimension);

bool tw_has_initial_fields(const tw_case *problem);

/* The words of the case file, indexed by their enums. NULL ends each list. */
extern const char *const tw_precision_names[];
extern const char *const tw_integrator_names[];
extern const char *const tw_polarization_names[];
extern const char *const tw_output_type_names[];

/* What follows a time in a message. */
static inline const char *tw_time_unit(const tw_case *problem) { return problem->units.si ? " s" : ""; }

#endif
