// A cube of air inside a shell of PML, in millimetres. The mesh is fine at the middle, where the field is steep.
SetFactory("OpenCASCADE");
a = 220; // half the cube's side
b = 340; // half the shell's
Box(1) = {-a, -a, -a, 2*a, 2*a, 2*a};
Box(2) = {-b, -b, -b, 2*b, 2*b, 2*b};
BooleanFragments{ Volume{1, 2}; Delete; }{}
Physical Volume("air") = {1};
Physical Volume("pml") = {2};

Field[1] = MathEval;
Field[1].F = "Min(100, 6 + 0.28*Sqrt(x^2 + y^2 + z^2))";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
