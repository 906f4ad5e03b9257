# Runs at install time, and installs what follows from the finished `binary`: the libraries that it loads, and its
# manual page. It lists the libraries' origins in `build_folder`, for the notices of the packages.

# The search paths name the folders of conda-forge's libraries and compiler. On another machine, anyone might own those.
set(tree "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
file(RPATH_SET FILE "${tree}/bin/heaplight" NEW_RPATH "${search_path}")
foreach(agent IN LISTS agents)
  file(RPATH_REMOVE FILE "${tree}/${library_folder}/${agent}")
endforeach()

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()
set(glibc "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so")
# An older copy of these would shadow the system's, and break the libraries that libcurl loads.
set(system_runtime "^/(usr/)?lib(64)?/([^/]*-linux-gnu/)?lib(stdc\\+\\+|gcc_s)\\.so")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${binary}" RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "${glibc}" POST_EXCLUDE_REGEXES "${system_runtime}" CONFLICTING_DEPENDENCIES_PREFIX twice)
# One that needs a library finds it in the system's folder, and another beside itself. The loader takes the first.
foreach(name IN LISTS twice_FILENAMES)
  list(GET twice_${name} 0 library)
  list(APPEND libraries "${library}")
endforeach()

file(WRITE "${build_folder}/installed_libraries.txt" "")
foreach(library IN LISTS libraries)
  # A .vsix holds no symbolic links.
  get_filename_component(name "${library}" NAME)
  file(REAL_PATH "${library}" origin)
  file(INSTALL "${origin}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${library_folder}" RENAME "${name}")
  file(APPEND "${build_folder}/installed_libraries.txt" "${origin}\n")
endforeach()

execute_process(COMMAND "${binary}" manual OUTPUT_FILE "${build_folder}/heaplight.1" COMMAND_ERROR_IS_FATAL ANY)
file(INSTALL "${build_folder}/heaplight.1" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/man/man1")
