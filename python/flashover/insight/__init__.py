"""`flashover qualify`, `profile` and `compare`. The library does the sums; this shows them."""
