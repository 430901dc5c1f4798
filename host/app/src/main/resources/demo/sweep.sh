#!/bin/sh
# Usage: sweep.sh FOLDER
# Waits for its input to close, as it does however the demo ends, and then removes what is left.
trap '' HUP INT TERM
read -r _

if postgres=$(head -n 1 "$1/warehouse/postmaster.pid") && kill -QUIT "$postgres"; then
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    [ -e "$1/warehouse/postmaster.pid" ] && sleep 1
  done
fi

# initdb may still be writing.
rm -rf "$1" || { sleep 3 && rm -rf "$1"; }
