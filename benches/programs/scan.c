#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    const char *phrase = "an ant and a banana ";
    char *text = NULL;
    size_t length = 0, capacity = 0, found = 0;
    for (long turn = 0; turn < 2000000; turn++) {
        size_t more = strlen(phrase) - turn % 17;
        if (length + more > capacity) text = realloc(text, capacity = 2 * (length + more));
        memcpy(text + length, phrase + turn % 17, more);
        length += more;
    }
    for (size_t index = 0; index + 2 <= length; index++) found += memcmp(text + index, "an", 2) == 0;
    printf("%zu\n", found);
    free(text);
}
