#!/usr/bin/env bash
# Runs heat_mpi as two ranks on $CLCUDA_DEVICE. usage: mpi_test.sh BUILD_FOLDER DEVICES_EXPECTED
set -euo pipefail
"$1/samples/device_info" >/dev/null || exit 77
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
# One machine needs neither ssh nor a network.
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
output=$(mpiexec -n 2 "$1/samples/heat_mpi")
echo "$output"
(($(grep -c ': 0 of 65536 points differ' <<<"$output") == 2))
(($(grep -o ' on [a-z]*:[0-9]*' <<<"$output" | sort -u | wc -l) == $2))
