#!/usr/bin/env bash
# Runs libFuzzer on the targets of tests/fuzz. ./dev installs the tools.
# usage: fuzz.sh [TARGET...] [SECONDS]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/install.sh
source scripts/install.sh

inputs=tests/fuzz/inputs
folder=build/fuzz
seconds=30
targets=()
for argument in "$@"; do
  if [[ $argument =~ ^[1-9][0-9]*$ ]]; then
    seconds=$argument
  elif [[ $argument =~ ^[a-z_]+$ && -d $inputs/$argument ]]; then
    targets+=("$argument")
  else
    printf 'dev: there is no fuzz target "%s". Name any of these, or none for all:\n' "$argument" >&2
    ls "$inputs" >&2
    exit 2
  fi
done
if ((${#targets[@]} == 0)); then mapfile -t targets < <(ls "$inputs"); fi

printf '\n== Building with the preset "fuzz"\n' >&2
[[ -f $folder/build.ninja ]] || CC=$(llvm_tool clang) CXX=$(llvm_tool clang++) cmake --preset fuzz --log-level=WARNING
cmake --build "$folder" --target fuzzer --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

ASAN_SYMBOLIZER_PATH=$(llvm_tool llvm-symbolizer)
export ASAN_SYMBOLIZER_PATH
status=0
for target in "${targets[@]}"; do
  printf '\n== Fuzzing %s for %s s\n' "$target" "$seconds" >&2
  # What it learns stays in the corpus, so a later run goes on from there.
  mkdir -p "$folder/corpus/$target" "$folder/findings/$target"
  log=$folder/findings/$target.log
  if HEAPLIGHT_FUZZ_TARGET=$target UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 \
    "$folder/tests/fuzz/fuzzer" -max_total_time="$seconds" -timeout=10 -rss_limit_mb=2048 \
    -artifact_prefix="$folder/findings/$target/" "$folder/corpus/$target" "$inputs/$target" >"$log" 2>&1; then
    grep -a DONE "$log"
  else
    grep -av -e '^#[0-9]' -e NEW_FUNC "$log" | tail -n 60
    printf '\nThe input is in %s. Once the fault is fixed, move it to %s.\n' \
      "$folder/findings/$target" "$inputs/$target" >&2
    status=1
  fi
done
exit "$status"
