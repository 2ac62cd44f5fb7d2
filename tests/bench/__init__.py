"""The benchmark: `make bench`. Its figures are ratios from one run, so it is never a test."""
