tw_add_part(backend SOURCES backend.c cpu.c USES base)
list(JOIN TETWAVE_ISAS ", " built)
set_source_files_properties(cpu.c PROPERTIES COMPILE_DEFINITIONS "TW_BUILT_ISAS=\"${built}\"")
set(targets ${TETWAVE_ISAS})
if(TETWAVE_CUDA)
  list(APPEND targets cuda)
  target_sources(tw_backend PRIVATE gpu.c)
  # The static runtime loads the driver on first use, so the program starts where there is none.
  target_link_libraries(tw_backend PUBLIC CUDA::cudart_static)
else()
  target_sources(tw_backend PRIVATE no_gpu.c)
endif()

# The engine holds the element kernels, compiled for each target, dimension, order, precision and kind of element.
tw_add_part(engine SOURCES engine.c reference.c reference_matter.c team.c
            ${CMAKE_CURRENT_BINARY_DIR}/kernel_list.c USES backend basis)

add_executable(write_tables ../kernel/write_tables.c)
target_link_libraries(write_tables PRIVATE tw_basis)


set(cpu_options -O2 -ffp-contract=fast -fopenmp)
set(cuda_options -ftz=true -Xfatbin=-compress-all)
function(tw_add_element_kernels dimension order real_bytes general target tables)
  set(name tw_kernels_${target}_${dimension}d_${order}_${real_bytes}_${general})
  set(names ${names} ${name} PARENT_SCOPE)
  if(target STREQUAL cuda)
    set(particular SOURCES cuda_kernels.cu ${tables} OPTIONS ${cuda_options})
  else()
    set(particular SOURCES cpu_kernels.c ${tables} OPTIONS ${cpu_options})
  endif()
  tw_add_kernels(engine ${name} ${target} ${particular} DEFINITIONS TW_KERNELS=${name} TW_TABLES="${tables}"
                 TW_DIMENSION=${dimension} TW_ORDER=${order} TW_REAL_BYTES=${real_bytes} TW_GENERAL=${general})
endfunction()

foreach(dimension 3 2)
  foreach(order 4 8 7 6 5 3 2 1)
    set(tables tables_${dimension}d_${order}.h)
    add_custom_command(OUTPUT ${tables} DEPENDS write_tables COMMAND write_tables ${dimension} ${order} ${tables}.new
                       COMMAND ${CMAKE_COMMAND} -E copy_if_different ${tables}.new ${tables})
    foreach(real_bytes 4 8)
      foreach(general 0 1)
        foreach(target ${targets})
          tw_add_element_kernels(${dimension} ${order} ${real_bytes} ${general} ${target} ${tables})
        endforeach()
      endforeach()
    endforeach()
  endforeach()
endforeach()
list(JOIN names ", " declared)
list(JOIN names ", &" listed)
configure_file(kernel_list.c.in kernel_list.c @ONLY)
