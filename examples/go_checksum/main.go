// Checksum prints zlib's checksum of its argument.
package main

// #cgo pkg-config: zlib
// #include <stdlib.h>
// #include <zlib.h>
import "C"

import (
	"fmt"
	"os"
	"runtime"
)

func checksum(data []byte) uint32 {
	copied := C.CBytes(data)
	defer C.free(copied)
	return uint32(C.crc32(0, (*C.Bytef)(copied), C.uInt(len(data))))
}

func main() {
	fmt.Printf("%08x on %s\n", checksum([]byte(os.Args[1])), runtime.GOARCH)
}
