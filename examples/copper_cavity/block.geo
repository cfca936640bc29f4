// The same cavity, inside a block with walls 3 mm thick.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 22.86, 10.16, 25};
Box(2) = {-3, -3, -3, 28.86, 16.16, 31};
BooleanDifference(3) = { Volume{2}; Delete; }{ Volume{1}; };
BooleanFragments{ Volume{1, 3}; Delete; }{}
MeshSize{ PointsOf{ Volume{1, 3}; } } = 8;

Physical Volume("air") = {1};
Physical Volume("copper") = {3};
