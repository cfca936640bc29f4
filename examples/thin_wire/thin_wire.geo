// A square wire, 1 mm thick, from the floor to the lid of a metal box. Millimetres.
SetFactory("OpenCASCADE");
Box(1) = {-100, -100, 0, 200, 200, 20};
Box(2) = {-0.5, -0.5, 0, 1, 1, 20};
BooleanDifference{ Volume{1}; Delete; }{ Volume{2}; Delete; }
MeshSize{:} = 25;
MeshSize{ Point In BoundingBox{-1, -1, -1, 1, 1, 21} } = 1.5;
