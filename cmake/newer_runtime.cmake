# Sets `newer_runtime` to the libstdc++ of CMAKE_PREFIX_PATH, if it is newer than the compiler's. conda-forge's libraries
# come with one, and do not link without it.

set(newer_runtime "")
find_library(HEAPLIGHT_PREFIX_RUNTIME stdc++ NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
if(HEAPLIGHT_PREFIX_RUNTIME)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so OUTPUT_VARIABLE compiler_runtime
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH "${compiler_runtime}" compiler_runtime)
  file(REAL_PATH "${HEAPLIGHT_PREFIX_RUNTIME}" prefix_runtime)
  string(REGEX MATCH "[0-9][0-9.]*$" compiler_runtime_version "${compiler_runtime}")
  string(REGEX MATCH "[0-9][0-9.]*$" prefix_runtime_version "${prefix_runtime}")
  if(prefix_runtime_version VERSION_GREATER compiler_runtime_version)
    set(newer_runtime ${HEAPLIGHT_PREFIX_RUNTIME})
  endif()
endif()
