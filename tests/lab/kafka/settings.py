"""The configuration of the lab's Kafka nodes, and of its clients."""

import json
from pathlib import Path

from tests.lab.certificates import Authority
from tests.lab.jvm import HOST

ADMIN = "User:admin"
PASSWORD = "lab-password"
PLAIN_USERS = ["admin", "w-plain", "r-prod", "r-group", "r-topic"]
SCRAM = "SCRAM-SHA-512"
MODULES = {
    "PLAIN": "plain.PlainLoginModule",
    "SCRAM": "scram.ScramLoginModule",
    "OAUTHBEARER": "oauthbearer.OAuthBearerLoginModule",
}


def _jaas(mechanism, **options):
    module = MODULES[mechanism.split("-")[0]]
    pairs = (f"{name}={json.dumps(text, ensure_ascii=False)}" for name, text in options.items())
    return f"org.apache.kafka.common.security.{module} required {' '.join(pairs)};"


def _trust(cluster):
    return {"ssl.truststore.type": "PEM", "ssl.truststore.location": cluster.authority.certificate}


def _identity(identity):
    return {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.key": Path(identity.key).read_text().replace("\n", " "),
        "ssl.keystore.certificate.chain": Path(identity.certificate).read_text().replace("\n", " "),
    }


def node(cluster, name, roles):
    """`roles` are KRaft's; a broker with none keeps its metadata in ZooKeeper."""
    listeners = [] if roles == "controller" else ["client", "tls"]

    def addresses(names):
        return ",".join(f"{name.upper()}://{HOST}:{cluster.ports[name]}" for name in names)

    users = {f"user_{user}": PASSWORD for user in PLAIN_USERS}
    plain = _jaas("PLAIN", username="admin", password=PASSWORD, **users)
    config = {
        "log.dirs": cluster.home / f"{name}-data",
        "listeners": addresses(listeners + ["controller"] * ("controller" in roles)),
        "listener.security.protocol.map": "CLIENT:SASL_PLAINTEXT,TLS:SSL,CONTROLLER:SASL_PLAINTEXT",
        "sasl.enabled.mechanisms": "PLAIN",
        "sasl.mechanism.inter.broker.protocol": "PLAIN",
        "listener.name.client.sasl.enabled.mechanisms": f"PLAIN,{SCRAM},OAUTHBEARER",
        "listener.name.client.plain.sasl.jaas.config": plain,
        "listener.name.client.scram-sha-512.sasl.jaas.config": _jaas(SCRAM),
        "listener.name.client.scram-sha-512.connections.max.reauth.ms": 3000,
        "listener.name.client.oauthbearer.sasl.jaas.config": _unsigned_token("admin"),
        "ssl.client.auth": "required",
        **_trust(cluster),
        **_identity(cluster.authority.issue("CN=localhost")),
        "super.users": ADMIN,
        "group.initial.rebalance.delay.ms": 0,
        "offsets.topic.num.partitions": 1,
        "offsets.topic.replication.factor": 1,
        "transaction.state.log.num.partitions": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
    }
    if listeners:
        config["advertised.listeners"] = addresses(listeners)
        config["inter.broker.listener.name"] = "CLIENT"
    if not roles:
        authorizer = "kafka.security.authorizer.AclAuthorizer"
        return config | {"broker.id": 0, "authorizer.class.name": authorizer}
    controller_id = 1 if cluster.mode == "split" else 0
    return config | {
        "process.roles": roles,
        "node.id": controller_id if "controller" in roles else 0,
        "controller.quorum.voters": f"{controller_id}@{HOST}:{cluster.ports['controller']}",
        "controller.listener.names": "CONTROLLER",
        "sasl.mechanism.controller.protocol": "PLAIN",
        "listener.name.controller.plain.sasl.jaas.config": plain,
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
    }


def _unsigned_token(user):
    return _jaas("OAUTHBEARER", unsecuredLoginStringClaim_sub=user)


def client(cluster, principal, login="OAUTHBEARER", password=PASSWORD, port=None, trusted=True):
    """`login` is a SASL mechanism, SSL or PLAINTEXT. Unsigned tokens let anyone in by name."""
    user = principal and principal.removeprefix("User:")
    port = cluster.ports[port or ("tls" if login == "SSL" else "client")]
    config = {"bootstrap.servers": f"{HOST}:{port}", "security.protocol": login}
    if login == "SSL":
        # With the trusted authority's name, or the client would not offer the certificate at all.
        issuer = cluster.authority if trusted else Authority(cluster.home / "other-tls")
        identity = _identity(issuer.issue(user)) if user else {}
        return config | _trust(cluster) | identity
    if login == "PLAINTEXT":
        return config
    if login == "OAUTHBEARER":
        jaas = _unsigned_token(user)
    else:
        jaas = _jaas(login, username=user, password=password)
    sasl = {"sasl.mechanism": login, "sasl.jaas.config": jaas}
    return config | sasl | {"security.protocol": "SASL_PLAINTEXT"}
