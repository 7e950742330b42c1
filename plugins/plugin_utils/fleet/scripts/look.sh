# look STACK: say how the service is now, with the end of its log.
describe_service "$1"
name_units "$1"
section log
show_journal "$1" --output=cat --lines=50 2>&1 | tail -c 16384
