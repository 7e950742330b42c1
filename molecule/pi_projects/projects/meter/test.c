#include <stdlib.h>
#include <unistd.h>

/* It passes only in a login's session, and so not on the builder. A file in the home makes it fail. */
int main(void) { return chdir(getenv("HOME")) || access("crossfleet", F_OK) || !access("fail", F_OK); }
