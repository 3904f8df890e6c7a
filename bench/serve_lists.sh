#!/usr/bin/env bash
# serve_lists.sh DIR times the requests behind the Pages, Details and Reports views, on a crawl that
# `build/bench/report_crawl DIR 1000000` has made. Links in are only timed in earnest after a `weft search DIR`.
# The script holds the lock of the search index, so that no indexing runs beside it.
set -euo pipefail

crawl=${1:?usage: serve_lists.sh DIR}
weft=${WEFT:-$(dirname "$0")/../build/weft}
port=${PORT:-8089}
api=http://127.0.0.1:$port/api

mkdir -p "$crawl/search"
exec 9>>"$crawl/search/index.db.lock"
flock 9
"$weft" serve "$crawl" --listen "$port" 9>&- 2>/dev/null &
server=$!
trap 'kill $server' EXIT

# Asks for $2 until the answer holds the text $3, and prints how long that took under the label $1.
wait_for() {
  local began=${EPOCHREALTIME/[.,]/}
  until [[ $(curl -s "$api/$2") == *"$3"* ]]; do
    kill -0 "$server"
    sleep 0.05
  done
  printf '%-48s %8d ms\n' "$1" $(((${EPOCHREALTIME/[.,]/} - began) / 1000))
}

# Prints the median of five requests.
timed() {
  for _ in 1 2 3 4 5; do curl -sSf -o /dev/null -w '%{time_total} %{size_download}\n' "$api/$1"; done |
    sort -n | awk -v label="$1" 'NR == 3 { printf "%-48s %8.0f ms %12d bytes\n", label, $1 * 1000, $2 }'
}

memory() { awk '/^(VmRSS|VmHWM)/ { printf "%-48s %8d MiB\n", $1, $2 / 1024 }' "/proc/$server/status"; }

wait_for "The first rows" pages '"url"'
wait_for "The rest" pages '"pending_records":0'
for filter in "" offset=999900 outcome=failed host=h77.test url=les/4242 url=nothing; do
  timed "pages?limit=100&$filter"
done
memory
timed pages.csv?outcome=failed
timed pages.csv
memory

for url in https://h77.test/articles/77 https://outside.test/; do timed "links?direction=in&url=$url"; done

wait_for "The first report" "report?name=broken" '"target"'
wait_for "The other reports" reports '"running":null'
for request in reports "report?name=broken&offset=40000" "report.csv?name=broken"; do timed "$request"; done
memory
