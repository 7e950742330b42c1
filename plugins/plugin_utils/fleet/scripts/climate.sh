# climate: how hot the board is, and a Pi's flags for throttling. Either may be empty.
section temperature
cat /sys/class/thermal/thermal_zone0/temp 2>/dev/null || :
section throttled
cat /sys/devices/platform/soc/soc:firmware/get_throttled 2>/dev/null || vcgencmd get_throttled 2>/dev/null || :
