#include <stdio.h>
#include <string.h>

enum { CAPACITY = 1 << 15 };

static struct {
    char word[16];
    long count;
} table[CAPACITY];

int main(void) {
    const char *letters = "sphinxofblackquartzjudgemyvow";
    long size = 0, count = 0;
    for (long turn = 0; turn < 2000000; turn++) {
        char word[16] = {0};
        memcpy(word, letters + turn % 23, 5);
        word[5] = ':';
        int number = turn % 499;
        for (char *digit = word + 6 + (number > 9) + (number > 99); digit > word + 5; number /= 10) {
            *digit-- = '0' + number % 10;
        }
        unsigned hash = 2166136261;
        for (const char *next = word; *next; next++) hash = (hash ^ *next) * 16777619;
        while (table[hash %= CAPACITY].count && strcmp(table[hash].word, word)) hash++;
        if (table[hash].count == 0) {
            strcpy(table[hash].word, word);
            size++;
        }
        count = ++table[hash].count;
    }
    printf("%ld\n%ld\n", size, count);
}
