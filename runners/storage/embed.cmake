# Files in other languages, such as an agent's source, travel inside the binary. Each function writes C++ for an
# `#include` of the given path, from the project's root, with `.inc` added.

function(heaplight_string_literal file result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  set(${result} "R\"embedded(${text})embedded\"" PARENT_SCOPE)
endfunction()

function(heaplight_write_inc path code)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "@code@\n" @ONLY)
endfunction()

# A string literal.
function(heaplight_embed_file file)
  get_filename_component(file ${file} ABSOLUTE)
  heaplight_string_literal(${file} literal)
  heaplight_write_inc(${file} "${literal}")
endfunction()

# An EmbeddedFile and a comma for each file that fits `pattern`, at any depth.
function(heaplight_embed_folder folder pattern)
  get_filename_component(folder ${folder} ABSOLUTE)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/${pattern})
  set(code "")
  foreach(name IN LISTS names)
    heaplight_string_literal(${folder}/${name} literal)
    string(APPEND code "EmbeddedFile{\"${name}\", ${literal}},\n")
  endforeach()
  heaplight_write_inc(${folder} "${code}")
endfunction()
