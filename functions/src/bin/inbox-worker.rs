//! Accepts the objects that are put in the inbox.

use aws_lambda_events::sqs::SqsEvent;
use lambda_runtime::{LambdaEvent, service_fn};
use senn_functions::{Environment, Error};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let environment = Environment::load()?;
    let (store, prices) = (&environment.store, environment.prices()?);
    lambda_runtime::run(service_fn(|event: LambdaEvent<SqsEvent>| async move {
        Ok::<_, Error>(senn_ingest::work_on_inbox(store, event.payload, prices).await)
    }))
    .await
}
