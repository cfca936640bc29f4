// A box of 40 by 30 by 23 mm, turned about z so that its long side runs along (0.8, 0.6, 0).
SetFactory("OpenCASCADE");
Box(1) = {-20, -15, -11.5, 40, 30, 23};
Rotate{{0, 0, 1}, {0, 0, 0}, Atan2(0.6, 0.8)}{ Volume{1}; }
MeshSize{ PointsOf{ Volume{1}; } } = 12;

Physical Volume("filling") = {1};
