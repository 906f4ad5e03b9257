heaplight_library(
  storage
  SOURCES folder_lock.cpp memo.cpp old_folders.cpp paths.cpp remembered_builds.cpp text_file.cpp user_folders.cpp
  LINKS heaplight_files heaplight_process)
