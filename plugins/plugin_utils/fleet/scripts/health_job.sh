# health_job STACK SECONDS: run the health check on the live revision.
job=$PWD stack=$1 seconds=$2
cd "$root/$stack"
exec >>"$job/log" 2>&1
read_live "$stack"

outcome=healthy
check_health "$live" "" || outcome=$failure
echo "$outcome" >"$job/outcome"
