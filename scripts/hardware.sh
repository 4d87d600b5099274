# Sourced: what this machine's processor and GPUs need of a build.

# Prints the widest instruction set of the processor that the kernels can use.
processor_simd() {
  local flags
  flags="$(grep -m 1 '^flags' "${1:-/proc/cpuinfo}" || true) "
  if [[ $flags != *' avx2 '* || $flags != *' fma '* ]]; then
    echo baseline
  elif [[ $flags == *' avx512f '* && $flags == *' avx512vl '* ]]; then
    echo avx512
  else
    echo avx2
  fi
}

# Sets $driver to the NVIDIA driver's major number, or to nothing, and $cards to each GPU's compute
# capability, such as 86.
find_gpus() {
  local listing=
  if type -P nvidia-smi >/dev/null; then
    # A driver that is too old to know compute_cap still tells its version.
    listing=$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null) ||
      listing=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) || listing=
  elif [[ -r /sys/module/nvidia/version ]]; then
    listing=$(</sys/module/nvidia/version)
  fi
  driver=$(sed -nE '/^[0-9]+\./{s/\..*//p;q}' <<<"$listing")
  mapfile -t cards < <(sed -nE 's/.*, *([0-9]+)\.([0-9])$/\1\2/p' <<<"$listing" | sort -nu)
  # Conda's own way to name the newest CUDA that the driver runs.
  case ${CONDA_OVERRIDE_CUDA:-} in
    '') ;;
    12 | 12.*) driver=525 ;;
    1[3-9]* | [2-9][0-9]*) driver=580 ;;
    *) driver=450 ;;
  esac
}

# Sets $cuda to 12, 13 or off, and $cuda_reason to why.
choose_cuda() {
  find_gpus
  cuda=off
  if [[ -n ${EDDYLINE_CUDA:-} ]]; then
    cuda=$EDDYLINE_CUDA cuda_reason="EDDYLINE_CUDA says so"
  elif [[ -z $driver && -n ${EDDYLINE_CUDA_ARCH:-} ]]; then
    cuda=13 cuda_reason="EDDYLINE_CUDA_ARCH is set"
  elif [[ -z $driver ]]; then
    cuda_reason="no NVIDIA driver is running"
  elif ((driver < 525)); then
    cuda_reason="the NVIDIA driver is older than 525"
  elif [[ -z ${EDDYLINE_CUDA_ARCH:-} ]] && ((${#cards[@]} > 0)) && ((cards[-1] < 75)); then
    cuda_reason="no GPU has compute capability 7.5 or later"
  elif ((driver < 580)); then
    cuda=12 cuda_reason="the NVIDIA driver is older than 580"
  else
    cuda=13 cuda_reason="the NVIDIA driver is 580 or later"
  fi
}

# gpu_architectures CUDA_FOLDER: prints CMake's list for $cards. A card that nvcc does not know gets
# PTX for the nearest older one, which the driver compiles.
gpu_architectures() {
  local card nearest known list=() found=("${cards[@]}")
  if [[ -n $driver && ${#found[@]} == 0 ]]; then
    mapfile -t found < <("$1/bin/__nvcc_device_query" 2>/dev/null | tr , '\n' | grep -xE '[0-9]+')
  fi
  known=$("$1/bin/nvcc" --list-gpu-code | sed -nE 's/^sm_([0-9]+)$/\1/p' | sort -n)
  for card in "${found[@]}"; do
    ((card >= 75)) || continue
    nearest=$(awk -v card="$card" '$1 <= card + 0 { last = $1 } END { print last }' <<<"$known")
    [[ $nearest == "$card" ]] && list+=("$card") || list+=("$nearest-virtual")
  done
  printf '%s\n' "${list[@]:-90}" | sort -u | paste -sd ';' # With no GPU to use, any will do.
}

# Prints how many compilers to run at once: one a core, if each can have a gigabyte.
build_jobs() {
  local cores gigabytes
  cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
  gigabytes=$(awk '/^MemAvailable:/ { print int($2 / 1e6) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((gigabytes < 1 ? 1 : (gigabytes < cores ? gigabytes : cores)))}"
}
