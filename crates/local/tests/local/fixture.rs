//! Services in a temporary directory, with an SDK client for each.

use std::path::{Path, PathBuf};

use aws_sdk_s3::config::retry::RetryConfig;
use aws_sdk_s3::config::{BehaviorVersion, Credentials, Region, SharedCredentialsProvider};
use aws_types::SdkConfig;
use senn_local::Services;
use tempfile::TempDir;

pub const BUCKET: &str = "files";

pub struct Clients {
    pub services: Services,
    pub dynamodb: aws_sdk_dynamodb::Client,
    pub sqs: aws_sdk_sqs::Client,
    pub s3: aws_sdk_s3::Client,
}

impl Clients {
    pub fn open(directory: &Path) -> Clients {
        let services = Services::open(directory).unwrap();
        let (key, secret) = services.credentials();
        Clients::signing_with(&services, key, secret)
    }

    pub fn signing_with(services: &Services, key: &str, secret: &str) -> Clients {
        let credentials = Credentials::new(key, secret, None, None, "test");
        let config = SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new("eu-central-2"))
            .endpoint_url("http://127.0.0.1:1")
            .credentials_provider(SharedCredentialsProvider::new(credentials))
            .retry_config(RetryConfig::disabled())
            .http_client(services.connector())
            .build();
        let s3_config = aws_sdk_s3::config::Builder::from(&config).force_path_style(true);
        Clients {
            services: services.clone(),
            dynamodb: aws_sdk_dynamodb::Client::new(&config),
            sqs: aws_sdk_sqs::Client::new(&config),
            s3: aws_sdk_s3::Client::from_conf(s3_config.build()),
        }
    }
}

pub struct Fixture {
    clients: Clients,
    directory: TempDir,
}

impl Fixture {
    pub fn new() -> Fixture {
        Fixture::in_directory(TempDir::new().unwrap())
    }

    pub fn in_directory(directory: TempDir) -> Fixture {
        Fixture { clients: Clients::open(directory.path()), directory }
    }

    pub async fn with_bucket() -> Fixture {
        let fixture = Fixture::new();
        fixture.s3.create_bucket().bucket(BUCKET).send().await.unwrap();
        fixture
    }

    pub fn restart(self) -> Fixture {
        drop(self.clients);
        Fixture::in_directory(self.directory)
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    pub fn object_files(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.directory.path().join("services/objects")).unwrap();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    pub async fn read_object(&self, key: &str) -> Vec<u8> {
        let object = self.s3.get_object().bucket(BUCKET).key(key).send().await.unwrap();
        object.body.collect().await.unwrap().to_vec()
    }
}

impl std::ops::Deref for Fixture {
    type Target = Clients;

    fn deref(&self) -> &Clients {
        &self.clients
    }
}
