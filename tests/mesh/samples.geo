// Saves the slab in each format and order, and then a square.
Include "slab.geo";
Mesh 3;
Mesh.MshFileVersion = 2.2;
Save "slab_22_text.msh";
Mesh.Binary = 1;
Save "slab_22_binary.msh";
Mesh.MshFileVersion = 4.1;
Save "slab_41_binary.msh";
Mesh.Binary = 0;
Save "slab_41_text.msh";
Save "slab.neu";
For order In {2:5}
  SetOrder order;
  Save Sprintf("slab_order_%g.msh", order);
EndFor

NewModel;
SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 3, 2, 1};
Transfinite Curve{:} = 3;
Mesh 2;
For order In {1:4}
  SetOrder order;
  Save Sprintf("square_order_%g.msh", order);
EndFor
