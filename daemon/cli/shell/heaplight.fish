# Completes heaplight's command line, by asking the program.

function __heaplight_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex -- '^~' $HOME $words[1])
    set -l lines ($program --complete $words[2..] "$typed" 2>/dev/null)
    set -l flag (string match --regex -- '^--[^=]*=' "$typed")
    set -l value (string replace -- "$flag" '' "$typed")
    switch "$lines[1]"
        case files
            # What fish offers for a command that it knows nothing of.
            set -a lines (complete --do-complete "__heaplight_unknown $value")
        case folders
            set -a lines (__fish_complete_directories "$value" '')
        case programs
            set -a lines (complete --do-complete "$value")
    end
    string join \n -- "$flag"$lines[2..]
end

complete --command heaplight --no-files --arguments '(__heaplight_complete)'
