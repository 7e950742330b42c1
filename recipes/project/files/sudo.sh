#!/usr/bin/env bash
# Stands for sudo in the imitated board, whose one user may do everything.
while [[ ${1-} = -* ]]; do
    case $1 in
    --) shift && break ;;
    -[ugpCD] | --user | --group) shift ;;
    esac
    shift
done
[ $# = 0 ] || exec env "$@"
