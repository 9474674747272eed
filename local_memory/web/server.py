"""Starting the page's server, and a browser on it."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable

from local_memory import loopback
from local_memory.errors import LocalMemoryError
from local_memory.store.places import Places
from local_memory.web.access import Keys
from local_memory.web.app import create

USUAL_PORT = 7412  # a browser keeps the chosen theme by port


def run(folder: str, port: int | None, announce: Callable[[str], None], *, browser: bool) -> None:
    """Serve the memory of `folder` until interrupted. `announce` hears the address, token included."""
    with _listener(port) as listener:
        port, keys = listener.getsockname()[1], Keys()
        address = f"http://{loopback.ADDRESS}:{port}/?token="
        app = create(Places(folder).root, port, keys)
        announce(address + keys.token)
        if browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=(address + keys.ticket(),), daemon=True).start()
        # Leaving a slow view unanswered is no fault.
        logging.getLogger("uvicorn.error").addFilter(lambda record: "graceful" not in str(record.msg))
        loopback.serve(app, listener)


def _listener(port: int | None) -> socket.socket:
    if port is not None:
        return loopback.bind(port)
    try:
        return loopback.bind(USUAL_PORT)
    except LocalMemoryError:
        return loopback.bind(0)


def _has_screen() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return named or sys.platform in ("darwin", "win32")
