#define PCRE2_CODE_UNIT_WIDTH 8
#include <bsd/string.h>
#include <cblas.h>
#include <magic.h>
#include <pcre2.h>
#include <stdio.h>

int main(void) {
    char letters[4], version[40];
    double left[] = {1, 2}, right[] = {3, 4};
    magic_t magic = magic_open(MAGIC_MIME_TYPE);
    if (magic_load(magic, NULL)) return puts(magic_error(magic));
    strlcpy(letters, "abcdef", sizeof letters);
    pcre2_config(PCRE2_CONFIG_VERSION, version);
    const char *kind = magic_buffer(magic, "GIF89a\1\0\1\0\0\0\0", 13);
    printf("%s, %g, %s, PCRE2 %s\n", letters, cblas_ddot(2, left, 1, right, 1), kind, version);
}
