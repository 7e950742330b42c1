# restart_job STACK SECONDS: put the live service's unit right, start it afresh, watch it, and run the health check.
job=$PWD stack=$1 seconds=$2
cd "$root/$stack"
exec >>"$job/log" 2>&1
read_live "$stack"

failure="service unusable"
if systemd_is_usable && enable_service "$live" && start_service "$live" && watch_service "$live" &&
    check_health "$live" "" && service_is_well "$live"; then
    echo activated >"$job/outcome"
else
    echo "$failure" >"$job/outcome"
fi
