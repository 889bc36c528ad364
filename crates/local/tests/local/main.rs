//! The embedded services, as the real AWS SDK clients see them.
#![allow(clippy::unwrap_used)]

mod directory;
mod dynamodb;
mod dynamodb_validation;
mod fixture;
mod notifications;
mod partial_copies;
mod presigned;
mod s3;
mod sqs;
mod sqs_delivery;
