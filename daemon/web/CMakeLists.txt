heaplight_library(
  web
  SOURCES browser.cpp
          embedded_daemon.cpp
          html_export.cpp
          http_server.cpp
          loopback.cpp
          packing.cpp
          panel_files.cpp
          panel_server.cpp
          replies.cpp
          site.cpp
  LINKS heaplight_rpc nlohmann_json::nlohmann_json Boost::headers ZLIB::ZLIB)
target_link_libraries(heaplight PRIVATE heaplight_web)

set(panel_dir share/heaplight/panel)
set_property(SOURCE panel_files.cpp PROPERTY COMPILE_DEFINITIONS HEAPLIGHT_PANEL_DIR="${panel_dir}")
set_property(SOURCE embedded_daemon.cpp PROPERTY COMPILE_DEFINITIONS HEAPLIGHT_VERSION="${PROJECT_VERSION}")
# It moves a few messages a second, and optimizing Beast takes several times as long as compiling it.
set_property(SOURCE http_server.cpp PROPERTY COMPILE_OPTIONS -O0)

# `npm run build` writes it. Without it, all but `view` and the HTML export still works.
install(DIRECTORY ${PROJECT_BINARY_DIR}/${panel_dir}/ DESTINATION ${panel_dir} OPTIONAL)
