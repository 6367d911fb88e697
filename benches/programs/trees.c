#include <stdio.h>
#include <stdlib.h>

typedef struct Tree {
    struct Tree *left, *right;
} Tree;

static Tree *build(int depth) {
    Tree *tree = malloc(sizeof *tree);
    *tree = depth ? (Tree){build(depth - 1), build(depth - 1)} : (Tree){0};
    return tree;
}

static long count_and_free(Tree *tree) {
    long count = tree->left ? 1 + count_and_free(tree->left) + count_and_free(tree->right) : 1;
    free(tree);
    return count;
}

int main(void) {
    Tree *kept = build(16);
    long total = 0;
    for (int turn = 0; turn < 600; turn++) total += count_and_free(build(12));
    printf("%ld\n", total + count_and_free(kept));
}
