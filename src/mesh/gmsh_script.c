/* The scripts that Gmsh reads around a user's geometry. They hold nothing that the user wrote. */
#include "mesh/gmsh_program.h"

/* Gmsh's own threshold of 0.3 leaves slivers, whose steps are 1.3 to 1.9 times shorter. */
void tw_write_gmsh_defaults(tw_file *file) {
  tw_file_printf(file, "Mesh.ElementOrder = 4;\n"
                       "Mesh.OptimizeThreshold = 0.6;\n");
}

/* A part is a surface, or in 2D a curve. Two are alike if a move takes the box and points of one to the other's. */
static const char macros[] =
    "Macro tw_find_points\n"
    "  If (#tw_volumes())\n"
    "    tw_points() = PointsOf{Surface{tw_part};}; tw_box() = BoundingBox Surface{tw_part};\n"
    "  Else\n"
    "    tw_points() = PointsOf{Curve{tw_part};}; tw_box() = BoundingBox Curve{tw_part};\n"
    "  EndIf\n"
    "  tw_at() = {};\n"
    "  For tw_k In {0 : #tw_points() - 1}\n"
    "    tw_point() = Point{tw_points(tw_k)}; tw_at() += tw_point();\n"
    "  EndFor\n"
    "Return\n"
    "Macro tw_compare\n"
    "  tw_alike = #tw_at() == #tw_image();\n"
    "  For tw_k In {0 : 5}\n"
    "    tw_alike = tw_alike && Abs(tw_box(tw_k) + tw_move(tw_k % 3) - tw_image_box(tw_k)) < 1000 * tw_slack;\n"
    "  EndFor\n"
    "  For tw_k In {0 : tw_alike * #tw_at() - 1 : 3}\n"
    "    tw_found = 0;\n"
    "    For tw_m In {0 : #tw_image() - 1 : 3}\n"
    "      tw_gap = 0;\n"
    "      For tw_c In {0 : 2}\n"
    "        tw_gap += Abs(tw_at(tw_k + tw_c) + tw_move(tw_c) - tw_image(tw_m + tw_c));\n"
    "      EndFor\n"
    "      tw_found = tw_found || tw_gap < tw_slack;\n"
    "    EndFor\n"
    "    tw_alike = tw_alike && tw_found;\n"
    "  EndFor\n"
    "Return\n";

/* Ties each part on the high side of tw_axis to its like on the low side. Gmsh makes a call only at its line's end. */
static const char match_sides[] =
    "tw_volumes() = Volume{:};\n"
    "If (#tw_volumes()) tw_parts() = Surface{:}; Else tw_parts() = Curve{:}; EndIf\n"
    "tw_low = 1e300; tw_high = -1e300;\n"
    "For tw_i In {0 : #tw_parts() - 1}\n"
    "  tw_part = tw_parts(tw_i); Call tw_find_points;\n"
    "  For tw_k In {tw_axis : #tw_at() - 1 : 3}\n"
    "    If (tw_at(tw_k) < tw_low) tw_low = tw_at(tw_k); EndIf\n"
    "    If (tw_at(tw_k) > tw_high) tw_high = tw_at(tw_k); EndIf\n"
    "  EndFor\n"
    "EndFor\n"
    "tw_move() = {0, 0, 0}; tw_move(tw_axis) = tw_high - tw_low; tw_slack = 1e-6 * (tw_high - tw_low);\n"
    "tw_lows() = {}; tw_highs() = {};\n"
    "For tw_i In {0 : #tw_parts() - 1}\n"
    "  tw_part = tw_parts(tw_i); Call tw_find_points;\n"
    "  tw_level = (tw_box(tw_axis) + tw_box(tw_axis + 3)) / 2;\n"
    "  If (Abs(tw_level - tw_low) < tw_slack) tw_lows() += tw_part; EndIf\n"
    "  If (Abs(tw_level - tw_high) < tw_slack) tw_highs() += tw_part; EndIf\n"
    "EndFor\n"
    "For tw_i In {0 : #tw_highs() - 1}\n"
    "  tw_part = tw_highs(tw_i); Call tw_find_points;\n"
    "  tw_image() = tw_at(); tw_image_box() = tw_box();\n"
    "  For tw_j In {0 : #tw_lows() - 1}\n"
    "    tw_part = tw_lows(tw_j); Call tw_find_points;\n"
    "    Call tw_compare;\n"
    "    If (tw_alike && #tw_volumes())\n"
    "      Periodic Surface{tw_highs(tw_i)} = {tw_part} Translate{tw_move(0), tw_move(1), tw_move(2)};\n"
    "    ElseIf (tw_alike)\n"
    "      Periodic Curve{tw_highs(tw_i)} = {tw_part} Translate{tw_move(0), tw_move(1), tw_move(2)};\n"
    "    EndIf\n"
    "  EndFor\n"
    "EndFor\n";

/* A mesh of order 4 has 64 times the vertices' number of nodes, so flat shapes keep order 1. They are told by the
 * Jacobians of their surfaces at order 2. */
static const char probe_curvature[] = "If (Mesh.ElementOrder == 4 && !Mesh.NbTriangles)\n"
                                      "  Mesh.ElementOrder = 2;\n"
                                      "  Mesh 2;\n"
                                      "  Mesh.ElementOrder = 1;\n"
                                      "  tw_view = PostProcessing.NbViews;\n"
                                      "  If (Mesh.NbTriangles)\n"
                                      "    Plugin(AnalyseMeshQuality).JacobianDeterminant = 1;\n"
                                      "    Plugin(AnalyseMeshQuality).DimensionOfElements = 2;\n"
                                      "    Plugin(AnalyseMeshQuality).CreateView = 1;\n"
                                      "    Plugin(AnalyseMeshQuality).Run;\n"
                                      "  EndIf\n"
                                      "  If (PostProcessing.NbViews > tw_view)\n"
                                      "    If (View[tw_view].Min < 1 - 1e-8) Mesh.ElementOrder = 4; EndIf\n"
                                      "    Delete View[tw_view];\n"
                                      "  EndIf\n"
                                      "EndIf\n"
                                      "If (Mesh.ElementOrder > 1) Printf(\"\") > \"" TW_GMSH_CURVED_FILE "\"; EndIf\n";

void tw_write_gmsh_closing(tw_file *file, const tw_gmsh_recipe *recipe) {
  tw_file_printf(file, "If (Mesh.MeshSizeFromCurvature < %d) Mesh.MeshSizeFromCurvature = %d; EndIf\n",
                 recipe->per_turn, recipe->per_turn);
  if (recipe->per_turn) tw_file_printf(file, "Mesh.MeshSizeMin = 0;\n");
  tw_file_printf(file, "%s", macros);
  for (int axis = 0; axis < 3; axis++)
    if (recipe->matched[axis]) tw_file_printf(file, "tw_axis = %d;\n%s", axis, match_sides);
  tw_file_printf(file, "%s", probe_curvature);
}
