"""Every fault that phonodsl reports to its user, and its one kind of warning."""


class PhonodslError(Exception):
    """A fault in what the user gave. The message is complete: show it as it is."""


class LimitError(PhonodslError):
    """Input past a stated limit. The message names the cause and the way out."""


class UnknownSegmentError(PhonodslError):
    """Words with a symbol that is not in the model's inventory."""


class PhonodslWarning(UserWarning):
    """Something the user should know about a result, such as words that were left out."""


class Cancelled(KeyboardInterrupt):
    """The job's reporter asked it to stop. It ends just as it does on Ctrl-C."""
