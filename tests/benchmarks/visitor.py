"""A visitor without a browser, speaking Streamlit's own protocol to a server on loopback."""

import time
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


def owner_cookie(server):
    """What a browser gets for opening the address that the server printed."""
    address = urlsplit(server.owner_url)
    with closing(HTTPConnection(address.netloc)) as connection:
        connection.request("GET", f"{address.path or '/'}?{address.query}")
        return connection.getresponse().getheader("Set-Cookie", "").partition(";")[0]


@asynccontextmanager
async def visiting(server):
    """Yields `visit(page, query, click)`, which returns the seconds until the server finished."""
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    buttons = {}

    async def visit(page, query="", click=None):
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = page, query
        if click:
            request.rerun_script.widget_states.widgets.add(
                id=buttons.pop(click), trigger_value=True
            )
        start = time.perf_counter()
        await socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await socket.recv())
            element = message.delta.new_element
            assert not element.HasField("exception"), f"/{page}?{query} failed"
            if element.HasField("button"):
                buttons[element.button.label] = element.button.id
            if message.WhichOneof("type") == "script_finished":
                taken = time.perf_counter() - start
                return taken + (await visit(page, query, "Run") if "Run" in buttons else 0)

    async with connect(
        address,
        origin=server.url,
        additional_headers={"Cookie": owner_cookie(server)},
        subprotocols=["streamlit"],
        max_size=None,
        proxy=None,
        ping_interval=None,
    ) as socket:
        yield visit
