// A disc of radius 1, with short edges along its rim so that they follow the circle.
SetFactory("OpenCASCADE");
Disk(1) = {0, 0, 0, 1};
Mesh.MeshSizeExtendFromBoundary = 0;
Field[1] = MathEval;
Field[1].F = "0.03 + 0.4 * (1 - Sqrt(x*x + y*y))";
Background Field = 1;

Physical Surface("inside") = {1};
Physical Curve("rim") = {1};
