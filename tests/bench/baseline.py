"""The yardstick: one empty unary gRPC call a decision, on every core, with no game behind it."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import grpc

SECONDS = 4


def decisions_a_second():
    this = [sys.executable, __file__]
    with tempfile.TemporaryDirectory() as folder:
        callers = [
            subprocess.Popen([*this, "call", f"unix:{folder}/{core}"], stdout=subprocess.PIPE)
            for core in range(os.cpu_count())
        ]
        return sum(float(caller.communicate()[0]) for caller in callers)


def call(address):
    server = subprocess.Popen([sys.executable, __file__, "serve", address], stdin=subprocess.PIPE)
    with grpc.insecure_channel(address, [("grpc.initial_reconnect_backoff_ms", 100)]) as channel:
        decide = channel.unary_unary("/Baseline/Decide")
        decide(b"", timeout=30, wait_for_ready=True)
        time.sleep(0.5)  # until the other cores' pairs have started too
        decisions, begun = 0, time.perf_counter()
        while time.perf_counter() < begun + SECONDS:
            decide(b"x" * 48, timeout=5)
            decisions += 1
        print(decisions / (time.perf_counter() - begun))
    server.communicate()


def serve(address):
    methods = {"Decide": grpc.unary_unary_rpc_method_handler(lambda *_: b"pass")}
    service = grpc.method_handlers_generic_handler("Baseline", methods)
    server = grpc.server(ThreadPoolExecutor(1), [service])
    server.add_insecure_port(address)
    server.start()
    sys.stdin.read()
    server.stop(None)


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
