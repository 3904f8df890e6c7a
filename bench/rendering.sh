#!/usr/bin/env bash
# Measures what rendering costs: see docs/rendering.md.
#
#   bench/rendering.sh react [PAGES] [RUNS]   Weft beside Crawlee, on the React site of the tests
#   bench/rendering.sh static [RUNS]          `auto` beside `never`, on three documentation sites
#
# WEFT names the binary. The CPU time of every process of a crawl is counted, by `perf stat`. The crawls run in a
# network namespace that has only loopback. Run `./dev test` first, for nginx, the browser, React and the sites.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
weft=${WEFT:-$root/build/weft}
peer=$root/build/crawlee
if [[ -z ${ISOLATED:-} ]]; then
  [[ ${1:-} != react || -d $peer/node_modules/crawlee ]] ||
    npm install --prefix "$peer" --no-audit --no-fund --ignore-scripts crawlee@3 playwright@1.56.1
  ISOLATED=1 exec unshare --map-root-user --net "$0" "$@"
fi
ip link set lo up
scratch=$(mktemp -d)
trap 'kill "$(< "$scratch/nginx.pid")"; rm -rf "$scratch"' EXIT
cd "$scratch"

# serve ROOT...: serves each folder at an address of its own, from 127.0.0.1 up.
serve() {
  local host=0 servers="" folder
  for folder in "$@"; do servers+="server { listen 127.0.0.$((++host)):8001; root $folder; ${fallback:-} }"; done
  echo "user root; master_process off; pid nginx.pid; events {} http { include /etc/nginx/mime.types; access_log off; log_not_found off;
        $(printf '%s_temp_path temp; ' client_body proxy fastcgi uwsgi scgi) $servers }" > nginx.conf
  /usr/sbin/nginx -p "$scratch" -c nginx.conf -e stderr
}

# measure LABEL COMMAND...: the command prints how many pages it has got.
measure() {
  rm -rf crawl storage
  perf stat -x , -e task-clock -o cpu "${@:2}" > count 2> errors || { cat errors >&2; exit 1; }
  if [[ -d crawl ]]; then "$weft" export crawl pages --fields title | grep -c "${wanted:-.}" > count; fi
  awk -F , -v pages="$(tail -n 1 count)" '/task-clock/ { print pages * 1000 / $1, pages }' cpu >> "$1.rates"
}

median() { sort -n "$1.rates" | awk '{ rows[NR] = $0 } END { print rows[int((NR + 1) / 2)] }'; }

compare() {
  echo "$1 $(median "$1") $2 $(median "$2")" | awk '{
    for (i = 1; i <= 4; i += 3) printf "%-8s %8.1f pages a CPU second, %d pages\n", $i, $(i + 1), $(i + 2)
    printf "%s does %.2f times as much as %s\n", $1, $2 / $5, $4 }'
}

make_react_site() {
  local n sentence="The heron stood in the shallows until the light went, and then it crossed the marsh."
  mkdir -p www/api
  cp "$root"/tests/render/sites/{react_site.js,site.css} "$root"/node_modules/react{,-dom}/umd/*.production.min.js www
  cp "$root/tests/render/sites/react.html" www/index.html
  for ((n = 0; n < $1; ++n)); do
    printf '{"title": "Note %d", "related": [%s], "paragraphs": [%s"The end."]}' $n \
      "$(seq $((n * 8 + 1)) $((n * 8 + 20)) | awk -v count="$1" '{ print $1 % (count - 1) + 1 }' | sort -u | paste -s -d ,)" \
      "$(seq -f "\"%g of $n. $sentence $sentence $sentence\"," 20)" > www/api/$n.json
  done
}

crawl=("$weft" crawl -o crawl --delay 0 --set fetch.proxy=)
case ${1:-} in
  react)
    make_react_site "${2:-300}"
    fallback='location /articles/ { try_files /index.html =404; }' serve "$scratch/www"
    cp "$root/bench/render_peer.js" "$peer/render_peer.mjs"
    browser=$(command -v chromium-headless-shell)
    for _ in $(seq "${3:-3}"); do
      wanted=Note measure weft "${crawl[@]}" http://127.0.0.1:8001/ --render auto --set "render.tabs=$(nproc)"
      CRAWLEE_LOG_LEVEL=ERROR measure crawlee node "$peer/render_peer.mjs" http://127.0.0.1:8001/ "$browser" "$(nproc)"
    done
    compare weft crawlee
    ;;
  static)
    serve /usr/share/doc/{python3.11,postgresql-doc-15}/html /usr/share/cppreference/doc/html
    for _ in $(seq "${2:-9}"); do
      for mode in never auto; do
        measure $mode "${crawl[@]}" http://127.0.0.{1,2}:8001/ http://127.0.0.3:8001/en/index.html --render $mode
      done
    done
    compare never auto
    ;;
  *)
    sed -n '4,5s/^# *//p' "$0" >&2
    exit 2
    ;;
esac
