/* Running the gmsh program on a .geo file. */
#ifndef TW_MESH_GMSH_PROGRAM_H
#define TW_MESH_GMSH_PROGRAM_H

#include "base/file.h"
#include "base/pool.h"

#define TW_GMSH_MESH_FILE "mesh.msh"
/* The closing script leaves this file once it has found a curved surface. */
#define TW_GMSH_CURVED_FILE "curved"

/* What tetwave adds to the user's file. */
typedef struct {
  int per_turn;    /* the least number of elements along a full turn of any curve or surface; 0 leaves it to the file */
  bool matched[3]; /* along which axes opposite sides are meshed alike */
} tw_gmsh_recipe;

/* Gmsh reads the defaults before the user's file, and the closing script after it. */
void tw_write_gmsh_defaults(tw_file *file);
void tw_write_gmsh_closing(tw_file *file, const tw_gmsh_recipe *recipe);

/* *geometry is the absolute path of the file. If Gmsh would misread that, it becomes the path of a copy, from the
 * scratch folder. */
tw_status tw_tidy_geometry(tw_pool *pool, const char *path, const char *scratch_folder, const char **geometry);

/* Plain data, so that ranks can share it. */
typedef struct {
  char folder[PATH_MAX]; /* empty until it is made */
  bool curved;
  char warnings[TW_MESSAGE_BYTES];
} tw_gmsh_run;

/* Meshes into a new folder under $TMPDIR. `run` starts as zeros. Remove its folder even after a failure. */
tw_status tw_run_gmsh(tw_pool *pool, const char *path, const tw_gmsh_recipe *recipe, tw_gmsh_run *run);
void tw_remove_gmsh_folder(const tw_gmsh_run *run);

#endif
