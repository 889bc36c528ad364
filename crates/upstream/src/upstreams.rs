use std::sync::Arc;
use std::time::Duration;

use aws_types::SdkConfig;
use bytes::Bytes;
use senn_core::gateway::Fetch;
use senn_core::limits::RESULT_BYTES;
use senn_core::{TokenId, WorkspaceId};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use url::Url;

use crate::aws::{Aws, Execution, FUNCTION};
use crate::command;
use crate::command::{Children, Errand, RunnerEvent};
use crate::deadline::Deadline;
use crate::failure::{Failure, Fault};
use crate::mcp::{Catalogue, McpClient, McpServer, Transports};
use crate::web::{self, WebClient};

/// How long looking a function or a state machine up may take.
const CHECK_TIME: Duration = Duration::from_secs(15);

/// What the operator allows, and how AWS is reached.
pub struct Settings {
    /// Names and addresses that may be reached although they are not public.
    pub allowed_hosts: Vec<String>,
    /// The programs that may be run, exactly as a server must name them.
    pub allowed_commands: Vec<String>,
    /// The function that runs commands. Without one they are children of this process.
    pub runner: Option<String>,
    /// The SDK's settings, or why there are none.
    pub aws: Result<SdkConfig, String>,
    /// The role that is assumed for a workspace, with its id as a session tag.
    pub role: Option<String>,
}

/// The way to everything that users name. It keeps connections, sessions and children warm.
pub struct Upstreams {
    web: Arc<WebClient>,
    aws: Arc<Aws>,
    mcp: McpClient,
    allowed_commands: Vec<String>,
    runner: Option<String>,
}

impl Upstreams {
    /// Does no I/O, and builds no client.
    pub fn new(settings: Settings) -> Self {
        let web = Arc::new(WebClient::new(&settings.allowed_hosts));
        let aws = Arc::new(Aws::new(settings.aws, settings.role));
        let children = Children::default();
        let mcp = McpClient::new(Transports { web: web.clone(), aws: aws.clone(), children });
        Self { web, aws, mcp, allowed_commands: settings.allowed_commands, runner: settings.runner }
    }

    /// Refuses a URL by its scheme, user info or literal address. Names are judged on connecting.
    pub fn check_url(&self, url: &Url) -> Result<(), Failure> {
        Ok(self.web.check(url)?)
    }

    /// Refuses a program that is not allowed, and variables that would make it run other code.
    pub fn check_command(&self, program: &str, variables: &[String]) -> Result<(), Failure> {
        Ok(command::check(&self.allowed_commands, program, variables)?)
    }

    /// What to invoke for a function that is tagged for the workspace: its ARN, with any qualifier.
    pub async fn check_function(
        &self,
        workspace: WorkspaceId,
        name_or_arn: &str,
    ) -> Result<String, Failure> {
        let check = self.aws.check_function(workspace, name_or_arn);
        Ok(Deadline::after(CHECK_TIME).run("AWS", check).await?)
    }

    /// Refuses a state machine that is not tagged for the workspace, or is an Express one.
    pub async fn check_state_machine(
        &self,
        workspace: WorkspaceId,
        arn: &str,
    ) -> Result<(), Failure> {
        let check = self.aws.check_state_machine(workspace, arn);
        Ok(Deadline::after(CHECK_TIME).run("AWS", check).await?)
    }

    /// Sends a request, and reads the reply whatever its status. One in gzip is unpacked.
    pub async fn send(
        &self,
        request: http::Request<Bytes>,
        has_secret: bool,
        most_bytes: usize,
        time: Duration,
    ) -> Result<http::Response<Bytes>, Failure> {
        let (http::request::Parts { method, uri, headers, .. }, body) = request.into_parts();
        let failure = if method.is_safe() { Failure::from } else { Fault::of_call };
        let url = Url::parse(&uri.to_string())
            .map_err(|error| failure(Fault::before(format!("The URL is not valid: {error}."))))?;
        let who = web::who(&url);
        let request = web::Request { method, url, headers, body, has_secret, may_become_get: true };
        let exchange = async {
            let (mut head, body) = self.web.open(request).await?.into_parts();
            let body = web::read(body, &who, most_bytes).await?;
            let body = web::unpacked(&mut head.headers, body, &who, most_bytes)?;
            Ok(http::Response::from_parts(head, body))
        };
        Deadline::after(time).run(&who, exchange).await.map_err(failure)
    }

