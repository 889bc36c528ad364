//! SQS's errors, in the shape that the SDKs parse.

use std::ops::RangeInclusive;

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode};
use serde_json::json;

use crate::wire::json_response;

#[derive(Debug, thiserror::Error)]
pub(super) enum SqsError {
    #[error("The specified queue does not exist.")]
    QueueDoesNotExist,
    #[error("A queue already exists with the same name and other attributes.")]
    QueueNameExists,
    #[error("The embedded SQS does not know the attribute {0}.")]
    InvalidAttributeName(String),
    #[error("Invalid value for the parameter {0}.")]
    InvalidAttributeValue(String),
    #[error("{0}")]
    InvalidParameterValue(String),
    #[error("The request must contain the parameter {0}.")]
    MissingParameter(&'static str),
    #[error("The message contains characters outside the allowed set.")]
    InvalidMessageContents,
    #[error("The receipt handle is not valid.")]
    ReceiptHandleIsInvalid,
    #[error("The message is not in flight.")]
    MessageNotInflight,
    #[error("The batch must have at least one entry.")]
    EmptyBatchRequest,
    #[error("The batch may have at most 10 entries.")]
    TooManyEntriesInBatchRequest,
    #[error("Two entries of the batch have the same id.")]
    BatchEntryIdsNotDistinct,
    #[error("An entry's id must be 1 to 80 letters, digits, hyphens or underscores.")]
    InvalidBatchEntryId,
    #[error("The embedded SQS does not support {0}.")]
    Unsupported(String),
    #[error("The request cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("The queues' database failed: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("The queues' database failed: {0}")]
    Disk(#[from] std::io::Error),
}

impl SqsError {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::QueueDoesNotExist => "QueueDoesNotExist",
            Self::QueueNameExists => "QueueNameExists",
            Self::InvalidAttributeName(_) => "InvalidAttributeName",
            Self::InvalidAttributeValue(_) => "InvalidAttributeValue",
            Self::InvalidParameterValue(_) | Self::Unreadable(_) => "InvalidParameterValue",
            Self::MissingParameter(_) => "MissingParameter",
            Self::InvalidMessageContents => "InvalidMessageContents",
            Self::ReceiptHandleIsInvalid => "ReceiptHandleIsInvalid",
            Self::MessageNotInflight => "MessageNotInflight",
            Self::EmptyBatchRequest => "EmptyBatchRequest",
            Self::TooManyEntriesInBatchRequest => "TooManyEntriesInBatchRequest",
            Self::BatchEntryIdsNotDistinct => "BatchEntryIdsNotDistinct",
            Self::InvalidBatchEntryId => "InvalidBatchEntryId",
            Self::Unsupported(_) => "UnsupportedOperation",
            Self::Database(_) | Self::Disk(_) => "InternalFailure",
        }
    }

    /// The error's code in SQS's older query protocol, which the SDKs still go by.
    fn query_code(&self) -> String {
        match self {
            Self::QueueDoesNotExist => "AWS.SimpleQueueService.NonExistentQueue".to_owned(),
            Self::QueueNameExists => "QueueAlreadyExists".to_owned(),
            Self::MessageNotInflight
            | Self::EmptyBatchRequest
            | Self::TooManyEntriesInBatchRequest
            | Self::BatchEntryIdsNotDistinct
            | Self::InvalidBatchEntryId
            | Self::Unsupported(_) => format!("AWS.SimpleQueueService.{}", self.name()),
            _ => self.name().to_owned(),
        }
    }

    pub(super) fn into_response(self) -> Response<Bytes> {
        let (status, fault) = match self {
            Self::Database(_) | Self::Disk(_) => (StatusCode::INTERNAL_SERVER_ERROR, "Receiver"),
            _ => (StatusCode::BAD_REQUEST, "Sender"),
        };
        let body = json!({
            "__type": format!("com.amazonaws.sqs#{}", self.name()),
            "message": self.to_string(),
        });
        let mut response = json_response(status, body.to_string());
        if let Ok(code) = HeaderValue::try_from(format!("{};{fault}", self.query_code())) {
            response.headers_mut().insert("x-amzn-query-error", code);
        }
        response
    }
}

/// Refuses a parameter that lies outside `allowed`.
pub(super) fn within(
    parameter: &str,
    value: i64,
    allowed: RangeInclusive<i64>,
) -> Result<i64, SqsError> {
    if allowed.contains(&value) {
        return Ok(value);
    }
    Err(SqsError::InvalidParameterValue(format!(
        "Value {value} for parameter {parameter} is invalid. It must be between {} and {}.",
        allowed.start(),
        allowed.end()
    )))
}
