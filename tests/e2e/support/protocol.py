"""Talking to a served game."""
import json
import threading

from support import Case

CHECK = {"type": "check"}


def command(name, /, **args):
    return {"type": "command", "command": name, **({"args": args} if args else {})}


def as_lines(requests):
    """A string is sent as it is."""
    return "".join((each if isinstance(each, str) else json.dumps(each)) + "\n"
                   for each in requests)


def parse(line):
    """Stricter than json.loads, which takes NaN and lone surrogates."""
    response = json.loads(line)
    json.dumps(response, allow_nan=False, ensure_ascii=False).encode()
    return response


class ServedCase(Case):
    def serve(self, game, requests, *options, status=0):
        """Sends all the requests at once, and returns the responses."""
        result = self.call(game, "--serve", *options, stdin=as_lines(requests), status=status)
        return [parse(line) for line in result.stdout.split("\n")[:-1]]

    def start_serving(self, game, *options):
        """Starts a conversation, which fails rather than hangs if a response never comes."""
        process = self.spawn(game, "--serve", *options)
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        return process

    def send(self, process, *requests):
        process.stdin.write(as_lines(requests))
        process.stdin.flush()

    def ask(self, process, request):
        self.send(process, request)
        return parse(process.stdout.readline())
