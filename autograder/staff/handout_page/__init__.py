"""README.html: the handout as one web page, with small runs that the reader steps through.

`runs` records a run that a section asks for, `steps` writes it as a table for print and for
README.md, and `page` makes the page. Each run is shown by the replay's own player, in a frame.
"""
