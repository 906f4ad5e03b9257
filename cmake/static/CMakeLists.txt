# Links libstdc++ and the libraries that need it into the binary, which then starts sooner and runs on more systems.
# It is all or nothing, since a process must not hold two C++ runtimes. Without it, installing copies the shared ones.

function(find_archive_beside variable library)
  string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive "${library}")
  if(IS_ABSOLUTE "${archive}" AND EXISTS "${archive}")
    set(${variable} ${archive} PARENT_SCOPE)
  endif()
endfunction()

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a OUTPUT_VARIABLE runtime
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_archive_beside(runtime_archive "${runtime}")
find_archive_beside(capstone_archive "${Capstone_LINK_LIBRARIES}")
# Not set for the versions that need Abseil.
find_archive_beside(protobuf_archive "${Protobuf_LITE_LIBRARY}")

# The .NET agent shares no C++ with the runtime, whose libstdc++ may be older than the compiler's.
set(private_runtime -static-libstdc++ LINKER:--gc-sections,--exclude-libs,ALL)
if(runtime_archive)
  target_link_options(heaplight_dotnet_agent PRIVATE ${private_runtime})
endif()

# A sanitizer brings the shared libstdc++.
if(NOT runtime_archive OR NOT capstone_archive OR NOT protobuf_archive OR NOT fmt_VERSION MATCHES "^9\\."
   OR TARGET Boost::process OR newer_runtime OR HEAPLIGHT_SANITIZE)
  return()
endif()

add_library(heaplight_static OBJECT arc4random.cpp fmt.cpp toml.cpp)
target_link_libraries(heaplight_static PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
set_property(SOURCE toml.cpp PROPERTY COMPILE_OPTIONS -O1)
target_link_libraries(heaplight PRIVATE heaplight_static)

# The shared libraries stay on the command line, for the tests' sake. These come first, so those go unused.
target_link_options(
  heaplight PRIVATE ${private_runtime} LINKER:--wrap=arc4random
  LINKER:--whole-archive,${protobuf_archive},${capstone_archive},--no-whole-archive)
