#!/usr/bin/env bash
# Made the files in output/, given the binary of the first release. They are never made again.
set -euo pipefail
turncoat=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
mkdir "$here/output"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$here/input/." "$scratch"
cd "$scratch"

while read -r name words; do
    read -ra arguments <<<"$words"
    "$turncoat" "${arguments[@]}" --budget-ms 0 --jobs 1 --logs=false --out "$name.jsonl" >/dev/null
    cp "$name.jsonl" "$here/output"
    "$turncoat" report "$name.jsonl" --json >"$here/output/$name.json"
    "$turncoat" report "$name.jsonl" --csv >"$here/output/$name.csv"
    "$turncoat" replay "$name.jsonl" --turn 1 --position >"$here/output/$name.position"
done <"$here/matches.txt"

while read -ra arguments; do
    echo "\$ ${arguments[*]}"
    status=0
    "$turncoat" "${arguments[@]}" || status=$?
    echo "status $status"
done <"$here/commands.txt" >"$here/output/commands.txt"
