"""What differs between Pulsar releases: their jars, their Java and their log layouts."""

from tests.lab.jvm import Java, numbers
from tests.lab.maven import FILES, classpath

PULSAR = "org.apache.pulsar"
LOG4J = "org.apache.logging.log4j"
LOGGING = [f"{LOG4J}:log4j-{part}" for part in ("core", "layout-template-json")]
EXCLUSIONS = ["io.etcd:*", f"{PULSAR}:jetcd-core-shaded"]

# Where a module was not to be had at a release's own version, the one that runs in its place.
PROXIES = {"3.3.2": "3.3.5", "4.0.7": "4.0.6"}
PINS = {"4.0.6": [f"{PULSAR}:pulsar-opentelemetry:4.0.7"]}
DISTRIBUTED_LOG = "org.apache.distributedlog"  # Pulsar 5's functions worker links against it
OLDER_LOG = [
    f"{DISTRIBUTED_LOG}:distributedlog-{part}:4.17.3" for part in ("core", "common", "protocol")
]
ADMIN_TOOL = "4.0.6"


def _jars(module, version, bom, exclusions=()):
    release, pins = numbers(bom), PINS.get(bom, [])
    binding = "log4j-slf4j2-impl" if release >= (3, 3) else "log4j-slf4j-impl"
    logging = [*LOGGING, f"{LOG4J}:{binding}"]
    if release >= (5,):
        logging = [f"{artifact}:2.26.1" for artifact in [*logging, f"{LOG4J}:log4j-api"]]
        pins = [*pins, "com.fasterxml.jackson.core:jackson-annotations:2.21"]
        exclusions = [*exclusions, f"{DISTRIBUTED_LOG}:*"]
    artifacts = [f"{PULSAR}:{module}:{version}", *logging]
    return classpath(artifacts, [f"{PULSAR}:pulsar:{bom}"], pins, [*EXCLUSIONS, *exclusions])


def _java(home, version, jars):
    if numbers(version) >= (5,):
        return Java(home, jars + classpath(OLDER_LOG, exclusions=["*:*"]), minimum=21)
    return Java(home, jars)


def broker(home, version):
    return _java(home, version, _jars("pulsar-broker", version, version))


def proxy(home, version):
    own = _jars("pulsar-proxy", PROXIES.get(version, version), version, [f"{PULSAR}:*"])
    return _java(home, version, _jars("pulsar-broker", version, version) + own)


def admin_tool(home):
    return Java(home, _jars("pulsar-client-tools", ADMIN_TOOL, ADMIN_TOOL))


def appenders(version, logs, name):
    """The jars hold no log configuration: these are the layouts that each release ships with."""
    release = numbers(version)
    context = ""
    if release in ((4, 0, 13), (4, 2, 4)):
        context = " %X"
    elif release > (4, 2, 4) or (4, 0, 13) < release < (4, 1):
        context = "%equals{ %X}{ {}}{}"
    pattern = "%d{ISO8601_OFFSET_DATE_TIME_HHMM} [%t] %-5level %logger{36} - %msg" + context + "%n"
    found = [{"path": logs[f"{name}.log"], "pattern": pattern}]
    # ECS ships from 4.0.9, but the newest proxy that runs here goes with 4.0.7.
    if release >= (4, 0, 7):
        found.append({"path": logs[f"{name}.ecs.json"], "template": "classpath:EcsLayout.json"})
    if release >= (5,):
        found.append(
            {"path": logs[f"{name}.otel.json"], "template": (FILES / "otel.json").as_uri()}
        )
    return found
