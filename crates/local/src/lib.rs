//! Embedded DynamoDB, SQS and S3, so that code written for AWS runs unchanged on a laptop.
//!
//! The real AWS SDK clients reach the three services through [`Services::connector`], without a
//! socket. All data lives under one directory, and whatever was acknowledged survives the death
//! of the process and a power cut. The crate knows nothing of the tables, queues and buckets that it holds.

mod completeness;
mod connector;
mod directory;
mod dynamodb;
mod error;
mod options;
mod reserve;
mod s3;
mod services;
mod sqlite;
mod sqs;
mod syncer;
mod wire;

pub use error::LocalError;
pub use options::Options;
pub use services::Services;
