target_sources(heaplight PRIVATE batch_terminal.cpp check.cpp junit.cpp rank.cpp results.cpp)
