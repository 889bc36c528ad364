//! Works on the training queue.

use aws_lambda_events::sqs::SqsEvent;
use lambda_runtime::{LambdaEvent, service_fn};
use senn_functions::{Environment, Error};
use senn_ingest::Parser;

fn main() -> Result<(), Error> {
    senn_ingest::parse_if_child();
    run()
}

#[tokio::main(flavor = "current_thread")]
async fn run() -> Result<(), Error> {
    let environment = Environment::load()?;
    let store = &environment.store;
    let parser = &Parser { model: environment.model()?.map(Into::into), ..Parser::this_program()? };
    lambda_runtime::run(service_fn(|event: LambdaEvent<SqsEvent>| async move {
        Ok::<_, Error>(senn_ingest::work(store, parser, event.payload).await)
    }))
    .await
}
