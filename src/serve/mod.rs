//! `senn serve`: every function in one process, on the embedded DynamoDB, SQS and S3.

mod allocator;
mod aside;
mod background;
mod connections;
mod demo;
mod gateway;
mod listeners;
mod model;
mod patience;
mod salvage;
mod welcome;

use std::io::stdout;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, bail};
use senn_answer::Researcher;
use senn_api::Api;
use senn_core::{Clock, Ids, Prices};
use senn_ingest::Parser;
use senn_local::{LocalError, Services};
use senn_store::{Connection, Credentials, Queue, Store, provision};
use tokio::net::TcpListener;
use tokio::signal::unix::{Signal, SignalKind, signal};

use self::background::Background;
use crate::cli::output::{warn, write_line};
use crate::data_dir::DataDir;

/// How to run the server.
#[derive(clap::Args)]
pub struct Options {
    /// The port to listen on, on loopback; 0 picks a free one
    #[arg(long, default_value_t = 7366)]
    port: u16,
    /// Start with an empty workspace, in place of the invented farm
    #[arg(long)]
    no_demo: bool,
    /// Start although the data directory lacks some of its files, after setting the rest aside
    #[arg(long)]
    salvage: bool,
    /// Give the embedded DynamoDB, SQS and S3 a port. It has no authentication
    #[arg(long, value_name = "ADDR")]
    aws_listen: Option<SocketAddr>,
    #[command(flatten)]
    model: model::ModelOptions,
    #[command(flatten)]
    gateway: gateway::GatewayOptions,
    /// Let pages of this site, such as https://chat.example, call the MCP URLs; repeat for more
    #[arg(long = "allow-origin", value_name = "ORIGIN")]
    allowed_origins: Vec<senn_api::Origin>,
    /// Credits for an answer
    #[arg(long, value_name = "CREDITS", default_value_t = Prices::default().answer)]
    answer_price: u32,
    /// Credits for a document
    #[arg(long, value_name = "CREDITS", default_value_t = Prices::default().document)]
    document_price: u32,
    /// Credits for a research report
    #[arg(long, value_name = "CREDITS", default_value_t = Prices::default().report)]
    report_price: u32,
}

/// Serves until the process is stopped, which is safe at any moment.
pub async fn run(data_dir: &DataDir, options: Options) -> Result<()> {
    allocator::restart_with_settings();
    senn_api::logging::init(std::io::stderr, None);
    let model = options.model.clone().model()?;
    let mut signals = StopSignals::listen()?;
    let services = open(data_dir, options.salvage)?;
    let listener = listen((Ipv4Addr::LOCALHOST, options.port).into(), "--port").await?;
    let url = format!("http://{}", listener.local_addr()?);

    // Nothing is sent to this endpoint. It is what presigned URLs point at.
    let (key_id, secret) = services.credentials();
    let connection = Connection {
        connector: services.connector(),
        region: "eu-central-2".into(),
        credentials: Credentials::new(key_id, secret, None, None, "senn"),
        endpoint: Some(url.clone()),
    };
    let resources = provision::provision(&connection).await?;
    let store = Store::new(&connection, resources.clone(), Clock::system(), Ids::random());
    salvage::secure(&services, &store, data_dir).await?;
    let researcher = Researcher::new(store.clone(), options.model.clone().model()?);
    let parser =
        Parser { model: options.model.model()?.map(Into::into), ..Parser::this_program()? };
    let prices = Prices {
        answer: options.answer_price,
        document: options.document_price,
        report: options.report_price,
    };
    let allowed_hosts = options.gateway.allowed_hosts.clone();
    let gateway = options.gateway.gateway(&store, data_dir)?;
    let background =
        Background::start(&store, &services, prices, researcher, &parser, &gateway).await?;

    let mut api = Api::new(store.clone(), prices);
    api.use_model(model);
    api.allow_origins(options.allowed_origins);
    senn_agent::mount_mcp(&mut api);
    senn_api::openapi::mount(&mut api);
    senn_owner::mount(&mut api);
    gateway.mount_management(&mut api);
    gateway.mount_servers(&mut api);
    senn_console::mount(&mut api, allowed_hosts, Some(gateway.clone()));

    if let Some(address) = options.aws_listen {
        let listener = listen(address, "--aws-listen").await?;
        let endpoint = format!("http://{}", listener.local_addr()?);
        let results = resources.queue(Queue::Results).replacen(&url, &endpoint, 1);
        write_line(stdout(), &format!("DynamoDB, SQS and S3 are at {endpoint}"))?;
        write_line(
            stdout(),
            &format!("The inbox is s3://{}/inbox/WORKSPACE_ID/", resources.bucket),
        )?;
        write_line(stdout(), &format!("Its results queue is {results}"))?;
        tokio::spawn(listeners::serve_services(listener, services.clone()));
    }
    if let Some(notice) = welcome::missing_recogniser(&parser).await {
        write_line(stdout(), &notice)?;
    }
    write_line(stdout(), &welcome::prepare(&store, data_dir, &url, !options.no_demo).await?)?;
    let status = tokio::select! {
        never = listeners::serve_api(listener, api, services.clone(), &resources.bucket) => match never {},
        status = signals.next() => status,
    };
    let stop = async {
        background.stop().await;
        // Commands have process groups of their own, which a signal to this one does not reach.
        gateway.stop_commands().await;
        services.close().await.context("The databases still need their -wal files")
    };
    tokio::select! {
        stopped = stop => stopped?,
        _ = signals.next() => {}
    }
    std::process::exit(status)
}

fn open(data_dir: &DataDir, salvage: bool) -> Result<Services> {
    let (counters, urgent_objects) = (provision::COUNTERS, provision::URGENT_OBJECTS);
    let options = senn_local::Options { salvage, counters, urgent_objects, is_scratch: false };
    let services = match Services::open_with(data_dir.path(), options) {
        Err(error @ LocalError::Incomplete { .. }) => bail!(
            "Senn does not start, as {error}. Copy the whole directory again. If the rest is lost, \
             start once with --salvage, and then run `senn doctor`."
        ),
        opened => opened?,
    };
    if let Some(folder) = services.set_aside() {
        warn(&format!(
            "The files as they were are kept in {}. Run `senn doctor`.",
            folder.display()
        ));
    }
    Ok(services)
}

/// Ctrl-C and `kill`.
struct StopSignals([Signal; 2]);

impl StopSignals {
    fn listen() -> std::io::Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    /// Waits for one, and gives the status that a shell reports for it.
    async fn next(&mut self) -> i32 {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => 130,
            _ = terminate.recv() => 143,
        }
    }
}

async fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| format!("Cannot listen on {address}. Choose another with {flag}"))
}
