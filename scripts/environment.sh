# Sourced by the other scripts: makes conda environments, and configures and builds in one.
#
# EDDYLINE_HOME            where environments are kept (default: ~/.cache/eddyline)
# EDDYLINE_MICROMAMBA_URL  where to get micromamba if there is no micromamba, mamba or conda
# EDDYLINE_CUDA_ARCH       the GPU architecture to build for (default: this machine's)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=${EDDYLINE_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/eddyline}

say() { echo "eddyline: $*" >&2; }
die() { say "$@"; exit 1; }

# Conda's compilers cannot link from a path with a space in it.
if [[ -z ${EDDYLINE_HOME:-} && $home == *[[:space:]]* ]]; then
  home=/var/tmp/eddyline-$UID
  mkdir -p -m 700 "$home"
  [[ -O $home && ! -L $home ]] || die "$home is not yours; set EDDYLINE_HOME to a path with no space"
fi

# Prints the package manager to use, fetching one if need be.
package_manager() {
  local name platform=linux-64
  for name in micromamba mamba conda; do
    type -P "$name" && return
  done
  if [[ ! -x $home/bin/micromamba ]]; then
    [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
    local url=${EDDYLINE_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform}
    say "fetching micromamba from $url"
    mkdir -p "$home/bin"
    if type -P curl >/dev/null; then
      curl --fail --silent --show-error --location --output "$home/bin/micromamba.part" "$url"
    else
      wget --quiet --output-document "$home/bin/micromamba.part" "$url"
    fi || die "could not fetch micromamba; install micromamba, mamba or conda and try again"
    chmod +x "$home/bin/micromamba.part"
    mv "$home/bin/micromamba.part" "$home/bin/micromamba"
  fi
  echo "$home/bin/micromamba"
}

# environment FILE: prints the folder of the environment that FILE describes, making it first if
# need be. The folder is named after the file's packages, so checkouts share it.
environment() {
  local prefix manager
  prefix=$home/env-$(grep -v '^ *#' "$1" | sha256sum | cut -c1-12)
  if [[ ! -e $prefix/.complete ]]; then
    manager=$(package_manager) || exit 1
    say "installing the packages in ${1#"$root"/} to $prefix; this happens once"
    rm -rf "$prefix"
    mkdir -p "$home"
    MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$home/mamba} CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
      "$manager" env create --quiet --prefix "$prefix" --file "$1" >&2 </dev/null ||
      die "could not install the packages"
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

gpu_architecture() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1 | tr -d .) || true
  [[ $found =~ ^[0-9]+$ && $found -ge 75 ]] || found=90 # With no GPU to use, any will do.
  echo "${EDDYLINE_CUDA_ARCH:-$found}"
}

# Runs a command with the environment's tools, and none of the caller's compiler settings.
in_environment() {
  env -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u NVCC_PREPEND_FLAGS \
    PATH="$prefix/bin:$PATH" CCACHE_BASEDIR="$root" CCACHE_DIR="${CCACHE_DIR:-$home/ccache}" "$@"
}

# build TARGET...: sets $prefix, and brings the targets in $build_folder up to date, configured with
# $cmake_options on top of the usual ones. Prints only to stderr.
build_folder=$root/build
cmake_options=()
build() {
  [[ $home != *[[:space:]]* ]] || die "the compilers need an EDDYLINE_HOME with no space in it"
  prefix=$(environment "$root/environment.yml") || exit 1
  local tools=$prefix/bin/$(uname -m)-conda-linux-gnu stamp=$build_folder/.configured-for
  local options=(-S "$root" -B "$build_folder" -G Ninja --log-level=WARNING -Wno-unused-cli
    -DCMAKE_PREFIX_PATH="$prefix" -DEDDYLINE_CUDA=ON -DEDDYLINE_MPI=ON -DEDDYLINE_WERROR=ON
    -DCMAKE_C_COMPILER="$tools-gcc" -DCMAKE_CXX_COMPILER="$tools-g++"
    -DCMAKE_CUDA_COMPILER="$prefix/bin/nvcc" -DCMAKE_CUDA_HOST_COMPILER="$tools-g++"
    -DCMAKE_CUDA_ARCHITECTURES="$(gpu_architecture)"
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache "${cmake_options[@]}")
  mkdir -p "$build_folder"
  # The lock lets two copies start at once.
  (
    flock 9
    if [[ $(cat "$stamp" 2>/dev/null) != "${options[*]}" ]]; then
      say "configuring"
      in_environment cmake --fresh "${options[@]}" >&2 || die "could not configure the build"
      echo "${options[*]}" >"$stamp"
    fi
    # Ninja's progress lines say what is being built; nothing is said when nothing is.
    in_environment NINJA_STATUS="eddyline: building %f/%t: " ninja -C "$build_folder" -j "$(nproc)" "$@" </dev/null |
      sed -u -E '/^ninja: (Entering|no work)|Re-checking globbed/d' >&2
    [[ ${PIPESTATUS[0]} == 0 ]] || die "the build failed"
  ) 9<"$build_folder" || exit 1
}