    /// All that a server lists, and its instructions.
    pub async fn describe(&self, server: &McpServer, time: Duration) -> Result<Catalogue, Failure> {
        match self.runner_for(server, || Errand::Describe, time)? {
            Some((runner, event)) => event.send(&self.aws, runner, time).await?,
            None => Ok(self.mcp.describe(server, Deadline::after(time)).await?),
        }
    }

    /// A resource or a prompt, as the server wrote it, from the session of `caller`.
    pub async fn fetch(
        &self,
        server: &McpServer,
        caller: Option<TokenId>,
        fetch: &Fetch,
        time: Duration,
    ) -> Result<Box<RawValue>, Failure> {
        match self.runner_for(server, || Errand::Fetch { caller, fetch: fetch.clone() }, time)? {
            Some((runner, event)) => event.send(&self.aws, runner, time).await?,
            None => Ok(self.mcp.fetch(server, caller, fetch, Deadline::after(time)).await?),
        }
    }

    /// The result of a tool, as the server wrote it. `input_schema` is the server's own, whose
    /// `x-mcp-header` marks say which arguments travel as headers too.
    ///
    /// Each `caller` has a session of its own, so that none sees another's state. For a program,
    /// that is a process.
    pub async fn call_tool(
        &self,
        server: &McpServer,
        caller: Option<TokenId>,
        name: &str,
        input_schema: &Value,
        arguments: &Map<String, Value>,
        time: Duration,
    ) -> Result<Box<RawValue>, Failure> {
        let call = || Errand::Call { caller, name: name.into(), arguments: arguments.clone() };
        match self.runner_for(server, call, time).map_err(Fault::of_call)? {
            Some((runner, event)) => {
                event.send(&self.aws, runner, time).await.map_err(Fault::of_call)?
            }
            None => {
                let deadline = Deadline::after(time);
                let result =
                    self.mcp.call_tool(server, caller, name, input_schema, arguments, deadline);
                result.await.map_err(Fault::of_call)
            }
        }
    }

    /// What a workspace's function returns for `payload`.
    pub async fn invoke(
        &self,
        workspace: WorkspaceId,
        function: &str,
        payload: Vec<u8>,
        time: Duration,
    ) -> Result<Bytes, Failure> {
        let invocation = self.aws.invoke(workspace, function, payload);
        let reply =
            Deadline::after(time).run(FUNCTION, invocation).await.map_err(Fault::of_call)?;
        if reply.len() > RESULT_BYTES {
            return Err(Fault::too_large(FUNCTION, RESULT_BYTES).of_call());
        }
        Ok(reply)
    }

    /// Starts a workspace's state machine, and returns the execution's ARN.
    pub async fn start_execution(
        &self,
        workspace: WorkspaceId,
        state_machine: &str,
        name: &str,
        input: String,
        time: Duration,
    ) -> Result<String, Failure> {
        let start = self.aws.start_execution(workspace, state_machine, name, input);
        Deadline::after(time).run("AWS", start).await.map_err(Fault::of_call)
    }

    /// How an execution of `state_machine` stands.
    pub async fn execution(
        &self,
        workspace: WorkspaceId,
        state_machine: &str,
        execution_arn: &str,
        time: Duration,
    ) -> Result<Execution, Failure> {
        let look = self.aws.execution(workspace, state_machine, execution_arn);
        Ok(Deadline::after(time).run("AWS", look).await?)
    }

    /// Forgets a server, and reaps its child. In the runner a child ends with its instance.
    pub async fn stop(&self, server_id: &str) {
        self.mcp.stop(Some(server_id)).await;
    }

    /// Forgets every server, and reaps all children.
    pub async fn stop_all(&self) {
        self.mcp.stop(None).await;
    }

    /// Checks a command, and gives the runner's name and event if it is to run there.
    fn runner_for(
        &self,
        server: &McpServer,
        errand: impl FnOnce() -> Errand,
        time: Duration,
    ) -> Result<Option<(&str, RunnerEvent)>, Fault> {
        let McpServer::Command { id, program, args, env } = server else { return Ok(None) };
        command::check(&self.allowed_commands, program, env.keys())?;
        let Some(runner) = &self.runner else { return Ok(None) };
        let (id, program, args, env) = (id.clone(), program.clone(), args.clone(), env.clone());
        Ok(Some((runner, RunnerEvent { id, program, args, env, errand: errand(), time })))
    }
}
