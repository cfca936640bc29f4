// A bar along z, in micrometres: air below z = 0, and glass above.
SetFactory("OpenCASCADE");
w = 0.5; // width
h = 6;   // length of each half
Box(1) = {0, 0, -h, w, w, h};
Box(2) = {0, 0, 0, w, w, h};
BooleanFragments{ Volume{1, 2}; Delete; }{} // the halves must share their nodes where they touch
Mesh.MeshSizeMin = 0.4;
Mesh.MeshSizeMax = 0.4;

e = 1e-3;
Physical Volume("air") = {1};
Physical Volume("glass") = {2};
Physical Surface("plates") = {Surface In BoundingBox{-e, -e, -h-e, e, w+e, h+e},
                              Surface In BoundingBox{w-e, -e, -h-e, w+e, w+e, h+e}};
Physical Surface("sides") = {Surface In BoundingBox{-e, -e, -h-e, w+e, e, h+e},
                             Surface In BoundingBox{-e, w-e, -h-e, w+e, w+e, h+e}};
Physical Surface("ends") = {Surface In BoundingBox{-e, -e, -h-e, w+e, w+e, -h+e},
                            Surface In BoundingBox{-e, -e, h-e, w+e, w+e, h+e}};
