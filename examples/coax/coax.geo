// A 7 mm air line along z, in millimetres, with a bead from z = 6 to 11. The metal is left out of the mesh.
SetFactory("OpenCASCADE");
inner = 1.52;
outer = 3.5;
Cylinder(1) = {0, 0, 0, 0, 0, 6, outer};
Cylinder(2) = {0, 0, 6, 0, 0, 5, outer};
Cylinder(3) = {0, 0, 11, 0, 0, 9, outer};
Cylinder(4) = {0, 0, 0, 0, 0, 20, inner};
BooleanDifference{ Volume{1:3}; Delete; }{ Volume{4}; Delete; }
BooleanFragments{ Volume{1:3}; Delete; }{}
Mesh.MeshSizeMax = 2.5;
Mesh.MeshSizeFromCurvature = 7;

e = 1e-3;
Physical Volume("air") = {1, 3};
Physical Volume("bead") = {2};
Physical Surface("in") = Surface In BoundingBox{-9, -9, -e, 9, 9, e};
Physical Surface("out") = Surface In BoundingBox{-9, -9, 20-e, 9, 9, 20+e};
