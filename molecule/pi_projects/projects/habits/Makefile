# Installs as projects do that were only ever built on their Pi.
PREFIX ?= /usr/local
CFLAGS = -DPREFIX='"$(PREFIX)"'

habits: habits.c

install: habits
	install habits report pins $(PREFIX)/bin
	install -d -o pi -g gpio /home/pi/habits/logs $(PREFIX)/share/habits/var /var/www/html /usr/local/lib/site_perl
	touch /home/pi/habits/logs/.gitkeep
	echo 0 >$(PREFIX)/share/habits/var/count
	echo 0 >/var/lib/habits.db
	printf '#!/bin/sh\necho new\n' >/home/pi/habits/step && chmod +x /home/pi/habits/step
	echo beep >/home/pi/habits/a.wav
	echo welcome >/var/www/html/index.html
	printf 'ROOM=kitchen\r\n' >/etc/default/habits
	echo 'package Pins; sub count { 40 } 1;' >/usr/local/lib/site_perl/Pins.pm
