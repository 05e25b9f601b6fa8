"""The `publish` program: the command line, in a process of its own."""

import gc

# Loading makes many objects and no garbage, and the default of 700 would look through them again and again.
gc.set_threshold(100_000)

from publisher.cli.main import main  # noqa: E402

if __name__ == "__main__":
    main()
