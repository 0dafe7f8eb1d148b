"""The node canvas: the only user of NodeGraphQt. It mirrors the project, and turns gestures into edits."""
