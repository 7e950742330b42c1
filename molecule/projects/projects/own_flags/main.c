#include <stdio.h>
#include <sys/types.h>
#include <zlib.h>

int main(void) {
#ifdef __arm__
    printf("Arm, off_t %zu, zlib %s and %s\n", sizeof(off_t), ZLIB_VERSION, zlibVersion());
#endif
}
