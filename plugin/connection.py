"""One HTTP connection, where aiohttp's own does not suit a sidecar."""

import asyncio
import logging

from aiohttp import StreamReader, web
from aiohttp.http import HttpProcessingError


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A sender's mistake gets an answer, and needs no traceback."""
    theirs = (ConnectionError, HttpProcessingError, web.RequestPayloadError)
    return not (record.exc_info and isinstance(record.exc_info[1], theirs))


_LOGGER = logging.getLogger(__name__)
_LOGGER.addFilter(_is_our_fault)


class Connection(web.RequestHandler):
    """It outlives the sender's last byte, so that a batch that is cut off can be told so."""

    def __init__(self, server: web.Server, idle_seconds: float) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            keepalive_timeout=idle_seconds,
            auto_decompress=False,
            logger=_LOGGER,
            access_log=None,  # type: ignore[arg-type]
        )
        self.body: StreamReader | None = None
        """That of the batch under way."""
        self._hung_up = False

    def abandoned(self) -> bool:
        return self._hung_up or self.transport is None

    def eof_received(self) -> bool:  # type: ignore[override]
        self._hung_up = True
        # The request that came with the last bytes may not have reached its handler yet.
        asyncio.get_running_loop().call_later(0.1, self._wind_up)
        return self.ssl_context is None

    def _wind_up(self) -> None:
        if self.body is None:
            self.force_close()
        else:
            self.body.set_exception(ConnectionResetError())
            self.close()
