foreach(name cases grids meshes process stepping)
  tw_add_command_test(python_${name} ${name} "not slow")
  set_property(TEST python_${name} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endforeach()
