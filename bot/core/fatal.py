"""The one way in which the program gives up."""


class Fatal(Exception):
    """The operator must fix something. The message is one line that says what, and it holds no secret."""
