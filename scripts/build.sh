# Sourced by the other scripts: installs what this machine needs, and configures and builds with it.
# docs/install.md describes the variables.

source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
source "$root/scripts/hardware.sh"

# A script may change these before it builds.
build_folder=$root/build
cmake_options=()
asked_for=() # Any of mpi, cusparse, python and tests.

# check_choice VARIABLE WORD...
check_choice() {
  [[ -z ${!1:-} || " ${*:2} " == *" ${!1} "* ]] || die "$1 is '${!1}'; it must be one of: ${*:2}"
}

# optional_part NAME CHOICE: prints the folder of scripts/environments/NAME.yml, or nothing if the
# build is to go without it. Unless CHOICE is on or off, a part stays once it has been asked for.
optional_part() {
  local file=$root/scripts/environments/$1.yml
  [[ $2 != off ]] || return 0
  if [[ $2 == on || " ${asked_for[*]} " == *" ${1%-*} "* ]] || is_installed "$file"; then
    environment "$file"
  fi
}

# Runs a command with the environment's tools, and none of the caller's compiler settings.
in_environment() {
  env -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u LD_RUN_PATH -u NVCC_PREPEND_FLAGS \
    PATH="$prefix/bin:$PATH" CCACHE_BASEDIR="$root" CCACHE_DIR="${CCACHE_DIR:-$home/ccache}" "$@"
}

on_if() { [[ -n $1 ]] && echo ON || echo OFF; }

# Installs the packages. Sets $prefix and each part's $PART_prefix to their folders, and $options.
set_up() {
  [[ $home != *[[:space:]]* ]] || die "the compilers need an EDDYLINE_HOME with no space in it"
  check_choice EDDYLINE_CUDA off 12 13
  check_choice EDDYLINE_SIMD baseline avx2 avx512 all
  local name tools
  for name in EDDYLINE_MPI EDDYLINE_CUSPARSE EDDYLINE_WERROR; do
    check_choice $name on off
  done

  choose_cuda
  prefix=$(environment "$root/environment.yml") || exit 1
  tools=$prefix/bin/$(uname -m)-conda-linux-gnu
  cuda_prefix='' cusparse_prefix=''
  if [[ $cuda != off ]]; then
    cuda_prefix=$(environment "$root/scripts/environments/cuda-$cuda.yml") || exit 1
    cusparse_prefix=$(optional_part "cusparse-$cuda" "${EDDYLINE_CUSPARSE:-}") || exit 1
  fi
  mpi_prefix=$(optional_part mpi "${EDDYLINE_MPI:-}") || exit 1
  tests_prefix=$(optional_part tests '') || exit 1
  python_prefix=$(optional_part python '') || exit 1

  options=(-S "$root" -B "$build_folder" -G Ninja --log-level=WARNING -Wno-unused-cli
    -DCMAKE_PREFIX_PATH="$prefix${cuda_prefix:+;$cuda_prefix}" -DCMAKE_UNITY_BUILD=ON
    -DCMAKE_C_COMPILER="$tools-gcc" -DCMAKE_CXX_COMPILER="$tools-g++" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
    -DEDDYLINE_SIMD="${EDDYLINE_SIMD:-$(processor_simd)}" -DEDDYLINE_WERROR="${EDDYLINE_WERROR:-off}"
    -DEDDYLINE_CUDA="$(on_if "$cuda_prefix")" -DEDDYLINE_MPI="$(on_if "$mpi_prefix")"
    -DEDDYLINE_TESTS="$(on_if "$tests_prefix")")
  [[ -z $cuda_prefix ]] || options+=(-DCMAKE_CUDA_COMPILER="$cuda_prefix/bin/nvcc"
    -DCMAKE_CUDA_HOST_COMPILER="$tools-g++" -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache
    -DCMAKE_CUDA_ARCHITECTURES="${EDDYLINE_CUDA_ARCH:-$(gpu_architectures "$cuda_prefix")}")
  [[ -z $cusparse_prefix ]] || options+=(-DEDDYLINE_CUSPARSE_ROOT="$cusparse_prefix")
  [[ -z $mpi_prefix ]] || options+=(-DMPI_HOME="$mpi_prefix")
  [[ -z $tests_prefix ]] || options+=(-DGTest_ROOT="$tests_prefix")
  [[ -z $python_prefix ]] || options+=(-DEDDYLINE_PYTHON="$python_prefix/bin/python")
  options+=("${cmake_options[@]}")
}

# Chooses a build that runs on every supported processor and GPU, unless the caller has chosen.
for_every_machine() {
  : "${EDDYLINE_CUDA:=13}" "${EDDYLINE_SIMD:=all}" "${EDDYLINE_WERROR:=on}"
  # A card runs the code for the nearest lower number of its family. Later families compile the last.
  : "${EDDYLINE_CUDA_ARCH:=75-real;80-real;86-real;90-real;100-real;120}"
}

# weigh_steps TOTAL: turns Ninja's line for each step into `[DONE/TOTAL]`, in rough seconds of work.
weigh_steps() {
  local line sum=0
  while IFS= read -r line; do
    case $line in
      'step: '*/Unity/* | 'step: '*.cu.o | 'step: '*/cpu/* | 'step: '*/main.cpp.o) line="[$((sum += 20))/$1]" ;;
      'step: '*.o) line="[$((sum += 3))/$1]" ;;
      'step: '* | 'ninja: Entering'* | 'ninja: no work'*) line="[$sum/$1]" ;;
    esac
    echo "$line"
  done
}

# compile TARGET...
compile() {
  local total ninja=(in_environment NINJA_STATUS='step: ' ninja -C "$build_folder")
  # A dry run under the file's own name would stop at the step that may write that file again.
  ln -sf build.ninja "$build_folder/dry-run.ninja"
  total=$("${ninja[@]}" -n -f dry-run.ninja "$@" 2>/dev/null | weigh_steps 0 | sed -nE '$s/^\[([0-9]+).*/\1/p')
  "${ninja[@]}" -j "$(build_jobs)" "$@" </dev/null | weigh_steps "${total:-0}" | show_progress building
  [[ ${PIPESTATUS[0]} == 0 ]] || die "the build failed"
}

# build [TARGET...]: configures $build_folder if it must, and brings the targets up to date. Prints
# only to stderr.
build() {
  set_up
  local stamp=$build_folder/.configured-for
  mkdir -p "$build_folder"
  # The lock lets two copies start at once.
  (
    set +e
    flock 9
    if [[ $(cat "$stamp" 2>/dev/null) != "${options[*]}" ]]; then
      say "configuring $([[ $cuda == off ]] && echo without CUDA || echo with CUDA "$cuda"): $cuda_reason"
      rm -f "$stamp"
      in_environment OMPI_CXX="$prefix/bin/$(uname -m)-conda-linux-gnu-g++" \
        cmake --fresh "${options[@]}" >&2 || die "could not configure the build"
      echo "${options[*]}" >"$stamp"
    fi
    (($# == 0)) || compile "$@"
  ) 9<"$build_folder" || exit 1
}
