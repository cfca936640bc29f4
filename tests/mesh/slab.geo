// Two unit cubes side by side, with groups that overlap, an unnamed one, and one inside.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Box(2) = {1, 0, 0, 1, 1, 1};
Coherence;
Mesh.CharacteristicLengthMin = 2;
Transfinite Curve{:} = 2;
Physical Volume("left half", 1) = {1};
Physical Volume("all", 2) = {1, 2};
Physical Surface("entrée", 1) = Surface In BoundingBox{-0.1, -1, -1, 0.1, 2, 2};
Physical Surface(7) = Surface In BoundingBox{0.9, -1, -1, 1.1, 2, 2};
