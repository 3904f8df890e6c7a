#!/usr/bin/env bash
# Measures what large inputs cost: see docs/performance.md.
#
#   bench/large_inputs.sh seeds|block|patterns|wacz [COUNT]
#
# WEFT names the binary. The script runs in a network namespace that has only loopback, so no request leaves
# the machine. It needs unshare, ip, python3 and GNU time.
set -euo pipefail

weft=${WEFT:-$(dirname "$0")/../build/weft}
if [[ -z ${ISOLATED:-} ]]; then
  ISOLATED=1 exec unshare --map-root-user --net "$0" "$@"
fi
ip link set lo up
scratch=$(mktemp -d)
python3 "$(dirname "$0")/large_inputs_site.py" "$scratch/first-request" &
site=$!
trap 'kill $site; rm -rf "$scratch"' EXIT
until [[ -e $scratch/first-request.ready ]]; do sleep 0.1; done
crawl=$scratch/crawl
local_web=(--set fetch.dns_servers=127.0.0.1:53 --set fetch.allow_addresses=127.0.0.0/8 --set fetch.proxy=)

# measure LABEL ARGUMENTS...: runs weft. Resident memory counts the mapped pages of state.mdb, which the system
# can take back, so the heap is sampled too.
measure() {
  /usr/bin/time -o "$scratch/time" -f '%e %U %S %M' "$weft" "${@:2}" > "$scratch/output" 2>&1 &
  local timer=$! heap=0 now child
  while [[ -e /proc/$timer ]]; do
    child=$(cat "/proc/$timer/task/$timer/children" 2> /dev/null || true)
    now=$(awk '/^RssAnon/ { print $2 }' "/proc/${child% }/status" 2> /dev/null || true)
    if ((${now:-0} > heap)); then heap=$now; fi
    sleep 0.5
  done
  wait "$timer" || { cat "$scratch/output" >&2 && exit 1; }
  awk -v label="$1" -v heap="$heap" '{
    printf "%-32s %6.2f s  %6.2f CPU s  %5d MiB resident", label, $1, $2 + $3, $4 / 1024
    if ($1 >= 1) printf "  %5d MiB heap", heap / 1024
    print ""
  }' "$scratch/time"
}

seeds() {
  local count=${1:-5000000} began
  seq -f 'http://site%.0f.test/' "$count" > "$scratch/seeds.txt"
  began=$(date +%s.%N)
  measure "crawl --max-pages 1000" crawl --seeds "$scratch/seeds.txt" -o "$crawl" --max-pages 1000 \
    --set politeness.ip_delay=0 --set fetch.connections=100 "${local_web[@]}"
  awk -v began="$began" '{ printf "%-32s %6.2f s\n", "  its first request came after", $1 - began }' \
    "$scratch/first-request"
  measure "status" status "$crawl"
  measure "why, of the last seed" why "$crawl" "http://site$count.test/"
  measure "why, of a URL never seen" why "$crawl" http://elsewhere.test/
  measure "resume, at the limit" resume "$crawl"
  measure "add" add "$crawl" --seeds "$scratch/seeds.txt"
}

block() {
  seq -f 'blocked-domain-%.0f.test' "${1:-1000000}" > "$scratch/block.txt"
  measure "crawl" crawl http://site.test/ -o "$crawl" --depth 0 --delay 0 \
    --set "scope.block_file=$scratch/block.txt" "${local_web[@]}"
  measure "why" why "$crawl" http://site.test/
  measure "resume" resume "$crawl"
}

# Each page of links.test has 1,000 new links, and none of them is excluded.
patterns() {
  local count=${1:-1000} kind
  local -A formats=([none]='' [words]='/section-%.0f/' [gaps]='/topic-%.0f/.*[?&]print=[0-9]+$')
  for kind in none words gaps; do
    {
      echo 'scope.exclude = ['
      [[ $kind == none ]] || seq -f "'${formats[$kind]}'," "$count"
      echo ']'
    } > "$scratch/patterns.toml"
    rm -rf "$crawl"
    measure "patterns: $kind" crawl http://links.test/ -c "$scratch/patterns.toml" -o "$crawl" --delay 0 \
      --max-pages 200 --set scope.cut_traps=false "${local_web[@]}"
  done
}

# WACZ names a place to keep the file.
wacz() {
  local file=${WACZ:-$scratch/crawl.wacz}
  measure "crawl --warc" crawl http://heavy.test/ -o "$crawl" --delay 0 --warc --max-pages "${1:-200000}" \
    --set scope.cut_traps=false "${local_web[@]}"
  measure "export --wacz" export "$crawl" --wacz "$file"
  du --apparent-size --human-readable "$file"
}

case ${1:-} in
  seeds | block | patterns | wacz) "$@" ;;
  *) echo "usage: $0 seeds|block|patterns|wacz [COUNT]" >&2 && exit 2 ;;
esac
