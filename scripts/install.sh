# shellcheck shell=bash
# What ./dev needs, and how to get it: from PATH, else from apt, else from conda-forge into .tools/.

llvm_version=22
# Heaplight works with older ones, but its tests use what this Go has.
go_minor_version=24
# Likewise for .NET: the projects of the tests are for this version.
dotnet_version=10

# Programs and libraries are kept apart, so that a program's dependencies never end up in the build.
conda_programs=$PWD/.tools/programs
conda_libraries=$PWD/.tools/libraries
# The tests use two versions of Catch2, which cannot share a prefix.
conda_catch2_3=$PWD/.tools/catch2_3
# Installed only if the Go on PATH is too old, so it must come before that one.
conda_go=$PWD/.tools/go
# Likewise. Its `dotnet` is not in bin/.
conda_dotnet=$PWD/.tools/dotnet
# Java's formatter and linter bring a Java and a Python of their own, which stay off PATH.
conda_java=$PWD/.tools/java
debian_jars=/usr/share/java
export PATH=$conda_go/bin:$conda_dotnet/lib/dotnet:$PATH:$conda_programs/bin:$conda_libraries/bin
if [[ -d $conda_dotnet ]]; then export DOTNET_ROOT=$conda_dotnet/lib/dotnet; fi
export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$conda_libraries

# group | how to tell that it is there | apt packages, of which the first that exists | conda-forge packages
needs() {
  cat <<END
build | have c++                             | g++                                       | cxx-compiler c-compiler
build | have cmake                           | cmake                                     | cmake
build | have ninja                           | ninja-build                               | ninja
build | have ccache                          | ccache                                    | ccache
build | have pkg-config                      | pkgconf pkg-config                        | pkg-config
build | have_header boost/process/v2/pid.hpp | libboost-process-dev libboost1.83-dev libboost1.81-dev | libboost-devel
build | have_header capstone/capstone.h      | libcapstone-dev                           | libcapstone
build | have_header curl/curl.h              | libcurl4-openssl-dev                      | libcurl
build | have_header toml++/toml.h            | libtomlplusplus-dev                       | tomlplusplus
build | have_header zlib.h                   | zlib1g-dev                                | zlib
build | have_header CLI/CLI.hpp              | libcli11-dev                              | cli11
build | have_header elfutils/libdw.h         | libdw-dev                                 | elfutils zlib zstd xz bzip2
build | have_header fmt/format.h             | libfmt-dev                                | fmt
build | have_header gmock/gmock.h            | libgmock-dev                              | gtest gmock
build | have_header google/protobuf/arena.h  | libprotobuf-dev                           | libprotobuf
build | have protoc                          | protobuf-compiler                         |
build | have_header libunwind.h              | libunwind-dev                             | libunwind
build | have_header nlohmann/json.hpp        | nlohmann-json3-dev                        | nlohmann_json
node  | have npm                             | npm                                       | nodejs
lint  | have_llvm_tool clang-format          | clang-format-$llvm_version                | clang-format=$llvm_version
lint  | have_llvm_tool clang-tidy            | clang-tidy-$llvm_version                  | clang-tools=$llvm_version
lint  | have shellcheck                      | shellcheck                                | shellcheck
lint  | have_java_tool checkstyle            |                                           | checkstyle=13.3
lint  | have_java_tool google-java-format    |                                           | google-java-format=1.35
test  | have javac                           | default-jdk-headless                      |
test  | have_jar gson                        | libgoogle-gson-java                       |
test  | have_jar junit-platform-console      | junit5                                    |
test  | have_jar intellij-core               | libintellij-core-java                     |
test  | have_jar intellij-extensions         | libintellij-extensions-java               |
test  | have_jar intellij-platform-api       | libintellij-platform-api-java             |
test  | have_jar intellij-platform-impl      | libintellij-platform-impl-java            |
test  | have_jar intellij-util               | libintellij-utils-java                    |
test  | have make                            | make                                      | make
test  | have dot                             | graphviz                                  | graphviz
test  | have meson                           | meson                                     | meson
test  | have nvim                            | neovim                                    | nvim
test  | have clang++                         | clang                                     | clangxx
test  | have_library libjemalloc.so.2        | libjemalloc2                              |
test  | have_library libtcmalloc_minimal.so.4 | libtcmalloc-minimal4 libtcmalloc-minimal4t64 |
test  | have_header doctest/doctest.h        | doctest-dev                               | doctest
test  | have_header catch2/catch.hpp         | catch2                                    | catch2=2
test  | have_catch2_3                        |                                           | catch2=3
test  | have zsh                             | zsh                                       | zsh
test  | have fish                            | fish                                      | fish
test  | have chromium                        | chromium                                  |
test  | have_font                            | fonts-dejavu-core                         |
go    | have_go                              |                                           | go-nocgo>=1.$go_minor_version
dart  | have dart                            |                                           | dart-sdk
dotnet | have_dotnet                         |                                           | dotnet-sdk>=$dotnet_version
test  | have code-server                     |                                           | code-server
package | have objdump                       | binutils                                  | binutils
fuzz  | have_llvm_tool clang++               | clang-$llvm_version                       | clangxx=$llvm_version
fuzz  | have_llvm_tool llvm-symbolizer       | llvm-$llvm_version                        | llvm-tools=$llvm_version
fuzz  | have_libfuzzer                       | libclang-rt-$llvm_version-dev             | clangxx=$llvm_version compiler-rt=$llvm_version
bench | have heaptrack                       | heaptrack                                 |
END
}

