"""Each setup is a way to configure the cluster, and the scenarios that are played on it."""

from collections.abc import Callable
from typing import NamedTuple

from tests.lab.jvm import numbers, start_zookeeper
from tests.lab.maven import LabError
from tests.lab.pulsar import clients, functions, logins, providers, scenarios
from tests.lab.pulsar.stage import Stage


class Setup(NamedTuple):
    configure: Callable | None
    scenes: list[Callable]


def _anonymise(cluster, _):
    if numbers(cluster.version) < (4, 1, 1):
        raise LabError("The role anonymiser came with Pulsar 4.1.1.")
    for settings in (cluster.broker_settings, cluster.proxy_settings):
        settings["authenticationRoleLoggingAnonymizer"] = "SHA256"


def _authorize_in_proxy(cluster, stack):
    # The proxy then reads the metadata store, and two processes cannot share RocksDB.
    store = f"zk:{start_zookeeper(stack, cluster.java)}"
    cluster.arguments += ["--metadata-url", store]
    cluster.broker_settings["authenticateOriginalAuthData"] = True
    cluster.proxy_settings["authorizationEnabled"] = True
    cluster.proxy_settings |= {"metadataStoreUrl": store, "configurationMetadataStoreUrl": store}


REFUSALS = [
    scenarios.grants,
    scenarios.rest_calls,
    scenarios.policies,
    scenarios.role_pairs,
    scenarios.revocations,
    scenarios.crowd,
    logins.expiries,
    logins.websockets,
]
EVERYTHING = [
    *REFUSALS,
    scenarios.names,
    logins.bad_tokens,
    logins.no_credentials,
    clients.python_client,
    clients.java_client,
    scenarios.proxy_errors,
]
SETUPS = {
    "mtls": Setup(providers.configure_mtls, [providers.mtls]),
    "basic": Setup(providers.configure_basic, [providers.basic]),
    "anonymous": Setup(providers.configure_anonymous, [providers.anonymous]),
    "multi-role": Setup(providers.configure_multi_role, [providers.multi_role]),
    "anonymiser": Setup(_anonymise, REFUSALS),
    "proxy-authorization": Setup(_authorize_in_proxy, [scenarios.grants, logins.tunnel_expiries]),
    "functions": Setup(functions.configure, [functions.worker]),
}
DEFAULT = Setup(None, EVERYTHING)


def play(cluster, setup=None, from_start=False):
    stage = Stage(cluster, setup, from_start)
    for scene in SETUPS.get(setup, DEFAULT).scenes:
        scene(stage)
    return stage
