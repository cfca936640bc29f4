// A disk of radius 1 in a square of air, inside a frame for the PML.
SetFactory("OpenCASCADE");
DefineConstant[ box = 2.5, shell = 2, fine = 0.25, coarse = 0.5 ]; // half the square, the frame's width, mesh sizes
Disk(1) = {0, 0, 0, 1};
Rectangle(2) = {-box, -box, 0, 2*box, 2*box};
out = box + shell;
Rectangle(3) = {-out, -out, 0, 2*out, 2*out};
BooleanFragments{ Surface{1:3}; Delete; }{}
Physical Surface("rod") = {1};
Physical Surface("air") = {2};
Physical Surface("pml") = {3};
MeshSize{ PointsOf{ Surface{:}; } } = coarse;
MeshSize{ PointsOf{ Surface{1}; } } = fine;
