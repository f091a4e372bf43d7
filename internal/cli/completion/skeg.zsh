_skeg_complete() {
  local -a candidates
  candidates=(${(f)"$(PROGRAM __complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a candidates || _files
}
compdef _skeg_complete PROGRAM
