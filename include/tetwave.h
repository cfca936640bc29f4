/* tetwave: Maxwell's equations in time, by the discontinuous Galerkin method.
 *
 * The library never prints or exits, and has no global state. A call that can fail returns a tw_status and leaves its
 * message in the context. A context, and all that was made with it, serves one thread at a time. Every *_free function
 * accepts NULL. */
#ifndef TETWAVE_H
#define TETWAVE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
  TW_OK,
  TW_BAD_INPUT, /* a case, a mesh or an argument is wrong */
  TW_NO_MEMORY, /* the job does not fit, on the host or the device */
  TW_IO,        /* a result could not be written, or a program could not be run */
  TW_DEVICE,    /* the GPU is missing or failed */
  TW_DIVERGED,  /* the fields grew without bound */
  TW_STOPPED    /* the progress callback asked to stop */
} tw_status;

const char *tw_version(void);

/* ---- Context ---- */

typedef struct tw_context tw_context;

typedef enum { TW_NOTE, TW_WARNING } tw_severity;
typedef void tw_log_callback(void *user, tw_severity severity, const char *message);

typedef struct {
  int64_t step, steps;          /* of the finest time level, in the turn of the port that is driven */
  double seconds, seconds_left; /* wall time; what is left includes the later turns */
  bool estimated;               /* the run stops by itself, so `steps` and `seconds_left` are guesses */
} tw_progress;
/* Called several times a second during a run. Returning false, on any rank, ends the run with a checkpoint
 * and TW_STOPPED. */
typedef bool tw_progress_callback(void *user, const tw_progress *progress);

/* Returns NULL when memory is exhausted. Free the context after everything that was made with it. */
tw_context *tw_context_create(void);
void tw_context_free(tw_context *context);
void tw_context_on_log(tw_context *context, tw_log_callback *callback, void *user);
void tw_context_on_progress(tw_context *context, tw_progress_callback *callback, void *user);
/* The last failure's place, cause and remedy. The context owns the text, until its next failure. */
const char *tw_context_error(const tw_context *context);

/* A new context is a lone rank. This joins it to the ranks that mpirun or srun started, or to MPI_COMM_WORLD if the
 * program has initialized MPI; otherwise it does nothing. A build without MPI fails under a launcher. From then on all
 * ranks make the collective calls in the same order, and get the same status and error, so one of them should print.
 * tw_context_free becomes collective, and finalizes MPI if this call initialized it. */
tw_status tw_context_join_ranks(tw_context *context);
int tw_rank(const tw_context *context);
int tw_rank_count(const tw_context *context);

/* Finds a word that a user typed among the known ones, or fails with the nearest. `what` is a noun: "back end". */
tw_status tw_choose(tw_context *context, const char *what, const char *word, const char *const *known, int count,
                    int *index);

/* Reports are JSON objects, so that they can grow. The caller owns their text, and frees it with this. */
void tw_report_free(char *report);

/* ---- Meshes ---- */

typedef struct tw_mesh tw_mesh;

/* Reads and checks a .neu or .msh file, or meshes a .geo file. Collective. The caller owns *mesh. */
tw_status tw_mesh_read(tw_context *context, const char *path, tw_mesh **mesh);

/* A region, or a group of faces. Groups may overlap. */
typedef struct {
  const char *name; /* may be NULL */
  int32_t number;   /* above 0, and its own among the regions or the face groups */
  int64_t count;
  const int64_t *members; /* a region's elements; or the corners of each face, as many as the mesh has dimensions */
} tw_group_array;

/* A mesh in the caller's memory. Vertices and elements count from 0, in messages too. Every rank gives all of it. */
typedef struct {
  int dimension;         /* 2 or 3 */
  int nodes_per_element; /* 3 or 4; or those of a curved element of order 2 to 4, which are in Gmsh's order */
  int64_t vertex_count, element_count;
  const double *vertices;  /* [vertex][dimension] */
  const int64_t *elements; /* [element][nodes_per_element] */
  int region_count, face_group_count;
  const tw_group_array *regions, *face_groups;
} tw_mesh_arrays;

