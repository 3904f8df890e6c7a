# shellcheck shell=bash
# Fits ./dev and .ci/run to the machine: its missing packages, and how many jobs it can bear.

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# Debian starts a server as it installs it, unless policy-rc.d forbids that. The tests start their own.
apt_install_without_starting() {
  local policy=/usr/sbin/policy-rc.d
  if [[ ! -e $policy ]]; then
    trap 'rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' >$policy
    chmod +x $policy
  fi
  apt-get update -qq || echo "Some package lists are out of date; trying with what there is."
  export DEBIAN_FRONTEND=noninteractive
  apt-get -o DPkg::Lock::Timeout=300 install -y -q --no-install-recommends --no-remove "$@" && return
  echo "That failed. If packages are in the way, such as Boost 1.74's, decide yourself with: apt-get install $*"
  return 1
}

install_missing() {
  local name missing=() absent_servers=()
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so these or their like must be installed already: $*"
    return
  fi
  for name in "$@"; do is_installed "$name" || missing+=("$name"); done
  ((${#missing[@]} > 0)) || return 0
  for name in nginx redis-server; do is_installed $name || absent_servers+=("$name"); done

  echo "Installing ${missing[*]}"
  as_root bash -c "$(declare -f apt_install_without_starting); apt_install_without_starting \"\$@\"" - "${missing[@]}"
  for name in "${absent_servers[@]}"; do
    is_installed "$name" || continue
    as_root update-rc.d "$name" disable # Or it would start at the next boot.
    as_root service "$name" stop        # In case the machine's own policy let it start.
  done
}

install_for_build() {
  local boost=(libboost-dev libboost-json-dev)
  if is_debian_12; then boost=(libboost1.81-dev libboost-json1.81-dev); fi # Its default is 1.74.
  install_missing g++ cmake ninja-build pkgconf ccache mold ca-certificates "${boost[@]}" \
    libbrotli-dev libc-ares-dev libcli11-dev libdeflate-dev libexpat1-dev libfmt-dev libgumbo-dev \
    libhiredis-dev libhwy-dev libicu-dev liblmdb-dev libmd4c-dev libmd4c-html0-dev libmimalloc-dev \
    libnghttp2-dev libpsl-dev libre2-dev libsqlite3-dev libssl-dev libstemmer-dev libtomlplusplus-dev \
    libxxhash-dev libzip-dev libzstd-dev zlib1g-dev
}

install_for_tests() {
  local node=()
  command -v npm >/dev/null || node=(nodejs npm)
  install_missing libgtest-dev libbenchmark-dev openssl curl nginx-light dnsmasq-base redis-server \
    tinyproxy-bin microsocks chromium chromium-headless-shell cmark-gfm poppler-utils unzip "${node[@]}" \
    python3.11-doc postgresql-doc-15 cppreference-doc-en-html
}

# One job a core, and no more than one for each 2 GiB of memory, which the largest files need to compile.
job_count() {
  local bytes limit jobs cores
  bytes=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) * 1024))
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit < bytes)); then bytes=$limit; fi
  jobs=$((bytes >> 31))
  cores=$(nproc)
  echo $((jobs < 1 ? 1 : jobs > cores ? cores : jobs))
}
