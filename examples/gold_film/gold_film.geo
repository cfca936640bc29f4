// One period of an endless film, 30 nm thick, with air and a PML on either side.
SetFactory("OpenCASCADE");
w = 60; // the period
Rectangle(1) = {-400, 0, 0, 300, w};
Rectangle(2) = {-100, 0, 0, 100, w};
Rectangle(3) = {0, 0, 0, 30, w};
Rectangle(4) = {30, 0, 0, 100, w};
Rectangle(5) = {130, 0, 0, 300, w};
BooleanFragments{ Surface{1:5}; Delete; }{}
Physical Surface("pml") = {1, 5};
Physical Surface("air") = {2, 4};
Physical Surface("film") = {3};
MeshSize{ PointsOf{ Surface{:}; } } = 60;
