#!/usr/bin/env bash
# Writes the sample crawls of a released format version into tests/formats/version-N, once.
# Needs that release's binary, a build of this tree in build/, and faketime.
set -euo pipefail

if (($# != 2)); then
  echo "Usage: $0 RELEASED_WEFT VERSION" >&2
  exit 2
fi
here=$(dirname "$(readlink -f "$0")")
samples=$here/version-$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A recrawl passes over pages that were fetched in the future, so the samples are dated long ago. Only weft
# gets the false clock, since Redis can't start under it.
export SAMPLE_WEFT SAMPLE_PRELOAD
SAMPLE_WEFT=$(readlink -f "$1")
SAMPLE_PRELOAD=$(faketime -m now printenv LD_PRELOAD)
export FAKETIME=-$(($(date +%s) - $(date +%s --date 2020-01-01T12:00Z))) FAKETIME_DONT_FAKE_MONOTONIC=1
cat >"$scratch/weft" <<'END'
#!/bin/sh
LD_PRELOAD=$SAMPLE_PRELOAD exec "$SAMPLE_WEFT" "$@"
END
chmod +x "$scratch/weft"
"$here/../../build/tests/write_samples" "$scratch/weft" "$scratch"

mkdir "$samples"
for transcript in "$scratch"/*.txt; do
  name=$(basename "$transcript" .txt)
  cp "$transcript" "$samples"
  tar --create --gzip --file "$samples/$name.tar.gz" --directory "$scratch/$name" \
    --sort=name --owner=0 --group=0 --numeric-owner --mtime=2020-01-01 .
done
