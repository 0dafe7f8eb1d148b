"""Finding a filter: the toolbox, the search that opens on the canvas, and each filter's help."""