/* Copies the arrays, and checks them as a file's. Collective. The caller owns *mesh. */
tw_status tw_mesh_create(tw_context *context, const tw_mesh_arrays *arrays, tw_mesh **mesh);
void tw_mesh_free(tw_mesh *mesh);
/* Reports the mesh's counts, groups and measures. Collective. */
tw_status tw_mesh_describe(tw_context *context, const tw_mesh *mesh, char **report);

/* ---- Cases ---- */

typedef struct tw_case tw_case;

/* Reads a case file, then applies each "KEY=VALUE" of `settings`. Collective. The caller owns *problem. */
tw_status tw_case_read(tw_context *context, const char *path, const char *const *settings, int setting_count,
                       tw_case **problem);
/* The same from text. `path` need not exist: it names the case in messages, and anchors its relative paths. */
tw_status tw_case_parse(tw_context *context, const char *text, const char *path, const char *const *settings,
                        int setting_count, tw_case **problem);
void tw_case_free(tw_case *problem);
/* Reports a JSON Schema of case files. Collective. */
tw_status tw_case_schema(tw_context *context, char **report);

/* ---- Simulations ---- */

typedef enum { TW_BACKEND_AUTO, TW_BACKEND_CPU, TW_BACKEND_CUDA, TW_BACKEND_REFERENCE } tw_backend_kind;

/* How to compute. All zeros gives the defaults. */
typedef struct {
  tw_backend_kind backend;
  int threads; /* 0: as many as pay */
} tw_options;

/* A case with its mesh and its fields. Lengths are in the mesh's unit; all else is SI if the case has a `unit`. */
typedef struct tw_simulation tw_simulation;

/* Reads the mesh, checks the case against it, and picks the back end and the step. The fields are allocated when first
 * needed. `options` may be NULL. The case must outlive *simulation, which the caller owns. Collective. */
tw_status tw_simulation_create(tw_context *context, const tw_case *problem, const tw_options *options,
                               tw_simulation **simulation);
/* The same on a copy of the arrays, in place of the case's `mesh`. With NULL for them, it is tw_simulation_create. */
tw_status tw_simulation_create_on(tw_context *context, const tw_case *problem, const tw_mesh_arrays *arrays,
                                  const tw_options *options, tw_simulation **simulation);
void tw_simulation_free(tw_simulation *simulation);

/* Reports the mesh and what was picked. Collective. */
tw_status tw_simulation_describe(const tw_simulation *simulation, char **report);
/* The same with an estimate of the run time, from a brief benchmark. Also tries the initial fields at a sample of the
 * elements. Collective. */
tw_status tw_simulation_check(const tw_simulation *simulation, char **report);

/* Steps from time 0 until the run ends, and writes the case's outputs and summary.json into `folder`, in place of an
 * earlier run's; if that has a checkpoint, it moves into a folder within. The folder is made if need be. Collective. */
tw_status tw_simulation_run(tw_simulation *simulation, const char *folder);
/* The same from the folder's checkpoint, or from time 0 if no run has got that far. The simulation must not have made
 * its fields yet. A refused checkpoint gives TW_BAD_INPUT, and changes no file. Collective. */
tw_status tw_simulation_resume(tw_simulation *simulation, const char *folder);
/* Reports what summary.json holds, for the steps taken so far. Collective. */
tw_status tw_simulation_summarize(tw_simulation *simulation, char **report);

/* Takes steps, past the end time too, and writes nothing. With several time levels, these are steps of the coarsest,
 * after which all elements are at the same time. Only a run stops by itself: without an end time, the steps left are
 * endless. Collective. */
