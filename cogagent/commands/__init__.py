"""One module for each command, with ``configure(parser)`` and ``main(args)``. Heavy imports wait for ``main``."""
