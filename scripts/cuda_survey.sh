#!/usr/bin/env bash
# Counts the public CUDA kernels that build on an OpenCL device, and prints the first error of each
# other. Nothing is run. They are fetched from Debian and PyPI into $CORPUS_DIR or the build folder
# on first use. A third is held out: mend only what the rest shows, and quote only its figure.
# usage: cuda_survey.sh [--held-out] [--target TARGET]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

debian_sources=(colmap ffmpeg lammps mumax3 relion starpu)
wheels=(bkeccl==0.1.0 ccpi_regularisation_cupy==24.1.0 cupy_cuda12x==14.3.0 cupy_knn==0.4.0
    cuvarbase==0.2.5 exllamav2==0.3.2 httomolibgpu==5.4 nabu==2026.1.3 nerfacc==0.5.3
    scikit_cuda==0.5.3 thinc==10.0.0 tike==0.26.0 tomobar==2026.2.0.0 transformers==4.46.3)

corpus=${CORPUS_DIR:-$build/public}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$corpus/packages"

fetch_wheel() {
    pip download -q --no-deps --only-binary :all: -d "$scratch" "$1"
    python3 -m zipfile -e "$scratch/${1%==*}"-*.whl "$scratch/files"
}

for package in "${debian_sources[@]}" "${wheels[@]}"; do
    folder=$corpus/packages/${package%==*}
    [[ -d $folder ]] && continue
    mkdir "$scratch/files"
    if [[ $package == *==* ]]; then fetch_wheel "$package"; else debian_source "$package" "$scratch/files"; fi
    # Copies of NVIDIA's libraries are not the package's own kernels.
    find "$scratch/files" -type d \( -name cub -o -name _cccl -o -name _jitify -o -name third_party \) \
        -prune -exec rm -r {} +
    mv "$scratch/files" "$folder"
done

python3 -B "$root/tests/corpus/cuda_survey.py" --command "$build/clcuda" --corpus "$corpus" \
    --toolkit "$(cuda_toolkit)" "$@"
