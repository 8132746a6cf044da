#!/usr/bin/env bash
# Runs the examples of doc/api.md, which assert their own results, as one program on $CLCUDA_DEVICE.
# usage: api_page_test.sh C_COMPILER BUILD_FOLDER
set -euo pipefail
compiler=$1 build=$2
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=tests/expect.sh
source "$root/tests/expect.sh"

{
    printf '#include <%s>\n' assert.h clcuda/interop.h stdio.h
    echo 'int main(void) {'
    echo 'if (!clcuda_device_available(NULL)) return 77;'
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^```c$/,/^```$/{/```/!p}' "$root/doc/api.md"
    echo '}'
} >page.c
"$compiler" -std=c11 -Wall -Wextra -Werror page.c "-I$root/include" "-I$build/include" \
    "-L$build" -lclcuda "-Wl,-rpath,$build" -o page
STAND_IN_MAY_LEAK=1 ./page | tee output # the page exits with its handles alive
grep -q 'The kernel took' output || fail 'the examples were not found'
