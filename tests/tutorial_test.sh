#!/usr/bin/env bash
# Follows doc/tutorial.md as a reader would, in a home folder of its own, on $CLCUDA_DEVICE.
# A block that names a file is added to that file, and `sh` blocks are run. So are the commands of a
# `console` block, which must print its other lines; there ... is any text, and 1.23 any time.
# usage: tutorial_test.sh BUILD_FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
# shellcheck source=tests/expect.sh
source "$root/tests/expect.sh"
export HOME=$work CFLAGS='-Wall -Wextra -Werror'
expect 0 'clcuda.h' cmake --install "$build" --prefix "$HOME/.local"
transcripts=0

mask_times() {
    sed -E 's/[0-9]+\.[0-9]+ ms/TIME/g'
}

# run COMMANDS: in this shell, so that a cd lasts. What they print is left in $work/printed.
run() {
    eval "$1" >"$work/printed" 2>&1 </dev/null || {
        cat "$work/printed"
        fail "$1"
    }
}

check_transcript() {
    local wanted pattern
    run "$(sed -n 's/^\$ //p' <<<"$1")"
    wanted=$(grep -v '^\$ ' <<<"$1")
    pattern=$(mask_times <<<"$wanted" | sed -E 's/[][*?\\()|]/\\&/g; s/\.\.\./*/g')
    # shellcheck disable=SC2053 # it is a pattern
    [[ $(mask_times <"$work/printed") == $pattern ]] ||
        fail "the tutorial shows"$'\n'"$wanted"$'\n'"but the output is"$'\n'"$(<"$work/printed")"
    cat "$work/printed"
    transcripts=$((transcripts + 1))
}

# follow LANGUAGE FILE TEXT
follow() {
    if [[ $2 ]]; then
        printf '%s\n' "$3" >>"$2"
    elif [[ $1 == console ]]; then
        check_transcript "$3"
    elif [[ $1 != sh ]]; then
        fail "a block of '$1' names no file, so nothing tests it"
    elif [[ $3 != "# In clcuda's checkout"* ]]; then # the install above stands for that one
        run "$3"
    fi
}

language='' file='' text=''
while IFS= read -r line; do
    if [[ $line == '```' ]]; then
        follow "$language" "$file" "${text%$'\n'}"
    elif [[ $line == '```'* ]]; then
        read -r language file <<<"${line#'```'}"
        text=''
    else
        text+=$line$'\n'
    fi
done <"$root/doc/tutorial.md"
((transcripts > 0)) || fail 'the tutorial shows no output'
echo "The tutorial's $transcripts transcripts are as shown."
