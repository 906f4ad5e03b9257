# shellcheck shell=bash
# Completes heaplight's command line, by asking the program.

_heaplight() {
  local line=${COMP_LINE:0:COMP_POINT} words=() lines=() word before kind names
  # Bash splits words at = and : too, so those that no space parts are joined again.
  for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    before=${line%%[![:space:]]*}
    line=${line#"$before"}
    word=${line:0:${#word}}
    line=${line#"$word"}
    if [[ -n $before || ${#words[@]} == 0 ]]; then words+=("$word"); else words[-1]+=$word; fi
  done
  mapfile -t lines < <("${words[0]/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
  kind=${lines[0]-}
  lines=("${lines[@]:1}")
  COMPREPLY=("${lines[@]%%$'\t'*}")
  case $kind in
    files) names=$(compgen -f -- "$2") ;;
    folders) names=$(compgen -d -- "$2") ;;
    programs) names=$(compgen -c -- "$2") ;;
  esac
  if [[ -n ${names-} ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY <<<"$names"
  fi
}

complete -F _heaplight heaplight
