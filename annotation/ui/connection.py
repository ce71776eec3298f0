"""Keep Streamlit from covering the page with a dialog when its own connection drops.

That dialog would stop a person mid-sentence, though our components keep their work and say
themselves what is not yet saved. The only switch for it is in the host configuration, which
Streamlit's front end fetches from a route that an app may not replace.
"""

import json

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class NoErrorDialogs:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not scope["path"].endswith("/_stcore/host-config"):
            await self._app(scope, receive, send)
            return
        messages: list[Message] = []

        async def hold(message: Message) -> None:
            messages.append(message)

        MutableHeaders(scope=scope)["Accept-Encoding"] = "identity"
        await self._app(scope, receive, hold)
        start, body = messages[0], b"".join(message.get("body", b"") for message in messages)
        if start["status"] == 200:
            body = json.dumps({**json.loads(body), "blockErrorDialogs": True}).encode()
            MutableHeaders(scope=start)["Content-Length"] = str(len(body))
        await send(start)
        await send({"type": "http.response.body", "body": body})
