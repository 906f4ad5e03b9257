#!/usr/bin/env bash
# Runs the C++ tests under sanitizers. ./dev installs the tools.
# usage: sanitize.sh [address|thread] [CTEST_OPTION...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# sanitize PRESET [CTEST_OPTION...]
sanitize() {
  local folder=$PWD/build/$1 status=0 reports
  printf '\n== Building with the preset "%s"\n' "$1" >&2
  [[ -f $folder/build.ninja ]] || cmake --preset "$1" --log-level=WARNING
  cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

  # Most tests start a heaplight, and many expect it to fail or kill it, so its status would not tell. Each report goes
  # to a file instead, in a folder that a test without root's rights can write too.
  reports=$folder/reports
  rm -rf "$reports"
  mkdir -m 1777 "$reports"
  ASAN_OPTIONS="log_path='$reports/address':detect_leaks=1:detect_stack_use_after_return=1:handle_abort=1" \
    UBSAN_OPTIONS="log_path='$reports/undefined':print_stacktrace=1" \
    TSAN_OPTIONS="log_path='$reports/thread':second_deadlock_stack=1" \
    ctest --test-dir "$folder" --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" --output-on-failure --no-tests=error \
    "${@:2}" || status=$?

  if [[ -n $(ls -A "$reports") ]]; then
    tail -v -n +1 "$reports"/* >&2
    printf '\nThe sanitizer has found faults. Its reports are in %s.\n' "$reports" >&2
    status=1
  fi
  return "$status"
}

case ${1:-} in
  address | thread) sanitize "$@" ;;
  '' | -*)
    sanitize address "$@"
    sanitize thread "$@"
    ;;
  *)
    printf 'dev: there is no sanitizer "%s". Name address or thread, or none for both.\n' "$1" >&2
    exit 2
    ;;
esac
