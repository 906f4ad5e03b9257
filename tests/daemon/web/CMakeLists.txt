# The server and the export are tested as a whole, with their page, in tests/editors/browser.
heaplight_test(web SOURCES loopback_test.cpp LINKS heaplight_web)
