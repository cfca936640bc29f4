// A cube of air inside a shell of PML, in millimetres.
SetFactory("OpenCASCADE");
a = 150; // half the cube's side: a quarter of the longest wavelength
b = 300; // half the shell's
Box(1) = {-a, -a, -a, 2*a, 2*a, 2*a};
Box(2) = {-b, -b, -b, 2*b, 2*b, 2*b};
BooleanFragments{ Volume{1, 2}; Delete; }{}
Mesh.MeshSizeMin = 80;
Mesh.MeshSizeMax = 80;

Physical Volume("air") = {1};
Physical Volume("pml") = {2};
Physical Surface("cube") = Abs(Boundary{ Volume{1}; });
