// One period of a slab, 0.5 thick, with air and a PML below and above it.
SetFactory("OpenCASCADE");
w = 0.2; // the period
Box(1) = {0, 0, -0.8, w, w, 0.6};
Box(2) = {0, 0, -0.2, w, w, 0.2};
Box(3) = {0, 0, 0, w, w, 0.5};
Box(4) = {0, 0, 0.5, w, w, 0.2};
Box(5) = {0, 0, 0.7, w, w, 0.6};
BooleanFragments{ Volume{1:5}; Delete; }{}
Physical Volume("pml") = {1, 5};
Physical Volume("air") = {2, 4};
Physical Volume("slab") = {3};
MeshSize{ PointsOf{ Volume{:}; } } = 0.2;
