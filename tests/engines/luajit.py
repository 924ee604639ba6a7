"""Fluent Bit's generated script, on LuaJIT, called as its Lua filter calls it."""

from dataclasses import replace

from denylog.generators.fluent_bit import tags
from denylog.generators.fluent_bit.script import SAMPLE_COUNTER, script
from denylog.generators.settings import Settings
from tests.engines import Result
from tests.support import lacking


def runtime():
    try:
        from lupa.luajit21 import LuaRuntime
    except ImportError:
        lacking("lupa has no LuaJIT here")
    return LuaRuntime(encoding=None)


class Filter:
    """The script, loaded. A warning from it, such as of a Lua error, fails the test."""

    def __init__(self, plan, settings):
        self.lua, self.warnings = runtime(), []
        self.lua.globals().io.stderr = self.lua.table_from({b"write": self._warn})
        self.lua.execute(script(plan, settings).encode())

    def _warn(self, _, *parts):
        self.warnings.append(b"".join(parts).decode(errors="replace"))

    def _to_lua(self, value):
        if isinstance(value, dict):
            return self.lua.table_from({self._to_lua(k): self._to_lua(v) for k, v in value.items()})
        if isinstance(value, list):
            return self.lua.table_from([self._to_lua(item) for item in value])
        return value.encode(errors="surrogatepass") if isinstance(value, str) else value

    def call(self, record, tag="app"):
        """Fluent Bit's return code, and what takes the record's place."""
        code, _, result = self.lua.globals().denylog(tag.encode(), 0, self._to_lua(record))
        assert not self.warnings
        return code, result

    def tick(self, tag):
        _, batch = self.call({}, tag)
        return [
            {key.decode(): v.decode() if isinstance(v, bytes) else v for key, v in record.items()}
            for record in (batch.values() if batch else ())
        ]


def run(plan, inputs, folder):
    records = any(isinstance(item, dict) for item in inputs)
    settings = Settings(inputs=("app",), field="message") if records else Settings()
    lua = Filter(replace(plan, max_series=len(inputs) + 1), settings)
    labels = {counter.name: counter.labels for counter in plan.counters}
    lua.tick(tags.COUNTS)

    def result(item):
        lua.call(item if records else {"log": item})
        events = lua.tick(tags.EVENTS)
        series = [
            (count["_metric"], *(count[name] for name in labels[count["_metric"]]))
            for count in lua.tick(tags.COUNTS)
            if count["_metric"] != SAMPLE_COUNTER.name
        ]
        assert len(events) <= 1 and len(series) <= 1
        return Result(events[0] if events else None, series[0] if series else None)

    return list(map(result, inputs))
