"""The page that `--replay` writes: one HTML file, put together from those in this folder."""
