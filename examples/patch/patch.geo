// A patch on a square board, in millimetres. The metal is sheets, and a strip from the ground feeds the patch.
SetFactory("OpenCASCADE");
h = 1.524;  // of the board
x = 16;     // half the patch's length
y = 20;     // half its width
board = 30; // half the board's side
feed = -6;  // the strip's x; it is 2 wide
air = 50;   // half the side of the air around it
pml = 35;   // thickness

Rectangle(1) = {0, -1, 0, h, 2};
Rotate{{0, 1, 0}, {0, 0, 0}, -Pi/2}{ Surface{1}; }
Translate{feed, 0, 0}{ Surface{1}; }
Rectangle(2) = {-x, -y, h, 2*x, 2*y};
Box(1) = {-board, -board, 0, 2*board, 2*board, h};
Box(2) = {-air, -air, -20, 2*air, 2*air, 45};
Box(3) = {-air-pml, -air-pml, -20-pml, 2*(air+pml), 2*(air+pml), 45+2*pml};
BooleanFragments{ Volume{1:3}; Surface{1, 2}; Delete; }{}

e = 1e-3;
substrate() = Volume In BoundingBox{-board-e, -board-e, -e, board+e, board+e, h+e};
inside() = Volume In BoundingBox{-air-e, -air-e, -20-e, air+e, air+e, 25+e};
patch() = Surface In BoundingBox{-x-e, -y-e, h-e, x+e, y+e, h+e};
Physical Volume("pml") = Volume{:};
Physical Volume("pml") -= {inside()};
Physical Volume("air") = {inside()};
Physical Volume("air") -= {substrate()};
Physical Volume("substrate") = {substrate()};
Physical Surface("patch") = {patch()};
Physical Surface("ground") = Surface In BoundingBox{-board-e, -board-e, -e, board+e, board+e, e};
Physical Surface("feed") = Surface In BoundingBox{feed-e, -1-e, -e, feed+e, 1+e, h+e};

// The field is singular along the patch's rim, so the elements are small there and grow away from it.
Field[1] = MathEval;
Field[1].F = Sprintf("1.5 + 1.2*Sqrt(Max(Abs(x) - %g, Abs(y) - %g)^2 + (z - %g)^2)", x, y, h);
Background Field = 1;
Mesh.MeshSizeMax = 45;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
