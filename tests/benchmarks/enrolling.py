"""Thirty hosted visitors enrol three photos each, at once (Linux; about a minute).

    python -m tests.benchmarks.enrolling [--visitors 30]

The visitors run on the server's cores, so the waits include their share.
"""

import argparse
import asyncio
import os
import time
from contextlib import AsyncExitStack
from pathlib import Path

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.benchmarks.common import DATA, print_table
from tests.browser.driver import serving


class Student:
    """Speaks Streamlit's own protocol. `ids` holds the controls of the last page, by label."""

    def __init__(self, server, socket, number):
        self.server, self.socket, self.name = server, socket, f"Student {number}"
        self.photos = [DATA / f"georgia_tech/s{number:02}/{i:02}.jpg" for i in (5, 8, 11)]
        self.ids, self.toasts, self.session = {}, [], ""

    async def until(self, kind):
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            assert not element.HasField("exception")
            self.session = message.new_session.initialize.session_id or self.session
            self.toasts += [element.toast.body] if element.HasField("toast") else []
            for control in (element.button, element.file_uploader, element.text_input):
                self.ids[control.label] = control.id
            if message.WhichOneof("type") == kind:
                return message

    async def rerun(self, *states, task="Enrol"):
        request = BackMsg()
        request.rerun_script.page_name = "identify"
        request.rerun_script.query_string = f"identify.task={task}"
        for state in states:
            request.rerun_script.widget_states.widgets.add(**state)
        await self.socket.send(request.SerializeToString())
        await self.until("script_finished")

    async def upload(self, photos):
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.extend(photo.name for photo in photos)
        await self.socket.send(request.SerializeToString())
        places = (await self.until("file_urls_response")).file_urls_response.file_urls
        await asyncio.to_thread(self.put, photos, places)
        files = {"uploaded_file_info": [{"file_id": place.file_id} for place in places]}
        await self.rerun({"id": self.ids["Upload photos"], "file_uploader_state_value": files})

    def put(self, photos, places):
        with requests.Session() as browser:
            browser.trust_env = False
            browser.get(f"{self.server.url}/_stcore/health")
            headers = {"X-Xsrftoken": browser.cookies["_streamlit_xsrf"]}
            for photo, place in zip(photos, places):
                file = {"file": (photo.name, photo.read_bytes())}
                address = self.server.url + place.upload_url
                browser.put(address, files=file, headers=headers).raise_for_status()

    async def enrol(self):
        label = next(label for label in reversed(self.ids) if label.startswith("Enrol "))
        await self.rerun(
            {"id": self.ids["Name"], "string_value": self.name},
            {"id": self.ids[label], "trigger_value": True},
        )
        assert f"Enrolled 3 photos of {self.name}" in self.toasts[-1]


def processor_seconds(server):
    ticks = Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


async def measure(server, label, students, step, spread=0):
    """Each takes the step, at even intervals over `spread` seconds."""

    async def waited(place, student):
        await asyncio.sleep(spread * place / len(students))
        start = time.perf_counter()
        await step(student)
        return time.perf_counter() - start

    before = processor_seconds(server)
    waits = await asyncio.gather(*(waited(*each) for each in enumerate(students)))
    each = 1000 * (processor_seconds(server) - before) / len(students)
    return label, *(f"{wait:.2f}" for wait in np.percentile(waits, [50, 95])), f"{each:.0f}"


async def lesson(server, visitors, spread):
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    options = {"subprotocols": ["streamlit"], "max_size": None, "ping_interval": None}
    async with AsyncExitStack() as stack:
        students = []
        for number in range(1, visitors + 1):
            socket = connect(address, origin=server.url, proxy=None, **options)
            students.append(Student(server, await stack.enter_async_context(socket), number))
            await students[-1].rerun(task="Identify")  # as the page opens
            await students[-1].rerun()
        when = f"within {spread} s" if spread else "in the same instant"
        steps = {"Upload three photos": lambda s: s.upload(s.photos), "Enrol": Student.enrol}
        return [
            await measure(server, f"{label}, {when}", students, step, spread)
            for label, step in steps.items()
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--visitors", type=int, default=30, choices=range(1, 51), metavar="1-50")
    visitors = parser.parse_args().visitors
    with serving("--host", "127.0.0.1") as server:
        rows = [row for spread in (0, 5) for row in asyncio.run(lesson(server, visitors, spread))]
    print_table(["Step", "Median wait, s", "p95, s", "Server processor ms, each"], rows)
