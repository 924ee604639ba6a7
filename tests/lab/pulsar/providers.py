"""Other ways to log in: certificates, passwords, none at all, and tokens with several roles."""

import base64
import ssl

from tests.lab.certificates import Authority
from tests.lab.jvm import HOST
from tests.lab.pulsar.logins import TENANTS
from tests.lab.pulsar.settings import PLUGIN, PROVIDER, PROXY_ROLE
from tests.lab.pulsar.stage import ALLOWED, DENIED, LOGIN_FAILED, NAMESPACE

PASSWORD, PASSWORD_HASH = "lab-password", "$apr1$denylog$fe98fHgLkrQsmAS9hpp/f0"
BASIC_USERS = {"basic-ok": ALLOWED, "basic-svc": DENIED}
ANONYMOUS = "anonymous"
TOPICS = f"GET /admin/v2/persistent/{NAMESPACE}"
REQUESTS = ("lookup", "produce", "subscribe")


def _both(cluster, **settings):
    cluster.broker_settings |= settings
    cluster.proxy_settings |= settings


def _try_everything(stage, scenario, outcome, role, via, login, http, facts=None):
    for request in REQUESTS:
        stage.ask(scenario, outcome, role, request, via=via, facts=facts or {}, **login)
    stage.rest(f"{scenario}, REST", outcome, role, TOPICS, via, facts, **http)


def configure_mtls(cluster, _):
    cluster.authority = Authority(cluster.home / "tls")
    server = cluster.authority.issue("CN=localhost")
    _both(
        cluster,
        authenticationProviders=f"{PROVIDER}Token,{PROVIDER}Tls",
        tlsCertificateFilePath=server.certificate,
        tlsKeyFilePath=server.key,
        tlsTrustCertsFilePath=cluster.authority.certificate,
    )
    ports = cluster.ports
    cluster.broker_settings["brokerServicePortTls"] = ports["broker_tls"]
    cluster.broker_settings["webServicePortTls"] = ports["broker_http_tls"]
    # Over HTTP the proxy never sends a token of its own, so it too needs a certificate.
    certificate, key, _ = cluster.authority.issue(f"CN={PROXY_ROLE}")
    cluster.tunnel_target = cluster.address("broker_tls")
    cluster.proxy_settings |= {
        "servicePortTls": ports["proxy_tls"],
        "webServicePortTls": ports["proxy_http_tls"],
        "tlsEnabledWithBroker": True,
        "brokerServiceURLTLS": f"pulsar+ssl://{cluster.tunnel_target}",
        "brokerWebServiceURLTLS": f"https://{cluster.address('broker_http_tls')}",
        "brokerProxyAllowedTargetPorts": ports["broker_tls"],
        "brokerClientTrustCertsFilePath": cluster.authority.certificate,
        "brokerClientAuthenticationPlugin": f"{PLUGIN}Tls",
        "brokerClientAuthenticationParameters": f"tlsCertFile:{certificate},tlsKeyFile:{key}",
    }


def _certificate(cluster, via, identity):
    """How to present `identity`, or no certificate, on the binary port and over HTTP."""
    context = ssl.create_default_context(cafile=cluster.authority.certificate)
    if identity:
        context.load_cert_chain(identity.both)
    login = {"tls": context, "auth_method": "tls", "auth_data": None}
    http = {"url": f"https://{HOST}:{cluster.port(via, '_http_tls')}"}
    http |= {"verify": cluster.authority.certificate, "cert": identity and identity.both}
    return login, http | {"headers": {"Authorization": None}}


