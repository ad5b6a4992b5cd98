"""The errors that any layer may raise or catch."""


class Refusal(Exception):
    """A request that cannot be granted. Nothing has changed.

    The message is for the member: it names the cause and says what to do. It is plain text, never markup, so it may
    quote what the member typed.
    """

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickle without calling `__init__`, whose arguments differ in subclasses. Workers send refusals back."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class Fatal(Exception):
    """The operator must fix something. The message is one line that says what, and it holds no secret."""


class Unavailable(Exception):
    """The database is full, locked or out of reach, which may pass. The message is the cause, for the operator."""

    after_commit = False
    """Part of the failed task's work is saved, or may be, so repeating it could do that part twice."""


DAMAGE = (Refusal, ValueError, LookupError, TypeError, AssertionError)
"""What reading or replaying a damaged record raises."""
