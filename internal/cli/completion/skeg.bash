_skeg_complete() {
  local IFS=$'\n'
  COMPREPLY=($(PROGRAM __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _skeg_complete PROGRAM
