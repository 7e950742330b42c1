#!/bin/sh
./diary | grep entries