def mtls(stage):
    cluster, issue = stage.cluster, stage.cluster.authority.issue
    stranger = Authority(cluster.home / "tls", "other-ca")
    for via in stage.routes:
        for scenario, outcome, role in (
            ("certificate, granted", ALLOWED, stage.role("tls", "produce", "consume")),
            ("certificate, no grant", DENIED, stage.role("tls")),
        ):
            how = _certificate(cluster, via, issue(f"CN={role},OU=EU,O=Acme Ltd"))
            _try_everything(stage, scenario, outcome, role, via, *how)
        for scenario, identity in (
            ("no certificate", None),
            ("certificate with no common name", issue("O=Acme Ltd")),
        ):
            login, http = _certificate(cluster, via, identity)
            stage.ask(scenario, LOGIN_FAILED, None, "connect", via=via, **login)
            stage.rest(f"{scenario}, REST", LOGIN_FAILED, None, TENANTS, via, **http)
        for scenario, identity in (
            ("untrusted certificate", stranger.issue("CN=stranger")),
            ("expired certificate", issue("CN=late", expired=True)),
        ):
            login, _ = _certificate(cluster, via, identity)
            stage.ask(scenario, LOGIN_FAILED, None, "connect", via=via, **login)


def configure_basic(cluster, _):
    users = cluster.home / "htpasswd"
    users.write_text("".join(f"{user}:{PASSWORD_HASH}\n" for user in BASIC_USERS))
    _both(cluster, authenticationProviders=f"{PROVIDER}Token,{PROVIDER}Basic", basicAuthConf=users)


def _password(credentials):
    header = f"Basic {base64.b64encode(credentials.encode()).decode()}"
    headers = {"Authorization": header, "X-Pulsar-Auth-Method-Name": "basic"}
    return {"auth_method": "basic", "auth_data": credentials}, {"headers": headers}


def basic(stage):
    stage.cluster.grant("basic-ok", NAMESPACE, "produce", "consume")
    for via in stage.routes:
        for user, outcome in BASIC_USERS.items():
            scenario = "password, " + ("granted" if outcome == ALLOWED else "no grant")
            _try_everything(stage, scenario, outcome, user, via, *_password(f"{user}:{PASSWORD}"))
        for scenario, credentials in (
            ("wrong password", "basic-ok:guess"),
            ("unknown user", "ghost:guess"),
            ("password left out", "basic-ok"),
        ):
            login, http = _password(credentials)
            stage.ask(scenario, LOGIN_FAILED, None, "connect", via=via, **login)
            stage.rest(f"{scenario}, REST", LOGIN_FAILED, None, TENANTS, via, **http)
        login = {"auth_method": "sasl", "auth_data": "x"}
        stage.ask("method not offered", LOGIN_FAILED, None, "connect", via=via, **login)


def configure_anonymous(cluster, _):
    _both(cluster, anonymousUserRole=ANONYMOUS)


def anonymous(stage):
    how = {"auth_method": None, "auth_data": None}, {"headers": {"Authorization": None}}
    for via in stage.routes:
        _try_everything(stage, "anonymous, no grant", DENIED, ANONYMOUS, via, *how)
        # A bad token is refused on the binary port, but over HTTP its sender becomes anonymous.
        login = {"auth_method": "token", "auth_data": "not-a-token"}
        stage.ask("malformed token", LOGIN_FAILED, None, "connect", via=via, **login)
        headers = {"Authorization": "Bearer not-a-token"}
        stage.rest(
            "anonymous by a bad token, REST", DENIED, ANONYMOUS, TOPICS, via, headers=headers
        )
    stage.cluster.grant(ANONYMOUS, NAMESPACE, "produce", "consume")
    _try_everything(stage, "anonymous, granted", ALLOWED, ANONYMOUS, "direct", *how)


def configure_multi_role(cluster, _):
    provider = "org.apache.pulsar.broker.authorization.MultiRolesTokenAuthorizationProvider"
    _both(cluster, tokenAuthClaim="roles", authorizationProvider=provider)
    # The provider reads the roles from the client's token, so it must see past the proxy's.
    cluster.broker_settings["authenticateOriginalAuthData"] = True


def multi_role(stage):
    for via in stage.routes:
        for scenario, outcome, actions in (
            ("several roles, none granted", DENIED, []),
            ("several roles, the second granted", ALLOWED, ["produce", "consume"]),
        ):
            roles = [stage.role("first"), stage.role("second", *actions)]
            token = stage.cluster.token(roles[0], roles=roles)
            how = {"auth_data": token}, {"headers": {"Authorization": f"Bearer {token}"}}
            _try_everything(stage, scenario, outcome, roles[0], via, *how, {"roles": roles})
