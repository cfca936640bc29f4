// A sphere of radius 40 nm in a box of air, inside a shell for the PML.
SetFactory("OpenCASCADE");
DefineConstant[ box = 120, shell = 120, fine = 28, coarse = 130 ]; // half the box, the shell's thickness, mesh sizes
Sphere(1) = {0, 0, 0, 40};
Box(2) = {-box, -box, -box, 2*box, 2*box, 2*box};
out = box + shell;
Box(3) = {-out, -out, -out, 2*out, 2*out, 2*out};
BooleanFragments{ Volume{1:3}; Delete; }{}
Physical Volume("gold") = {1};
Physical Volume("air") = {2};
Physical Volume("pml") = {3};
MeshSize{ PointsOf{ Volume{:}; } } = coarse;
MeshSize{ PointsOf{ Volume{1}; } } = fine;
