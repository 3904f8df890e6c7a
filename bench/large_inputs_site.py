"""The web of large_inputs.sh: every name leads to this server, on loopback.

It writes the time of its first request to the file that its argument names.
"""

import base64
import http.server
import itertools
import os
import pathlib
import socket
import sys
import threading
import time

first_request = pathlib.Path(sys.argv[1])
link_numbers = itertools.count()


def answer_dns(server: socket.socket) -> None:
    loopback_record = bytes.fromhex("c00c 0001 0001 00000e10 0004 7f000001")
    while True:
        query, client = server.recvfrom(512)
        question = query[12:query.index(0, 12) + 5]
        wants_ipv4 = question[-4:-2] == b"\0\1"
        head = query[:2] + bytes([0x81, 0x80, 0, 1, 0, wants_ipv4, 0, 0, 0, 0])
        server.sendto(head + question + loopback_record * wants_ipv4, client)


class Site(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if not first_request.exists():
            first_request.write_text(f"{time.time()}\n")
        host = self.headers["Host"]
        numbers = itertools.islice(link_numbers, {"links.test": 1000, "heavy.test": 2}.get(host, 0))
        body = "".join(f'<a href="/topic-{n % 997}/an-article-{n}.html">More</a>' for n in numbers).encode()
        if host == "heavy.test":  # Its pages hardly compress.
            body += b"<p>" + self.path.encode() * 50 + b"<!--" + base64.b64encode(os.urandom(24_000)) + b"-->"
        self.send_response(404 if self.path.endswith((".txt", ".xml")) else 200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, *_: object) -> None:
        pass  # A crawl that ends resets its connections.


dns = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
dns.bind(("127.0.0.1", 53))
threading.Thread(target=answer_dns, args=[dns], daemon=True).start()
web = Server(("127.0.0.1", 80), Site)
first_request.with_suffix(".ready").touch()
web.serve_forever()
