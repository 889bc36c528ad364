//! Metrics, as lines in CloudWatch's embedded metric format beside the log's events. They cost a
//! function no call and no permission. Each operation is billed as a metric, so there are few.

use std::fmt::Debug;
use std::io::Write;

use senn_core::{Clock, Code};
use serde_json::Value;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;

/// The errors that are the deployment's fault, and not the caller's.
const FAULTS: [Code; 4] =
    [Code::Internal, Code::Unavailable, Code::ModelUnavailable, Code::Timeout];

/// Writes the metrics of each event to standard output.
pub(crate) struct Metrics {
    pub namespace: String,
}

/// The fields of an event that are measured.
#[derive(Default)]
struct Reading {
    operation: Option<String>,
    micros: Option<u64>,
    waiting_seconds: Option<u64>,
    is_fault: bool,
}

impl Visit for Reading {
    fn record_str(&mut self, field: &Field, value: &str) {
        match field.name() {
            "operation" => self.operation = Some(value.into()),
            "code" => self.is_fault |= FAULTS.iter().any(|code| code.to_string() == value),
            _ => {}
        }
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        match field.name() {
            "micros" => self.micros = Some(value),
            "waiting_seconds" => self.waiting_seconds = Some(value),
            _ => {}
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

impl<S: Subscriber> Layer<S> for Metrics {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let is_fault = *event.metadata().level() == Level::ERROR;
        let mut reading = Reading { is_fault, ..Reading::default() };
        event.record(&mut reading);

        let Reading { operation, micros, waiting_seconds, is_fault } = reading;
        let operation = operation.as_deref();
        if let (Some(_), Some(micros)) = (operation, micros) {
            self.write("Duration", "Microseconds", micros, operation);
        }
        if is_fault {
            // An alarm cannot add up operations, so it has a total of its own.
            self.write("Faults", "Count", 1, None);
        }
        if is_fault && operation.is_some() {
            self.write("Faults", "Count", 1, operation);
        }
        if let Some(seconds) = waiting_seconds {
            self.write("OverdueJobAge", "Seconds", seconds, None);
        }
    }
}

impl Metrics {
    fn write(&self, name: &str, unit: &str, value: u64, operation: Option<&str>) {
        let (namespace, now) = (Value::from(&*self.namespace), Clock::system().now().millis());
        let (dimension, field) = match operation.map(Value::from) {
            Some(operation) => (r#""Operation""#, format!(r#","Operation":{operation}"#)),
            None => ("", String::new()),
        };
        // Every request writes one, so no tree of values is built for it.
        let metrics = format_args!(r#""Metrics":[{{"Name":"{name}","Unit":"{unit}"}}]"#);
        let directive =
            format_args!(r#"{{"Namespace":{namespace},"Dimensions":[[{dimension}]],{metrics}}}"#);
        let aws = format!(r#"{{"Timestamp":{now},"CloudWatchMetrics":[{directive}]}}"#);
        writeln!(std::io::stdout().lock(), r#"{{"_aws":{aws},"{name}":{value}{field}}}"#).ok();
    }
}
