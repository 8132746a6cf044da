# shellcheck shell=bash
# For the tests that are scripts: a folder to work in, and a way to state what should happen.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

fail() {
    echo "FAIL: $1"
    exit 1
}

# expect STATUS TEXT COMMAND...: the command exits with STATUS and prints TEXT, which stays in `output`.
expect() {
    local wanted=$1 text=$2 status=0
    shift 2
    "$@" >output 2>&1 || status=$?
    if [[ $status != "$wanted" ]] || ! grep -qF -- "$text" output; then
        cat output
        fail "$* gave status $status (wanted $wanted and '$text')"
    fi
}
