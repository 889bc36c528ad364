# shellcheck shell=bash
# What every stage starts with: the repository's root, no way to a real AWS account, and pinned tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/senn-ci
if [[ ${CI:-} == true ]]; then
  # Each run has a new clone, so compiled dependencies are kept outside it.
  export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target} CARGO_INCREMENTAL=0
fi
# shellcheck disable=SC2034 # The stages use it.
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# This machine's processor, as Lambda names it.
# shellcheck disable=SC2034
processor=$(uname -m | sed s/aarch64/arm64/)

unset "${!AWS_@}"
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_DEFAULT_REGION=eu-central-2
export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_EC2_METADATA_DISABLED=true
export SAM_CLI_TELEMETRY=0

# Puts the programs of .ci/tools/NAME.txt on the PATH. Each list has an environment of its own, as their pins conflict.
use_tools() {
  local list=.ci/tools/$1.txt environment
  environment=$cache/$1-$(sha256sum <"$list" | cut -c1-12)
  if [[ ! -e $environment/complete ]]; then
    python3 -m venv --clear "$environment"
    "$environment/bin/pip" install --quiet uv==0.14.0
    "$environment/bin/uv" pip install --quiet --python "$environment" --requirement "$list"
    touch "$environment/complete"
  fi
  PATH=$environment/bin:$PATH
}

# install_packages PACKAGE...: installs Debian's packages.
install_packages() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update --quiet=2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --no-install-recommends "$@"
}

# use_conda PACKAGE VERSION: puts the programs of a conda-forge package on the PATH.
use_conda() {
  local prefix=$cache/$1-$2
  if [[ ! -e $prefix/complete ]]; then
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$1=$2"
    touch "$prefix/complete"
  fi
  PATH=$prefix/bin:$PATH
}

# Puts on the PATH a Node.js that runs TypeScript, and the programs of .ci/mcp/package.json.
use_node() {
  if [[ $(node --print process.features.typescript 2>/dev/null) != strip ]]; then
    use_conda nodejs 22.22.3
  fi
  if [[ ! .ci/mcp/node_modules/.package-lock.json -nt .ci/mcp/package-lock.json ]]; then
    npm ci --prefix .ci/mcp --ignore-scripts --no-audit --no-fund
  fi
  PATH=$PWD/.ci/mcp/node_modules/.bin:$PATH
}

# Makes $scratch. When the stage ends, all that it began with `start` is stopped and $scratch is removed.
use_scratch() {
  scratch=$(mktemp -d)
  started=()
  trap clean_up EXIT
}

# start LOG COMMAND...: runs a server in a process group of its own, so that its children end with it.
start() {
  setsid "${@:2}" >"$1" 2>&1 </dev/null &
  started+=("$!")
}

clean_up() {
  local status=$? group
  for group in "${started[@]}"; do
    kill -KILL -- "-$group" 2>/dev/null || true
    wait "$group" 2>/dev/null || true
  done
  if ((status != 0)); then
    find "$scratch" -maxdepth 1 -name '*.log' -exec tail --verbose --lines 60 {} + >&2
  fi
  rm -rf "$scratch"
}

# Prints SENN_NAME from the senn.env of the server in $SENN_DATA_DIR.
setting() { sed -n "s/^SENN_$1=//p" "${SENN_DATA_DIR:?}/senn.env"; }

# Repeats a command until it succeeds, for a minute at most.
wait_until() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "Gave up waiting for: $*" >&2
      return 1
    fi
    sleep 0.2
  done
}
