# CPack's settings for the .deb. scripts/package.sh lays the files out, and sets the environment.

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALLED_DIRECTORIES "$ENV{ROOT};/")
set(CPACK_PACKAGING_INSTALL_PREFIX /)
set(CPACK_PACKAGE_NAME heaplight)
set(CPACK_PACKAGE_VERSION "$ENV{VERSION}")
set(CPACK_PACKAGE_FILE_NAME heaplight)
set(CPACK_PACKAGE_CONTACT "$ENV{MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "memory profiler for C, C++, Go, .NET and Dart tests")
set(CPACK_PACKAGE_DESCRIPTION
    "Heaplight builds one test, records what it allocates, and shows on which
lines: in a terminal, in a browser, or as the language server of an editor.")

string(REPLACE x64 amd64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE "$ENV{PROCESSOR}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "$ENV{DEPENDS}")
# It is loaded only to fetch a URL.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4 | libcurl4t64 | libcurl3-gnutls")
