// WR-90 along z, in millimetres, with a slab across it from z = 0 to 12.
SetFactory("OpenCASCADE");
a = 22.86;
b = 10.16;
Box(1) = {0, 0, -20, a, b, 20};
Box(2) = {0, 0, 0, a, b, 12};
Box(3) = {0, 0, 12, a, b, 30};
BooleanFragments{ Volume{1:3}; Delete; }{}
Mesh.MeshSizeMax = 8;
MeshSize{ PointsOf{ Volume{2}; } } = 6;

e = 1e-3;
Physical Volume("air") = {1, 3};
Physical Volume("slab") = {2};
Physical Surface("in") = Surface In BoundingBox{-e, -e, -20-e, a+e, b+e, -20+e};
Physical Surface("out") = Surface In BoundingBox{-e, -e, 42-e, a+e, b+e, 42+e};
