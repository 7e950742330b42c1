package main

import (
	"hash/crc32"
	"testing"
)

func TestAgreesWithGo(t *testing.T) {
	for _, text := range []string{"a", "123456789"} {
		t.Run(text, func(t *testing.T) {
			if got, want := checksum([]byte(text)), crc32.ChecksumIEEE([]byte(text)); got != want {
				t.Errorf("got %08x, want %08x", got, want)
			}
		})
	}
}
