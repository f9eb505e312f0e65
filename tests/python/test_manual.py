"""The manual's page, and the example."""

import contextlib
import doctest
import io
import re
import runpy
import unittest

from support import SOURCE, scratch


class Manual(unittest.TestCase):
    def test_the_page_can_be_typed_in(self):
        page = SOURCE / "doc/how-to/python.md"
        text = re.sub(r"^```.*", "", page.read_text("utf-8"), flags=re.MULTILINE)
        session = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
        with scratch():
            failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
        self.assertEqual(failed, 0)
        self.assertGreater(tried, 20)

    def test_the_example_stops_within_what_friction_allows(self):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            runpy.run_path(str(SOURCE / "examples/braking.py"), run_name="__main__")
        stops = {
            float(m): bias
            for bias, m in re.findall(r"bias (\S+) stops in (\S+)", printed.getvalue())
        }
        least = (80 / 3.6) ** 2 / (2 * 9.81)
        self.assertTrue(least * 0.95 < min(stops) < max(stops) < 3 * least, printed.getvalue())
        self.assertIn(f"front_rear_bias: {stops[min(stops)]}\n", printed.getvalue())
