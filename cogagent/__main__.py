"""``python -m cogagent``."""

from cogagent.cli import main

if __name__ == "__main__":
    main()
