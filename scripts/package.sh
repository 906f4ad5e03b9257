#!/usr/bin/env bash
# Packs what is built into dist/. The .tar.gz, the .deb and the .vsix all hold the same installed tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
umask 022

version=$(build/bin/heaplight --version | cut -d ' ' -f 2)
processor=$(node --print process.arch)
name=heaplight-$version-linux-$processor
work=$PWD/build/package
tree=$work/$name
notices=share/doc/heaplight/ThirdPartyNotices.txt

install_tree() {
  npm run --silent build
  cmake --install build --prefix "$tree" >/dev/null
  strip --strip-unneeded "$tree/bin/heaplight" "$tree"/lib/heaplight/libheaplight_*
  {
    scripts/notices.sh
    printf '\n%080d\n\n' 0 | tr 0 -
    cat "$tree/share/heaplight/panel/ThirdPartyNotices.txt"
  } >"$tree/$notices"
  chmod -R u=rwX,go=rX "$tree"
}

elf_headers() { objdump --private-headers "$tree"/bin/* "$tree"/lib/heaplight/*; }

# The newest version of glibc that anything in the tree refers to.
oldest_glibc() { elf_headers | grep -oP ' GLIBC_\K[0-9.]+' | sort -V | tail -n 1; }

# Those that the tree needs and does not hold.
system_libraries() { elf_headers | grep -oP 'NEEDED +\K.*' | grep -vxFf <(ls "$tree/lib/heaplight"); }

pack_tar() {
  tar --create --gzip --file "dist/$name.tar.gz" --directory "$work" --sort=name --owner=0 --group=0 --numeric-owner \
    "$name"
}

pack_deb() {
  local root=$work/deb doc=$work/deb/usr/share/doc/heaplight depends="libc6 (>= $glibc), libgcc-s1"
  mkdir -p "$root/usr/share/lintian/overrides"
  cp -a "$tree/." "$root/usr"
  cp cmake/debian/lintian-overrides "$root/usr/share/lintian/overrides/heaplight"
  mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
  mv "$doc/LICENSE" "$doc/copyright"
  printf '\nThe licences of the libraries that it holds are in /usr/%s.gz.\n' "$notices" >>"$doc/copyright"
  printf 'heaplight (%s) unstable; urgency=medium\n\n  * Version %s.\n\n -- %s  %s\n' \
    "$version" "$version" "$maintainer" "$(date --rfc-email)" >"$doc/changelog"
  gzip -9n "$doc/changelog" "$root/usr/$notices" "$root/usr/share/man/man1/heaplight.1"
  if system_libraries | grep -F libstdc++ >/dev/null; then depends+=", libstdc++6"; fi
  VERSION=$version PROCESSOR=$processor DEPENDS=$depends MAINTAINER=$maintainer ROOT=$root \
    cpack --config cmake/debian/cpack.cmake -B "$work" >/dev/null
  mv "$work"/*.deb dist
}

pack_vsix() {
  cp -a build/vscode "$work/vscode"
  cp -a "$tree" "$work/vscode/daemon"
  npx tsx editors/vscode/package.ts "$work/vscode" "dist/$name.vsix" "linux-$processor" >/dev/null
}

rm -rf "$work" dist/heaplight[-_]*
mkdir -p "$work" dist
install_tree
glibc=$(oldest_glibc)
# Debian wants an address here. Set DEBFULLNAME and DEBEMAIL for a package that is to be published.
maintainer="${DEBFULLNAME:-The Heaplight authors} <${DEBEMAIL:-maintainers@heaplight.invalid}>"
pack_tar
pack_deb
pack_vsix
printf '%s\n' dist/heaplight[-_]* "They need glibc $glibc or later."
