function __skeg_complete
    set -l before (commandline -opc)
    set -e before[1]
    set -l partial (commandline -ct)
    PROGRAM __complete -- $before "$partial" 2>/dev/null
end
complete -c PROGRAM -a '(__skeg_complete)'
