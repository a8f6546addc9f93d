//! The properties of an account's blob, file and queue services.

use tfkeel_sdk::{codec::Codec, prelude::*};

/// The blocks of `queue_properties` that only the data plane has, each with its section.
pub(super) const QUEUE_ANALYTICS: [(&str, &str); 3] = [
    ("queue_properties.logging", "logging"),
    ("queue_properties.hour_metrics", "hourMetrics"),
    ("queue_properties.minute_metrics", "minuteMetrics"),
];

const METHODS: &[&str] = &["GET", "HEAD", "OPTIONS", "POST", "PUT", "MERGE", "DELETE", "PATCH"];
const QUEUE_METHODS: &[&str] = &["GET", "HEAD", "OPTIONS", "POST", "PUT", "MERGE", "DELETE"];
/// The kinds that keep a history of their blobs.
const MODERN: &[&str] = &["StorageV2", "BlobStorage", "BlockBlobStorage"];

pub(super) fn fields() -> [Field; 4] {
    let website = Block::new([
        string("index_document").doc("The page that is served for a folder."),
        string("error_404_document").at("errorDocument404Path").doc("The page that is served for what is missing."),
    ]);
    [
        block("blob_properties", blob()).optional_computed().at("blob").doc("The blob service."),
        block("share_properties", file()).optional_computed().at("file").doc("The file service."),
        block("queue_properties", queue())
            .optional_computed()
            .at("queue")
            .deprecated("Use the resource `azurerm_storage_account_queue_properties` instead.")
            .doc("The queue service. Its logging and metrics need access to the data plane."),
        block("static_website", website)
            .optional_computed()
            .at("blob.staticWebsite")
            .switched_by("enabled")
            .deprecated("Use the resource `azurerm_storage_account_static_website` instead.")
            .doc("Serves the container `$web` as a website."),
    ]
}

fn cors_rules(methods: &'static [&'static str]) -> Field {
    let list = |name| string_list(name).required().at_most(64);
    let rule = Block::new([
        list("allowed_origins").not_empty().doc("The origins that may make requests."),
        list("allowed_methods").one_of(methods).doc("The methods that they may use."),
        list("allowed_headers").at_least(1).doc("The headers that they may send."),
        list("exposed_headers").at_least(1).doc("The headers that they may read."),
        integer("max_age_in_seconds").required().between(0, 2_000_000_000).doc("How long a browser keeps the answer."),
    ]);
    blocks("cors_rule", rule).at_most(5).at("cors.corsRules").always_sent().doc("Rules for cross-origin requests.")
}

fn days() -> Field {
    integer("days").default(7).between(1, 365).doc("For how many days.")
}

/// A policy that is on while its block is there.
fn policy(name: &'static str, fields: impl IntoIterator<Item = Field>) -> Field {
    block(name, Block::new(fields)).switched_by("enabled")
}

fn blob() -> Block {
    let history = |name| boolean(name).default(false).only_when("/account_kind", MODERN);
    let permanent = boolean("permanent_delete_enabled")
        .default(false)
        .at("allowPermanentDelete")
        .doc("Whether deleted versions and snapshots can be purged.");
    Block::new([
        cors_rules(METHODS),
        string("default_service_version")
            .optional_computed()
            .matches(r"^20\d\d-\d\d-\d\d$", "a version of the blob service, such as 2023-11-03")
            .example("2023-11-03")
            .example("2022-11-02")
            .doc("The version for requests that name none."),
        history("versioning_enabled")
            .only_when("/is_hns_enabled", &["false"])
            .at("isVersioningEnabled")
            .doc("Whether earlier versions of blobs are kept."),
        history("change_feed_enabled").at("changeFeed.enabled").doc("Whether changes to blobs are logged."),
        integer("change_feed_retention_in_days")
            .between(1, 146_000)
            .only_when("/account_kind", MODERN)
            .at("changeFeed.retentionInDays")
            .doc("How long that log is kept; by default, for ever."),
        history("last_access_time_enabled")
            .at("lastAccessTimeTrackingPolicy.enable")
            .doc("Whether the last read of each blob is recorded."),
        policy("delete_retention_policy", [days(), permanent]).doc("Keeps deleted blobs."),
        policy("container_delete_retention_policy", [days()]).doc("Keeps deleted containers."),
        policy("restore_policy", [integer("days").required().between(1, 365).doc("How many days back.")])
            .requires(&["delete_retention_policy"])
            .only_when("versioning_enabled", &["true"])
            .only_when("change_feed_enabled", &["true"])
            .only_when("/dns_endpoint_type", &["Standard"])
            .doc("Lets blobs be restored to an earlier time."),
    ])
}

