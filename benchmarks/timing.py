"""What the benchmarks of lookups and of the service share."""

import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from common import KGT, timed

SMALL, LARGE = "en_bbc", "en_simplewiki"


def medians(calls: Sequence[Callable[[Any], object]], inputs: Sequence[Any]) -> list[float]:
    """Milliseconds for each call, taken in turns so that all meet the same conditions."""
    for item in inputs:
        for call in calls:
            call(item)
    times = [[timed(lambda c=call, i=item: c(i))[1] for call in calls] for item in inputs]
    return [1000 * statistics.median(column) for column in zip(*times, strict=True)]


@contextmanager
def service(*options: str) -> Iterator[int]:
    """The port of a `kgt serve` on loopback."""
    environment = {name: value for name, value in os.environ.items() if name != "KGT_TOKEN"}
    command = [*KGT, "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            port = int(re.search(r":(\d+)/", process.stderr.readline())[1])
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr]).start()
            yield port
        finally:
            process.terminate()
            process.wait()


def get(
    connection: http.client.HTTPConnection, path: str, body: object = None, **parameters: object
) -> tuple[int, object]:
    """The status and the answer. With a `body`, the request is a POST."""
    method, sent = ("GET", None) if body is None else ("POST", json.dumps(body))
    headers = {"Content-Type": "application/json"} if sent else {}
    connection.request(method, f"/api/{path}?{urlencode(parameters)}", sent, headers)
    response = connection.getresponse()
    return response.status, json.loads(response.read())
