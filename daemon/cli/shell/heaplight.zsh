#compdef heaplight
# Completes heaplight's command line, by asking the program.

_heaplight() {
  local -a lines candidates
  local result=1
  lines=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
  candidates=("${(@)${(@)lines[2,-1]}/$'\t'/:}")
  compset -P 1 '--*='
  _describe -t words heaplight candidates && result=0
  case $lines[1] in
    files) _files && result=0 ;;
    folders) _files -/ && result=0 ;;
    programs) _command_names -e && result=0 ;;
  esac
  return result
}

# It is either loaded from fpath for its first use, or sourced.
if [[ $funcstack[1] == _heaplight ]]; then
  _heaplight "$@"
else
  compdef _heaplight heaplight
fi
