"""The installed wheel against a real browser. TestClients in e2e sets the stage and runs this."""

import os
import types
import typing
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from skeg import SkegError, Tab

SITE = os.environ["SITE"]


def misfits(value, kind, place):
    """Where a value is not of the type that the client promises."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if typing.is_typeddict(kind) and isinstance(value, dict):
        fields = typing.get_type_hints(kind)
        yield from (f"{place}.{key} is missing" for key in kind.__required_keys__ - value.keys())
        for key, inner in value.items():
            yield from misfits(inner, fields.get(key, type(...)), f"{place}.{key}")
    elif origin in (typing.Union, types.UnionType):
        yield from min((list(misfits(value, part, place)) for part in parts), key=len)
    elif origin in (list, dict) and isinstance(value, origin):
        for item in value.values() if origin is dict else value:
            yield from misfits(item, parts[-1], f"{place}[]")
    elif not (kind in (typing.Any, type(value)) or value in parts or (kind is float and type(value) is int)):
        yield f"{place} is {value!r}"


class Client(unittest.TestCase):
    def setUp(self):
        self.tab = Tab()
        self.tab.open(SITE)

    def failure(self, method, *args, **named):
        with self.assertRaises(SkegError) as caught:
            method(*args, **named)
        return caught.exception

    def test_an_action_tells_its_effect(self):
        words = '--json "Ærø" 山\\ $HOME'
        self.assertEqual(self.tab.fill("input", words).data["outcome"], "confirmed")
        self.assertEqual(self.tab.get_value("input").data["value"], words)
        paid = self.tab.click("#pay")
        self.assertEqual(paid.data["effect"]["requests"][0]["status"], 404)
        self.assertIn('Clicked button "Pay"', str(paid))

    def test_errors_have_codes(self):
        error = self.failure(self.tab.click, "#absent", timeout_ms=200)
        self.assertEqual((error.code, error.acted), ("not_found", False))
        self.assertIn("snapshot", error.next)
        steps = [{"command": "click", "args": {"target": "#pay"}}, {"command": "eval", "args": {"script": "no("}}]
        error = self.failure(self.tab.batch, steps=steps)
        self.assertEqual((error.code, error.acted, error.data["steps"][0]["success"]), ("script_error", True, True))
        self.assertEqual(self.failure(Tab(flags=["--read-only"]).click, "#pay").code, "refused")
        self.assertEqual(self.failure(Tab(flags=["--nonsense"]).get_url).code, "bad_argument")
        self.assertEqual(self.failure(Tab(binary="/absent/skeg").get_url).code, "daemon_error")

    def test_threads_share_a_tab(self):
        with ThreadPoolExecutor() as pool:
            self.assertEqual([reply.data["result"] for reply in pool.map(self.tab.eval, "123")], [1, 2, 3])

    def test_paths_start_in_the_working_directory(self):
        self.tab.screenshot(path=Path("page.png"))
        self.assertTrue(Path("page.png").read_bytes().startswith(b"\x89PNG"))

    def test_replies_are_of_their_types(self):
        tab = self.tab
        for method, args, named in [
            (tab.reload, [], {"look": True}),
            (tab.snapshot, [], {"interactive": True}),
            (tab.read, [], {}),
            (tab.find_text, ["Pay"], {}),
            (tab.get_box, ["#pay"], {}),
            (tab.get_attr, ["#pay", "absent"], {}),
            (tab.tab, [], {}),
            (tab.console, [], {}),
            (tab.errors, [], {"clear": True}),
            (tab.network_requests, [], {}),
            (tab.cookies_get, [], {}),
            (tab.storage_local_get, ["absent"], {}),
            (tab.dialog_status, [], {}),
            (tab.vitals, [], {}),
        ]:
            (promised,) = typing.get_args(typing.get_type_hints(method)["return"])
            with self.subTest(method.__name__):
                self.assertEqual(list(misfits(method(*args, **named).data, promised, "data")), [])
        self.assertEqual(list(misfits({"a": [1]}, dict[str, list[str]], "wrong")), ["wrong[][] is 1"])


if __name__ == "__main__":
    unittest.main()
