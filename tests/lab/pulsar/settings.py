"""The configuration of the lab's broker and proxy, before a setup adds its own."""

from tests.lab.jvm import HOST

CLUSTER = "standalone"
ADMIN = "admin"
PROXY_ROLE = "proxy"  # the real proxy's, and a super user
EDGE_PROXY = "edge-proxy"  # in proxyRoles, with no grants of its own
PROVIDER = "org.apache.pulsar.broker.authentication.AuthenticationProvider"
PLUGIN = "org.apache.pulsar.client.impl.auth.Authentication"


def _server(cluster, role):
    return {
        "clusterName": CLUSTER,
        "bindAddress": HOST,
        "advertisedAddress": HOST,
        "authenticationEnabled": True,
        "authenticationProviders": f"{PROVIDER}Token",
        "authenticationRefreshCheckSeconds": 1,
        "tokenSecretKey": (cluster.home / "secret.key").as_uri(),
        "superUserRoles": f"{ADMIN},{PROXY_ROLE}",
        "brokerClientAuthenticationPlugin": f"{PLUGIN}Token",
        "brokerClientAuthenticationParameters": f"token:{cluster.token(role)}",
        "narExtractionDirectory": cluster.home / "nar",
    }


def broker(cluster):
    return _server(cluster, ADMIN) | {
        "brokerServicePort": cluster.ports["broker"],
        "webServicePort": cluster.ports["broker_http"],
        "authorizationEnabled": True,
        "authorizationAllowWildcardsMatching": True,
        "proxyRoles": f"{PROXY_ROLE},{EDGE_PROXY}",
        "transactionCoordinatorEnabled": True,
        "webSocketServiceEnabled": True,
        "brokerDeleteInactiveTopicsEnabled": False,
        "defaultNumberOfNamespaceBundles": 1,
        "loadBalancerOverrideBrokerNicSpeedGbps": 1,
        "managedLedgerDefaultEnsembleSize": 1,
        "managedLedgerDefaultWriteQuorum": 1,
        "managedLedgerDefaultAckQuorum": 1,
        # The bookie reads the same file. Without an interface it binds all of them.
        "listeningInterface": "lo",
        "allowLoopback": True,
        "journalSyncData": False,
        "diskUsageThreshold": 0.999,
        "diskUsageWarnThreshold": 0.999,
    }


def proxy(cluster):
    return _server(cluster, PROXY_ROLE) | {
        "servicePort": cluster.ports["proxy"],
        "webServicePort": cluster.ports["proxy_http"],
        "brokerServiceURL": cluster.service_url(),
        "brokerWebServiceURL": cluster.http_url(),
        "forwardAuthorizationCredentials": True,
        "brokerProxyAllowedTargetPorts": f"{cluster.ports['broker']},{cluster.ports['down']}",
    }


def admin_tool(cluster):
    return {
        "webServiceUrl": cluster.http_url(),
        "authPlugin": f"{PLUGIN}Token",
        "authParams": f"token:{cluster.token(ADMIN)}",
    }
