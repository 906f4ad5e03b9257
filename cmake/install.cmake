# Installs the binary, so that the tree works wherever it is put.

# Unlike a RUNPATH, an RPATH also holds for what the libraries need in turn, and it comes before an LD_LIBRARY_PATH that
# was meant for the program under test.
set(search_path "$ORIGIN/../${HEAPLIGHT_AGENT_DIR}")
set_property(TARGET heaplight PROPERTY BUILD_RPATH "${search_path}")
target_link_options(heaplight PRIVATE LINKER:--disable-new-dtags)
# Each library that it names is copied, and Boost would bring 40 MB of ICU.
target_link_options(heaplight PRIVATE LINKER:--as-needed)

# As a file. CMake pads an installed target's search path with empty entries, which stand for the current folder.
install(PROGRAMS $<TARGET_FILE:heaplight> DESTINATION bin)
install(FILES LICENSE DESTINATION share/doc/heaplight)
install(CODE "set(binary [[$<TARGET_FILE:heaplight>]])
              set(agents [[$<TARGET_FILE_NAME:heaplight_agent>;$<TARGET_FILE_NAME:heaplight_dotnet_agent>]])
              set(search_path [[${search_path}]])
              set(build_folder [[${PROJECT_BINARY_DIR}]])
              set(library_folder [[${HEAPLIGHT_AGENT_DIR}]])")
install(SCRIPT cmake/install_from_binary.cmake)
