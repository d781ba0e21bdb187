#!/bin/sh
# Usage: apt.sh ARGUMENT...
# Runs apt-get as root, and waits its turn while another process holds one of apt's locks.
set -eu

if [ "$(id -u)" = 0 ]; then
    elevate=
elif command -v sudo >/dev/null; then
    echo "Running through sudo: apt-get $*"
    elevate=sudo
else
    echo "There is no sudo here. Run this as root, then try again: apt-get $*" >&2
    exit 1
fi

errors=$(mktemp)
trap 'rm -f "$errors"' EXIT
pause=2
patience=900

# apt's own DPkg::Lock::Timeout covers neither the lock on the package lists nor the one on the downloads.
waited=0
while :; do
    status=0
    $elevate env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" 2>"$errors" || status=$?
    if [ $status = 0 ] || [ $waited -ge $patience ] || ! grep -q 'Could not get lock' "$errors"; then break; fi
    if [ $waited = 0 ]; then echo "Another process is using apt; waiting up to $((patience / 60)) minutes for it."; fi
    sleep $pause
    waited=$((waited + pause))
done
cat "$errors" >&2
exit "$status"
