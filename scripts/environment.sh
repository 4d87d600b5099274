# Sourced: makes conda environments. docs/install.md describes the variables.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=${EDDYLINE_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/eddyline}
source "$root/scripts/progress.sh"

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

# environment_folder FILE: prints where the environment that FILE describes is kept. The folder is
# named after the file's packages, so checkouts share it.
environment_folder() {
  local name=${1##*/}
  echo "$home/${name%.yml}-$(sed '/^# unused:/!{/^ *#/d}' "$1" | sha256sum | cut -c1-12)"
}

is_installed() { [[ -e $(environment_folder "$1")/.complete ]]; }

# installed_megabytes FILE FOLDER...: prints how many the folders hold, and how many FILE expects.
installed_megabytes() {
  echo "$(du -smc "${@:2}" 2>/dev/null | tail -n 1 | cut -f1) $(sed -n 's/^# megabytes.*: //p' "$1")"
}

# install_packages FILE PREFIX. Downloads outlive an interruption, so the next try goes on from them.
install_packages() {
  local manager output downloads=$2.packages
  manager=$(package_manager) || exit 1
  say "installing the packages in ${1#"$root"/} to $2; this happens once"
  rm -rf "$2"
  mkdir -p "$downloads"
  # The solver is not told of the driver: some packages refuse an old one for features that we never use.
  {
    output=$(CONDA_OVERRIDE_CUDA='' CONDA_PKGS_DIRS=${CONDA_PKGS_DIRS:-$downloads} CONDA_ALWAYS_YES=true \
      MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$home/mamba} MAMBA_ALWAYS_YES=true \
      "$manager" env create --quiet --prefix "$2" --file "$1" 2>&1 </dev/null) || { echo "$output" && false; }
  } | show_progress installing installed_megabytes "$1" "$downloads" "$2"
  [[ ${PIPESTATUS[0]} == 0 ]] || die "could not install the packages; start again to go on from here"

  # shellcheck disable=SC2046 # The patterns are to be expanded.
  (cd "$2" && rm -rf $(sed -n 's/^# unused://p' "$1"))
  touch "$2/.complete"
  # Of the downloads, cmake/licences.cmake needs only each package's licences and recipe.
  find "$downloads" -mindepth 1 -depth \( -type d -empty -o ! -type d ! -path '*/info/licenses/*' \
    ! -path '*/info/recipe/*' \) -delete
}

# environment FILE: prints the folder of the environment that FILE describes, making it first if
# need be.
environment() {
  local prefix
  prefix=$(environment_folder "$1")
  if [[ ! -e $prefix/.complete ]]; then
    mkdir -p "$home"
    (
      set +e
      flock 9 # Another start may be installing it.
      [[ -e $prefix/.complete ]] || install_packages "$1" "$prefix"
    ) 9>"$prefix.lock" || exit 1
  fi
  echo "$prefix"
}
