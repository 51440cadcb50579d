"""How every command runs and ends."""

import errno
import gc
import sys
from collections.abc import Callable

from engine.errors import InputError

_FIXABLE_BY_USER = {
    errno.EACCES,
    errno.EDQUOT,
    errno.EEXIST,
    errno.EISDIR,
    errno.ENAMETOOLONG,
    errno.ENOSPC,
    errno.ENOTDIR,
    errno.EPERM,
    errno.EROFS,
}


def run(main: Callable[[], object]) -> None:
    """Call ``main``. A fault that the user can fix exits 2 with its message, and Ctrl-C exits 130."""
    gc.set_threshold(100_000)  # The usual setting spends most of a second scanning PyTorch while it is imported.
    try:
        main()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if error.errno not in _FIXABLE_BY_USER:
            raise
        print(f"{error.strerror}: {error.filename}" if error.filename else error.strerror, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
