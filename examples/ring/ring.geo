// A ring between the radii 1 and 2, in a square of air with a PML around it.
SetFactory("OpenCASCADE");
half = 4;
layer = 2;
Disk(1) = {0, 0, 0, 1};
Disk(2) = {0, 0, 0, 2};
Rectangle(3) = {-half, -half, 0, 2 * half, 2 * half};
Rectangle(4) = {-half - layer, -half - layer, 0, 2 * (half + layer), 2 * (half + layer)};
BooleanDifference(5) = {Surface{4}; Delete;}{Surface{3};};
BooleanDifference(6) = {Surface{3}; Delete;}{Surface{2};};
BooleanDifference(7) = {Surface{2}; Delete;}{Surface{1};};
Coherence;

Physical Surface("ring") = {7};
Physical Surface("air") = {1, 6};
Physical Surface("pml") = {5};

MeshSize{PointsOf{Surface{:};}} = 1;
MeshSize{PointsOf{Surface{7};}} = 0.4;
