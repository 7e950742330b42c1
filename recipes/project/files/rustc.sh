#!/usr/bin/env bash
# Stands for rustc in a project's build.
rustc=() for_target=()
# @SETTINGS@

case " $* " in
*' --target'*) for_target=("${for_target[@]:1}") ;;
esac
exec "${rustc[@]}" "${for_target[@]}" "$@"
