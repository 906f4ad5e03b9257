#!/usr/bin/env bash
# Prints the licences of the C and C++ libraries in what `cmake --install build` last installed. The libraries are those
# whose headers the compiler read, and those that were copied; the texts come from the packages that installed them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../build"

# Paths outside the project, and inside .tools/.
ingredients() {
  ninja -t deps | awk '/^[^ ]/ { is_shipped = !/^tests\//; next } is_shipped && !seen[$0]++ { print substr($0, 5) }' |
    grep . | cat - installed_libraries.txt | xargs -d '\n' realpath -m -- | sort -u |
    project=$(realpath ..) awk 'index($0, ENVIRON["project"] "/") != 1 || index($0, "/.tools/")' |
    grep -vF "$(realpath .)/"
}

heading() { printf '\n%s\n\n%s\n%s\n\n' "$(printf '%080d' 0 | tr 0 -)" "$1" "$2"; }

debian_notice() {
  local copyright=/usr/share/doc/$3/copyright system
  system=$(grep -oP '^PRETTY_NAME="\K[^"]*' /etc/os-release)
  heading "$1 $2" "Source code: the source package of that name and version in $system"
  [[ -f $copyright ]] || fail "$copyright is missing. Install $3 again, with its documentation."
  # Boost's is 2 MB, nearly all of it lists of files.
  if (($(wc -c <"$copyright") > 500000)); then
    awk -v RS= -v ORS='\n\n' '/^(License:|Files: \*\n)/' "$copyright"
  else
    cat "$copyright"
  fi
}

conda_notice() {
  local folder
  folder=$(node --print 'require(process.argv[1]).extracted_package_dir' "$1")/info/licenses
  heading "$(basename "$1" .json)" "Source code: see that package's recipe in conda-forge"
  if [[ -d $folder ]]; then
    find "$folder" -type f -print0 | sort -z | xargs -0 cat
  elif [[ -d ${folder%/*} ]]; then
    # One of several packages from the same source may leave the text to another.
    node --print '"Licence: " + require(process.argv[1]).license' "$1"
  else
    fail "${folder%/*} is missing. Install that package again, and keep conda's cache."
  fi
}

fail() {
  echo "notices: $1" >&2
  exit 1
}

mapfile -t files < <(ingredients)
((${#files[@]} > 0)) || fail "The build folder has no record of its headers. Build with Ninja, as ./dev does."
declare -A unclaimed
for file in "${files[@]}"; do unclaimed[$file]=1; done

# dpkg knows some files by their paths from before /lib moved into /usr.
packages=()
while IFS= read -r line; do
  packages+=("${line%%[:,]*}")
  file=/${line#*: /}
  unset 'unclaimed[$file]' 'unclaimed[/usr$file]'
done < <(printf '%s\n' "${files[@]}" | sed 'p; s|^/usr/lib/|/lib/|' | uniq |
  xargs -d '\n' dpkg-query --search 2>/dev/null)

records=()
for file in "${!unclaimed[@]}"; do
  prefix=$file
  until [[ -z $prefix || -d $prefix/conda-meta ]]; do prefix=${prefix%/*}; done
  record=$(grep -lF "\"${file#"$prefix"/}\"" "$prefix"/conda-meta/*.json 2>/dev/null | head -n 1) || true
  [[ -n $record ]] || fail "Neither apt nor conda installed $file, so its licence is unknown. Use their libraries."
  records+=("$record")
done

text=$(
  # Nothing of glibc or the kernel is shipped.
  if ((${#packages[@]} > 0)); then
    printf '%s\n' "${packages[@]}" | sort -u |
      xargs dpkg-query --show --showformat "\${source:Package} \${source:Version} \${Package}\n" |
      grep -Ev '^(glibc|linux) ' | sort -u -k 1,1 |
      while read -r source version package; do debian_notice "$source" "$version" "$package"; done || exit
  fi
  printf '%s\n' "${records[@]}" | sort -u | while read -r record; do [[ -z $record ]] || conda_notice "$record"; done
)

cat <<END
Heaplight holds parts of the libraries below. Those in lib/heaplight, elfutils among them, are unchanged copies that you
may replace with your own.
$text
END
# Debian's files only point to the longer licences.
{ grep -oP '/usr/share/common-licenses/[\w.-]*\w' <<<"$text" || true; } | xargs -r realpath -m | sort -u |
  while read -r licence; do
    heading "${licence##*/}" "The text of $licence"
    cat "$licence"
  done
