/* The binary tree over a growing row of values of type `tree_node`: a subtree for each bit of their count. */
typedef struct forest {
    ulong count;
    tree_node roots[48];
} forest;

INLINE void plant(forest *row, tree_node value) {
    int level = 0;
    for (; row->count >> level & 1; level++)
        value = merge(row->roots[level], value);
    row->roots[level] = value;
    row->count++;
}

INLINE tree_node total_of_forest(const forest *row) {
    if (row->count == 0)
        return nothing();
    int level = 0;
    while (!(row->count >> level & 1))
        level++;
    tree_node total = row->roots[level];
    while (row->count >> ++level)
        if (row->count >> level & 1)
            total = merge(row->roots[level], total);
    return total;
}
