"""Running the course: the command line, and the care of its notebooks."""
