"""What surrounds the canvas: the start page, the menus, the docks and the small panels."""
