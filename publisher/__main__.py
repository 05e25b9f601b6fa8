"""The `publish` program: the command line, in a process of its own."""

from publisher.cli import startup


def main() -> None:
    startup.hasten()
    from publisher.cli.main import main

    main()


if __name__ == "__main__":
    main()
