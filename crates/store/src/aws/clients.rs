use std::collections::BTreeMap;
use std::env;
use std::sync::OnceLock;
use std::time::Duration;

use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::timeout::TimeoutConfig;
use aws_sdk_dynamodb::config::{
    BehaviorVersion, Credentials, IdentityCache, Region, SharedCredentialsProvider,
    SharedHttpClient,
};
use aws_types::SdkConfig;

use super::{Queue, connector, dynamodb, trust};

/// A DynamoDB or SQS call that takes this long is stuck, and is better tried again.
const SMALL_CALL_TIME: Duration = Duration::from_secs(4);
const OBJECT_CALL_TIME: Duration = Duration::from_secs(60);

/// How the SDK's clients reach their services.
#[derive(Clone)]
pub struct Connection {
    /// Carries every request: over HTTPS to AWS, or straight into the embedded services.
    pub connector: SharedHttpClient,
    /// The AWS region.
    pub region: String,
    /// What requests are signed with.
    pub credentials: Credentials,
    /// The address of all services, in place of AWS's own.
    pub endpoint: Option<String>,
}

impl Connection {
    /// AWS, as the process's variables name it.
    ///
    /// Lambda puts the role's credentials in the environment for the instance's whole life, so the
    /// SDK's search through profiles, STS and metadata services would only slow the start.
    pub fn from_environment() -> Result<Self, String> {
        let optional = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let variable = |name| optional(name).ok_or(format!("the variable {name} is not set"));
        let (key_id, secret) = (variable("AWS_ACCESS_KEY_ID")?, variable("AWS_SECRET_ACCESS_KEY")?);
        let session = optional("AWS_SESSION_TOKEN");
        let (region, endpoint) = (variable("AWS_REGION")?, optional("AWS_ENDPOINT_URL"));
        let is_direct = endpoint.is_none() && optional("AWS_LAMBDA_FUNCTION_NAME").is_some();
        let roots = trust::roots(optional("AWS_CA_BUNDLE").as_deref(), &region, is_direct)?;
        let connector = connector::trusting(roots).map_err(|error| error.to_string())?;
        let credentials = Credentials::new(key_id, secret, session, None, "environment");
        Ok(Self { connector, region, credentials, endpoint })
    }

    /// The settings that every client starts from.
    pub fn sdk_config(&self) -> SdkConfig {
        let mut config = SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .http_client(self.connector.clone())
            .region(Region::new(self.region.clone()))
            .credentials_provider(SharedCredentialsProvider::new(self.credentials.clone()))
            .identity_cache(IdentityCache::no_cache())
            .retry_config(RetryConfig::standard().with_initial_backoff(Duration::from_millis(50)))
            .timeout_config(attempts_of(SMALL_CALL_TIME));
        config.set_endpoint_url(self.endpoint.clone());
        config.build()
    }
}

pub(super) fn attempts_of(time: Duration) -> TimeoutConfig {
    TimeoutConfig::builder().operation_attempt_timeout(time).build()
}

/// The names of a deployment's table, bucket and queues.
#[derive(Clone, Debug)]
pub struct Resources {
    /// The table's name.
    pub table: String,
    /// The bucket's name.
    pub bucket: String,
    /// Each queue's URL.
    pub queues: BTreeMap<Queue, String>,
}

impl Resources {
    /// A queue's URL. If it was given none, SQS refuses the call.
    pub fn queue(&self, queue: Queue) -> &str {
        self.queues.get(&queue).map_or("", String::as_str)
    }
}

/// S3's and SQS's clients are built on first use, so a function that has none does not link them.
pub struct Clients {
    pub resources: Resources,
    pub dynamodb: aws_sdk_dynamodb::Client,
    config: SdkConfig,
    s3: OnceLock<aws_sdk_s3::Client>,
    sqs: OnceLock<aws_sdk_sqs::Client>,
}

impl Clients {
    pub fn new(config: SdkConfig, resources: Resources) -> Self {
        let dynamodb = dynamodb::client(&config);
        Self { resources, dynamodb, config, s3: OnceLock::new(), sqs: OnceLock::new() }
    }

    pub fn s3(&self) -> &aws_sdk_s3::Client {
        self.s3.get_or_init(|| {
            let config = aws_sdk_s3::config::Builder::from(&self.config)
                .force_path_style(self.config.endpoint_url().is_some())
                .timeout_config(attempts_of(OBJECT_CALL_TIME));
            aws_sdk_s3::Client::from_conf(config.build())
        })
    }

    pub fn sqs(&self) -> &aws_sdk_sqs::Client {
        self.sqs.get_or_init(|| aws_sdk_sqs::Client::new(&self.config))
    }
}
