"""`python -m phonodsl`, for machines where the `phonodsl` command is not on the path."""

from phonodsl.cli.main import main

if __name__ == "__main__":
    main()
