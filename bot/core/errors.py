"""The two errors that are meant to be read: one by a member, one by the operator."""


class Refusal(Exception):
    """A request that cannot be granted. Nothing has changed.

    The message is for the member: it names the cause and says what to do. It is plain text, never markup, so it may
    quote what the member typed.
    """

    def __reduce__(self) -> tuple[object, ...]:
        """So that it comes back from a worker whole. By default a subclass would be called with only its message."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class Fatal(Exception):
    """The operator must fix something. The message is one line that says what, and it holds no secret."""
