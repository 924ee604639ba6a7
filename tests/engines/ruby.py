"""Fluentd's generated prefilter and rules, on plain Ruby."""

import json
import subprocess

from denylog.generators.fluentd.plugin_files import plugin_files
from denylog.generators.settings import Settings
from tests.engines import Result
from tests.support import need

DRIVER = """
require "json"
%w[prefilter rules].each { |name| require File.join(ARGV[0], "denylog_#{name}") }
include Denylog

# JSON.parse would mangle a lone surrogate, so every text comes as its bytes.
def decode(value)
  case value
  when String then [value].pack("H*").force_encoding("UTF-8")
  when Hash then value.to_h { |key, its| [decode(key), decode(its)] }
  when Array then value.map { |its| decode(its) }
  else value
  end
end

items = $stdin.each_line.map { |line| decode(JSON.parse(line)) }
likely = Prefilter.lines(items) if items.first.is_a?(String)
items.each_with_index do |item, index|
  record = item.is_a?(Hash) ? item : nil
  text = record ? record["message"] : item
  text = "" unless text.is_a?(String)
  event = series = nil
  if record ? Prefilter.record?(text, record) : likely[index]
    series = Rules.run(text, record ? "record" : "file", record) { |found| event = found }
  end
  puts JSON.generate([event, series && series.force_encoding("UTF-8").split("\\t", -1)])
end
"""


def encode(value):
    if isinstance(value, dict):
        return {encode(key): encode(its) for key, its in value.items()}
    if isinstance(value, list):
        return list(map(encode, value))
    if isinstance(value, str):
        value = value.encode(errors="surrogatepass")
    return value.hex() if isinstance(value, bytes) else value


def ruby(*args, stdin):
    """The lines of JSON that Ruby prints. A warning from it is a failure."""
    done = subprocess.run([need("ruby"), *args], input=stdin.encode(), capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def run(plan, inputs, folder):
    (folder / "plugin").mkdir(parents=True, exist_ok=True)
    attached = any(isinstance(item, dict) for item in inputs)
    for name, text in plugin_files(plan, Settings(inputs=("**",) * attached)).items():
        (folder / name).write_text(text)
    lines = "".join(json.dumps(encode(item)) + "\n" for item in inputs)
    names = {counter.kind: counter.name for counter in plan.counters}
    return [
        Result(event, series and (names[series[0]], *series[1:]))
        for event, series in ruby("-e", DRIVER, folder / "plugin", stdin=lines)
    ]
