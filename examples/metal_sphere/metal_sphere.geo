// Air around a spherical hole of radius 0.5 m, inside a shell for the PML.
SetFactory("OpenCASCADE");
DefineConstant[ box = 0.85, shell = 0.85, fine = 0.35, coarse = 0.55 ]; // half the box, the shell's thickness, mesh sizes
Sphere(1) = {0, 0, 0, 0.5};
Box(2) = {-box, -box, -box, 2*box, 2*box, 2*box};
out = box + shell;
Box(3) = {-out, -out, -out, 2*out, 2*out, 2*out};
BooleanFragments{ Volume{1:3}; Delete; }{}
MeshSize{ PointsOf{ Volume{:}; } } = coarse;
MeshSize{ PointsOf{ Volume{1}; } } = fine;
Delete{ Volume{1}; }
Physical Volume("air") = {2};
Physical Volume("pml") = {3};
