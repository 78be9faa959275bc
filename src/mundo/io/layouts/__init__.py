"""The table formats, each a short declaration for `io.table`."""
