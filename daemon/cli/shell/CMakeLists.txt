# The scripts go into the binary, as a list of {shell, text}.
set(scripts "")
foreach(shell bash zsh fish)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS heaplight.${shell})
  file(READ heaplight.${shell} text)
  string(APPEND scripts "ShellScript{\"${shell}\", R\"script(${text})script\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/daemon/cli/shell/scripts.inc CONTENT "@scripts@" @ONLY)

heaplight_library(shell SOURCES completion.cpp manual.cpp)
target_link_libraries(heaplight PRIVATE heaplight_shell)

install(FILES heaplight.bash DESTINATION share/bash-completion/completions RENAME heaplight)
install(FILES heaplight.zsh DESTINATION share/zsh/site-functions RENAME _heaplight)
install(FILES heaplight.fish DESTINATION share/fish/vendor_completions.d)
