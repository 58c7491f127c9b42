"""Building the two zips: what students download, and what Gradescope takes."""
