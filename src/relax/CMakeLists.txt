tw_add_part(relax
  SOURCES limit.c multigrid.c npy.c operator.c relax.c slab.c sweeps.c view.c ${CMAKE_CURRENT_BINARY_DIR}/kernel_list.c
  USES backend base)

# Results are the same bit for bit on every target, so nothing is contracted or flushed to zero.
set(cpu_options -O3 -ffp-contract=off -fopenmp)
set(cuda_options --fmad=false -ftz=false -Xfatbin=-compress-all)
set_source_files_properties(operator.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# Compiles cpu_KIND.c or cuda_KIND.cu, and appends its table's name to the list KIND.
function(tw_add_relax_kernel kind target real_bytes)
  set(name tw_relax_${kind}_${target}_${real_bytes})
  if(target STREQUAL cuda)
    set(particular SOURCES cuda_${kind}.cu OPTIONS ${cuda_options})
  else()
    set(particular SOURCES cpu_${kind}.c OPTIONS ${cpu_options})
  endif()
  tw_add_kernels(relax ${name} ${target} ${particular}
                 DEFINITIONS TW_KERNEL=${name} TW_TARGET_NAME="${target}" TW_REAL_BYTES=${real_bytes})
  set(${kind} ${${kind}} ${name} PARENT_SCOPE)
endfunction()

set(targets ${TETWAVE_ISAS})
if(TETWAVE_CUDA)
  list(APPEND targets cuda)
endif()
foreach(target ${targets})
  tw_add_relax_kernel(sweeps ${target} 4)
  tw_add_relax_kernel(sweeps ${target} 8)
  tw_add_relax_kernel(steps ${target} 8)
endforeach()
foreach(kind sweeps steps)
  list(JOIN ${kind} ", " declared_${kind})
  list(JOIN ${kind} ", &" listed_${kind})
endforeach()
configure_file(kernel_list.c.in kernel_list.c @ONLY)
