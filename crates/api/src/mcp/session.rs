//! Hands `rmcp`'s requests to a toolbox.
//!
//! `rmcp`'s types would drop or refuse what they do not know, and an upstream's tools and results
//! must pass whole. So it frames an empty result, and the real one is laid into that afterwards.

use std::sync::{Mutex, PoisonError};

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ErrorCode,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use senn_core::gateway::{Fetch, ListKind};
use senn_core::{Code, Problem};
use serde_json::json;

use super::{Called, Introduction, ToolResult, Toolbox, Unfetched};

pub struct Session {
    introduction: Introduction,
    toolbox: Box<dyn Toolbox>,
    outcome: Mutex<Option<Result<ToolResult, Problem>>>,
}

impl Session {
    pub fn new(introduction: Introduction, toolbox: Box<dyn Toolbox>) -> Self {
        Self { introduction, toolbox, outcome: Mutex::default() }
    }

    /// The result of a list or a call, or why the whole request fails.
    pub fn take_result(&self) -> Result<Option<ToolResult>, Problem> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner).take().transpose()
    }

    fn keep(&self, outcome: Result<ToolResult, Problem>) {
        *self.outcome.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
    }

    fn require(&self, kind: ListKind) -> Result<(), ErrorData> {
        let has_it = match kind {
            ListKind::Tools => true,
            ListKind::Prompts => self.introduction.has_prompts,
            ListKind::Resources | ListKind::Templates => self.introduction.has_resources,
        };
        let message = || format!("This server has no {}.", kind.field());
        has_it
            .then_some(())
            .ok_or_else(|| ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message(), None))
    }

    /// Keeps a page's entries, and returns its cursor and its life.
    async fn list(
        &self,
        kind: ListKind,
        page: Option<PaginatedRequestParams>,
    ) -> Result<(Option<String>, u64), ErrorData> {
        self.require(kind)?;
        match self.toolbox.list(kind, page.and_then(|page| page.cursor)).await {
            Ok(page) => {
                self.keep(ToolResult::listing(kind, &page.entries));
                Ok((page.next_cursor, page.life_millis))
            }
            Err(problem) if problem.code == Code::InvalidRequest => {
                Err(ErrorData::invalid_params(problem.detail, None))
            }
            Err(problem) => {
                self.keep(Err(problem));
                Ok((None, 0))
            }
        }
    }

    async fn fetch(&self, fetch: Fetch) -> Result<(), ErrorData> {
        self.require(fetch.subject().0)?;
        let (code, data, unknown) = match &fetch {
            Fetch::Resource(uri) => (
                ErrorCode::RESOURCE_NOT_FOUND,
                Some(json!({"uri": uri})),
                "There is no such resource.",
            ),
            Fetch::Prompt(..) => {
                (ErrorCode::INVALID_PARAMS, None, "There is no such prompt. See prompts/list.")
            }
        };
        let result = self.toolbox.fetch(fetch).await.map_err(|why| match why {
            Unfetched::Unknown => ErrorData::new(code, unknown, data),
            Unfetched::Refused(message) => ErrorData::new(code, message, data),
            Unfetched::Failed(message) => ErrorData::internal_error(message, None),
        })?;
        self.keep(Ok(ToolResult::whole(result)));
        Ok(())
    }
}

/// `rmcp` has a type for each list, with the same fields and no trait.
macro_rules! listing {
    ($method:ident, $frame:ident, $kind:ident) => {
        async fn $method(
            &self,
            page: Option<PaginatedRequestParams>,
            _: RequestContext<RoleServer>,
        ) -> Result<$frame, ErrorData> {
            let (next_cursor, life) = self.list(ListKind::$kind, page).await?;
            let mut frame = $frame::with_all_items(Vec::new());
            frame.next_cursor = next_cursor;
            Ok(frame.with_cache_scope(CacheScope::Private).with_ttl_ms(life))
        }
    };
}

impl ServerHandler for Session {
    fn get_info(&self) -> ServerConfig {
        let Introduction { instructions, has_prompts, has_resources } = &self.introduction;
        let mut capabilities = ServerCapabilities::builder().enable_tools().build();
        capabilities.prompts = has_prompts.then(Default::default);
        capabilities.resources = has_resources.then(Default::default);
        let config = ServerConfig::new(capabilities)
            .with_server_info(Implementation::new(self.toolbox.name(), env!("CARGO_PKG_VERSION")));
        if instructions.is_empty() { config } else { config.with_instructions(instructions) }
    }

    listing!(list_tools, ListToolsResult, Tools);
    listing!(list_prompts, ListPromptsResult, Prompts);
    listing!(list_resources, ListResourcesResult, Resources);
    listing!(list_resource_templates, ListResourceTemplatesResult, Templates);

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.fetch(Fetch::Resource(request.uri)).await?;
        let frame = ReadResourceResult::new(Vec::new());
        Ok(frame.with_cache_scope(CacheScope::Private).with_ttl_ms(0).into())
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        self.fetch(Fetch::Prompt(request.name, request.arguments)).await?;
        Ok(GetPromptResult::new(Vec::new()).into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        match self.toolbox.call(request.name.into_owned(), arguments).await {
            Called::Answered(result) => self.keep(Ok(result)),
            Called::Refused(problem) => self.keep(Err(problem)),
            Called::Unknown => {
                let message = "There is no such tool. See tools/list.";
                return Err(ErrorData::invalid_params(message, None));
            }
        }
        let mut frame = CallToolResult::success(Vec::new());
        frame.is_error = None;
        Ok(frame.into())
    }
}
