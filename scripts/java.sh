#!/usr/bin/env bash
# Builds, tests, lints or formats the JetBrains plugin's Java, with no IDE and no Gradle. ./dev installs the tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/install.sh
source scripts/install.sh

main=editors/jetbrains/src/main
tests=tests/editors/jetbrains
classes=$PWD/build/jetbrains/classes
test_classes=$PWD/build/jetbrains/test-classes
gson=$debian_jars/gson.jar
# Each jar's manifest names those that it needs.
junit=$(printf "$debian_jars/%s.jar:" junit-jupiter-{api,engine,params} junit-platform-{console,reporting} opentest4j)

java_files() { find "$@" -name '*.java' | sort; }

# compile FOLDER CLASS_PATH, with the sources on standard input.
compile() {
  rm -rf "$1"
  xargs -d '\n' javac -J-XX:TieredStopAtLevel=1 --release 17 -encoding UTF-8 -Xlint:all,-path -Werror -d "$1" -cp "$2"
}

# heaplight.ide needs the platform's jars, so only Gradle compiles it.
build() {
  java_files "$main" | grep -v /heaplight/ide/ | compile "$classes" "$gson"
  if [[ -d $main/resources ]]; then cp -R "$main/resources/." "$classes"; fi
  java_files "$tests" | compile "$test_classes" "$junit$gson:$classes"
}

# Arguments go to JUnit's launcher, as in `--include-classname '.*FramingTest'`.
run_tests() {
  # Java spells the names of files in the locale's encoding.
  LC_ALL=C.UTF-8 java -XX:TieredStopAtLevel=1 -cp "$junit$gson:$classes:$test_classes" \
    org.junit.platform.console.ConsoleLauncher --disable-banner --disable-ansi-colors --fail-if-no-tests \
    --scan-class-path "$test_classes" "$@"
}

# check_with TOOL ARGUMENT... runs one of conda-forge's tools on every source, with the newer Java that it needs.
check_with() {
  java_files "$main" "$tests" |
    CONDA_PREFIX=$conda_java JAVA_HOME=$conda_java/lib/jvm xargs -d '\n' "$conda_java/bin/$1" "${@:2}"
}

case ${1:-} in
  build | test)
    if ! have javac || ! have_jar gson || ! have_jar junit-platform-console; then
      skipped "the JetBrains plugin: javac, libgoogle-gson-java or junit5 is missing"
      exit
    fi
    build
    if [[ $1 == test ]]; then run_tests "${@:2}"; fi
    ;;
  lint | format)
    if ! have_java_tool google-java-format || ! have_java_tool checkstyle; then
      skipped "Java's format and linter: google-java-format or checkstyle is missing"
    elif [[ $1 == format ]]; then
      check_with google-java-format --replace
    else
      check_with google-java-format --dry-run --set-exit-if-changed
      check_with checkstyle -c editors/jetbrains/checkstyle.xml
    fi
    ;;
  *)
    echo "usage: scripts/java.sh build | test [JUNIT_OPTION...] | lint | format" >&2
    exit 2
    ;;
esac
