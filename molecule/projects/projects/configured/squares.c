#include <stdio.h>

int main(void) {
    for (int number = 0; number < 10; number++) printf("%d,\n", number * number);
}
