#!/bin/sh
# Stands in for a user's systemd on a sandbox. It runs nothing. /tmp/starts gets the ExecStart line of each start.
case $2 in
restart) grep '^ExecStart=' "$HOME/.config/systemd/user/$3" >>/tmp/starts ;;
show) printf '%s\n' ActiveState=active SubState=running Result=success NRestarts=0 Type=simple ExecMainPID=1 ;;
esac