fn file() -> Block {
    let choice = |name, words| string_set(name).one_of(words).sent_as(codec::joined(";"));
    let smb = Block::new([
        choice("versions", &["SMB2.1", "SMB3.0", "SMB3.1.1"]).doc("The versions that are allowed."),
        choice("authentication_types", &["Kerberos", "NTLMv2"])
            .at("authenticationMethods")
            .doc("The ways of signing in that are allowed."),
        choice("kerberos_ticket_encryption_type", &["AES-256", "RC4-HMAC"])
            .at("kerberosTicketEncryption")
            .doc("The ciphers that are allowed for tickets."),
        choice("channel_encryption_type", &["AES-128-CCM", "AES-128-GCM", "AES-256-GCM"])
            .at("channelEncryption")
            .doc("The ciphers that are allowed for traffic."),
        boolean("multichannel_enabled")
            .default(false)
            .only_when("/account_tier", &["Premium"])
            .tried_with("/account_kind", "FileStorage")
            .at("multichannel.enabled")
            .doc("Whether a client may use several connections."),
    ]);
    let unrestricted = json!({
        "versions": "", "authenticationMethods": "", "kerberosTicketEncryption": "", "channelEncryption": "",
        "multichannel": {"enabled": false},
    });
    Block::new([
        cors_rules(METHODS),
        policy("retention_policy", [days()]).at("shareDeleteRetentionPolicy").doc("Keeps deleted shares."),
        block("smb", smb).at("protocolSettings.smb").when_removed(unrestricted).doc("Limits on the SMB protocol."),
    ])
    // A new account has this policy on, so a block without it must say so.
    .constant("shareDeleteRetentionPolicy.enabled", false)
}

fn queue() -> Block {
    let version = || string("version").required().not_empty().example("1.0").doc("The version of Storage Analytics.");
    let retention = || {
        let as_policy = Codec::new(
            |days| Ok(if days == 0 { json!({"enabled": false}) } else { json!({"enabled": true, "days": days}) }),
            |policy| Some(if policy.flag("enabled") { policy.at("days").clone() } else { 0.into() }),
        );
        let field = integer("retention_policy_days").between(1, 365).at("retentionPolicy").sent_as(as_policy);
        field.always_sent().doc("How long the records are kept; by default, for ever.")
    };
    let logging = Block::new([
        version(),
        boolean("read").required().doc("Whether reads are logged."),
        boolean("write").required().doc("Whether writes are logged."),
        boolean("delete").required().doc("Whether deletions are logged."),
        retention(),
    ]);
    let metrics = |name| {
        let fields = Block::new([
            version(),
            boolean("enabled").required().doc("Whether they are gathered."),
            boolean("include_apis")
                .only_when("enabled", &["true"])
                .at("includeAPIs")
                .always_sent()
                .doc("Whether each operation has figures of its own."),
            retention(),
        ]);
        // Azure needs `includeAPIs` while they are on, and refuses it while they are off.
        let trim = |mut metrics: Json| {
            if !metrics.flag("enabled") {
                metrics.take_at("includeAPIs");
            }
            Ok(metrics)
        };
        block(name, fields).optional_computed().sent_as(Codec::new(trim, |sent| Some(sent.clone())))
    };
    let analytics = [
        block("logging", logging).optional_computed().doc("The log of requests."),
        metrics("hour_metrics").doc("Metrics by the hour."),
        metrics("minute_metrics").doc("Metrics by the minute."),
    ];
    Block::new([cors_rules(QUEUE_METHODS)])
        .and(analytics.map(|field| field.exempt(Law::Specification, "Only the data plane has it.")))
}
