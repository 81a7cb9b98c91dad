"""Every limit on input, each set well above what real sites bring."""

PAGE_BYTES = 16 * 1024 * 1024
NESTING_DEPTH = 400
TABLE_SPAN = 1_000
TABLE_CELLS = 2_000_000
