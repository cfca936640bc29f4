// A ball of radius 1. tetwave has Gmsh curve the elements, so a few hundred are enough.
SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 1};
Mesh.MeshSizeMin = 0.5;
Mesh.MeshSizeMax = 0.5;