tw_status tw_simulation_advance(tw_simulation *simulation, int64_t steps);
int64_t tw_simulation_steps_left(const tw_simulation *simulation);
double tw_simulation_time(const tw_simulation *simulation);
/* From x, y, z for each of `count` points, sets ex, ey, ez, hx, hy, hz for each. Collective. */
tw_status tw_simulation_sample(tw_simulation *simulation, const double *points, int64_t count, double *fields);
/* The integral of (eps E^2 + mu H^2) / 2. Collective. */
tw_status tw_simulation_energy(tw_simulation *simulation, double *energy);

/* An element's fields are the polynomials through their values at its nodes, which lie just inside it. These calls
 * cover this rank's elements, in the mesh's order unless some were cut along a PML's planes. */
void tw_simulation_shape(const tw_simulation *simulation, int64_t *elements, int *nodes_per_element);
/* Sets positions[element][node][3]. */
tw_status tw_simulation_nodes(const tw_simulation *simulation, double *positions);
/* Sets fields[element][node][6] to ex, ey, ez, hx, hy, hz. Collective. */
tw_status tw_simulation_get_fields(tw_simulation *simulation, double *fields);
/* Replaces E and H at the current time. What poles, walls and the PML remember stays, and good conductors stay without
 * fields. Refused values give TW_BAD_INPUT, and change nothing. At time 0, a run may follow. Collective. */
tw_status tw_simulation_set_fields(tw_simulation *simulation, const double *fields);

/* ---- Benchmark ---- */

/* What to time. All zeros gives a case file's defaults, on a box far larger than the cache. */
typedef struct {
  int order;
  int64_t elements;                   /* roughly */
  const char *precision, *integrator; /* the words of a case file */
  int dimension;                      /* 2 or 3 */
} tw_workload;

/* Steps a box for about a second, and reports the speed. `options` may be NULL. Collective. */
tw_status tw_benchmark(tw_context *context, const tw_workload *workload, const tw_options *options, char **report);

/* ---- Relaxation ---- */

/* Cells by rows, without gaps. The outermost ones are the border, and stay fixed. */
typedef struct {
  void *cells;
  int64_t rows, columns;
  int real_bytes; /* 4 for float, 8 for double */
} tw_grid;

/* Set one of the two. */
typedef struct {
  int64_t sweeps;   /* each sets every inner cell to 0.2 * (west + centre + east + north + south) */
  double tolerance; /* find the sweeps' limit by multigrid, until the residual is this part of its start */
} tw_relaxation;

/* Relaxes the grid in place. Every rank gives all of it, and gets all of the result. A refusal, as of a tolerance that
 * the precision cannot reach, gives TW_BAD_INPUT and changes no cell. `options` and `report` may be NULL. Collective.
 */
tw_status tw_relax(tw_context *context, const tw_grid *grid, const tw_relaxation *goal, const tw_options *options,
                   char **report);
/* The same from one .npy file to another. Each rank holds only its own rows. Collective. */
tw_status tw_relax_file(tw_context *context, const char *input, const char *output, const tw_relaxation *goal,
                        const tw_options *options, char **report);

/* ---- Transmission lines ---- */

/* A cross-section in atlc's colours: each pixel as 0xrrggbb, by rows from the top. */
typedef struct {
  const uint32_t *pixels;
  int64_t width, height;
} tw_image;

/* Defines a colour, or overrides one of atlc's. */
typedef struct {
  uint32_t colour;
  double epsilon;
} tw_dielectric;

/* Reports the line's impedances and constants. Unless NULL, `potentials` gets the volts at each pixel; for a coupler it
 * takes twice as many, the odd mode's and then the even mode's. `options` may be NULL. Collective. */
tw_status tw_line(tw_context *context, const tw_image *image, const tw_dielectric *dielectrics, int dielectric_count,
                  const tw_options *options, double *potentials, char **report);
/* The same for a BMP or PNG file. Unless `folder` is NULL, draws the potential and the field there. Collective. */
tw_status tw_line_file(tw_context *context, const char *path, const tw_dielectric *dielectrics, int dielectric_count,
                       const tw_options *options, const char *folder, char **report);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
