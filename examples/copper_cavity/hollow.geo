// 25 mm of WR-90 waveguide, closed at both ends.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 22.86, 10.16, 25};
MeshSize{ PointsOf{ Volume{1}; } } = 8;

Physical Volume("air") = {1};
Physical Surface("walls") = Boundary{ Volume{1}; };