have() { command -v "$1" >/dev/null; }
have_library() { [[ $(c++ -print-file-name="$1" 2>/dev/null) == /* ]]; }
have_jar() { [[ -f $debian_jars/$1.jar ]]; }
have_java_tool() { [[ -x $conda_java/bin/$1 ]]; }
have_font() { [[ -n $(find /usr/share/fonts -type f -print -quit 2>/dev/null) ]]; }

have_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    c++ -x c++ -idirafter "$conda_libraries/include" -E - >/dev/null 2>&1
}

have_catch2_3() { [[ -d $conda_catch2_3/include/catch2 ]] || have_header catch2/catch_test_macros.hpp; }

have_libfuzzer() {
  compgen -G "$("$(llvm_tool clang++)" -print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer*" >/dev/null
}

have_go() {
  [[ $(GOTOOLCHAIN=local go version 2>/dev/null) =~ go1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= go_minor_version))
}

have_dotnet() { [[ $(dotnet --version 2>/dev/null) =~ ^([0-9]+)\. ]] && ((BASH_REMATCH[1] >= dotnet_version)); }

# Versions format differently, so only one will do.
llvm_tool() { command -v "$1-$llvm_version" "$conda_programs/bin/$1" "$1" | head -n 1; }
have_llvm_tool() { [[ $("$(llvm_tool "$1")" --version 2>/dev/null) == *"version $llvm_version."* ]]; }

# Says loudly what was left out. CI leaves out nothing.
skipped() {
  printf 'SKIPPED %s.\n' "$1" >&2
  [[ ${CI:-} != true ]]
}

# Prints the rows of the given groups whose check fails.
missing() {
  local group check rest
  while IFS='|' read -r group check rest; do
    # shellcheck disable=SC2086 # The check is a command with its arguments.
    if [[ " $* " == *" ${group// /} "* ]] && ! $check; then printf '%s|%s|%s\n' "${group// /}" "$check" "$rest"; fi
  done < <(needs)
}

install_from_apt() {
  local as_root=() packages=() choices package
  have apt-get && cut -d'|' -f3 <<<"$1" | grep -q '[^ ]' || return 0
  if ((EUID != 0)); then
    have sudo || return 0
    as_root=(sudo)
  fi
  # One broken source must not stop the others from serving.
  "${as_root[@]}" apt-get update -qq || true
  while IFS='|' read -r _ _ choices _; do
    for package in $choices; do
      if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
        packages+=("$package")
        break
      fi
    done
  done <<<"$1"
  ((${#packages[@]} > 0)) || return 0
  printf 'Installing from apt: %s\n' "${packages[*]}" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" \
    >/dev/null || true
}

# install_from_conda PREFIX ROWS
install_from_conda() {
  local conda packages action=create
  conda=$(command -v micromamba mamba conda | head -n 1) || true
  read -ra packages <<<"$(cut -d'|' -f4 <<<"$2" | tr '\n' ' ')"
  [[ -n $conda ]] && ((${#packages[@]} > 0)) || return 0
  [[ -d $1/conda-meta ]] && action=install
  printf 'Installing from conda-forge: %s\n' "${packages[*]}" >&2
  "$conda" "$action" --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${packages[@]}" >/dev/null
}

# provide GROUP... installs what the groups need. A missing test tool is left for the tests to report.
provide() {
  local rows
  install_from_apt "$(missing "$@")"
  install_from_conda "$conda_java" "$(missing "$@" | grep have_java_tool || true)"
  install_from_conda "$conda_programs" \
    "$(missing "$@" | grep -v -e have_header -e have_catch2_3 -e have_go -e have_dotnet || true)"
  install_from_conda "$conda_dotnet" "$(missing "$@" | grep have_dotnet || true)"
  install_from_conda "$conda_go" "$(missing "$@" | grep have_go || true)"
  install_from_conda "$conda_catch2_3" "$(missing "$@" | grep have_catch2_3 || true)"
  install_from_conda "$conda_libraries" "$(missing "$@" | grep have_header || true)"

  rows=$(missing "$@" | grep -v -e '^test' -e have_llvm_tool -e have_java_tool || true)
  if [[ -n $rows ]]; then
    echo "dev: neither apt (as root or with sudo) nor micromamba or conda could install these:" >&2
    awk -F'|' '{ split($2, check, " "); split($4, conda, " ")
      print "  " (split($3, apt, " ") ? check[2] " (apt: " apt[1] ")" : conda[1] " (conda-forge)") }' <<<"$rows" >&2
    echo "Install them, or micromamba, and run again." >&2
    exit 1
  fi
  if [[ " $* " == *" node "* && ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    npm ci --ignore-scripts --no-audit --no-fund
  fi
}
