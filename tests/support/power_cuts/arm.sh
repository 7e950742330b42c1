#!/bin/sh
# arm.sh STOP BYTES NAME: set the gate. When the deploy reaches that call, or a line arrives on standard input,
# write a file that is not synced, and print the calls.
set -eu
rm -rf /dev/shm/gate
mkdir /dev/shm/gate
cd /dev/shm/gate
: >calls
echo "$2 $1" >stop
mkfifo reached
exec 3<&0
{ read -r _ <&3 && echo >reached; } >/dev/null 2>&1 &
echo armed

read -r _ <reached
echo lost >"$HOME/unsynced-$3"
cat calls
echo end
