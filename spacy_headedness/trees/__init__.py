"""The tree, its batched form, and the transforms that follow from heads."""
