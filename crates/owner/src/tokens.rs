use std::time::Duration;

use senn_api::list::Listing;
use senn_api::{Api, Call};
use senn_core::owner::{
    self, ById, CALENDAR_RESOURCE, Calendar, NewCalendar, NewToken, Token, TokenWithSecret,
};
use senn_core::{Code, Credits, ListQuery, Page, Problem, Scope, limits};

const TOKENS: Listing<Token> = Listing {
    fields: owner::NAMED_FILTERS,
    name: |token| &token.name,
    position: |token| token.id.to_string(),
};

pub fn mount(api: &mut Api) {
    api.mount(&owner::CREATE_TOKEN, create);
    api.mount(&owner::CREATE_CALENDAR, create_calendar);
    api.mount(&owner::LIST_TOKENS, list);
    api.mount(&owner::REVOKE_TOKEN, revoke);
    api.mount(&owner::ROTATE_TOKEN, rotate);
}

async fn create(call: Call, input: NewToken) -> Result<TokenWithSecret, Problem> {
    issue(&call, input, None).await
}

async fn create_calendar(call: Call, input: NewCalendar) -> Result<Calendar, Problem> {
    let NewCalendar { name, mut scopes } = input;
    if let Some(other) = scopes.iter().find(|scope| !Scope::READING.contains(scope)) {
        return Err(Problem::invalid(format!("A calendar only reads. Leave {other} out.")));
    }
    if scopes.is_empty() {
        scopes = [Scope::AnimalsRead, Scope::WorkItemsRead].into();
    }
    let token = NewToken { name, scopes, ..NewToken::default() };
    let TokenWithSecret { details, token } = issue(&call, token, Some(CALENDAR_RESOURCE)).await?;
    Ok(Calendar { details, path: format!("{CALENDAR_RESOURCE}/{}.ics", token.expose()).into() })
}

async fn issue(
    call: &Call,
    input: NewToken,
    resource: Option<&str>,
) -> Result<TokenWithSecret, Problem> {
    let name = Problem::unless_filled("name", &input.name, limits::NAME_CHARS)?;
    if input.scopes.is_empty() && input.servers.is_empty() {
        return Err(Problem::invalid("scopes is empty. Give the token at least one, or a server."));
    }
    let rate_limit = input.rate_limit.unwrap_or(limits::TOKEN_RATE);
    Problem::unless_within("rate_limit", rate_limit.into(), 1..=limits::HIGHEST_RATE)?;
    if let Some(seconds) = input.expires_in {
        Problem::unless_within("expires_in", seconds, 1..=limits::LONGEST_LIFE_SECONDS)?;
    }

    let now = call.store.now();
    let token = Token {
        id: call.store.new_id(),
        name: name.into(),
        scopes: input.scopes,
        rate_limit,
        credits: input.credits.map(|credits| Credits(credits.into())),
        resource: resource.map(Into::into),
        created_at: now,
        expires_at: input.expires_in.map(|seconds| now + Duration::from_secs(seconds)),
        revoked_at: None,
    };
    // First, since a grant to a token that never comes to be does no harm.
    senn_gateway::grant_servers(call, token.id, &input.servers).await?;
    let created = call.store.create_token(call.workspace(), token).await?;
    created.ok_or_else(|| Problem::not_found("workspace"))
}

async fn list(call: Call, query: ListQuery) -> Result<Page<Token>, Problem> {
    let workspace = call.workspace();
    TOKENS.page(&call, query, |after, count| call.store.tokens(workspace, after, count)).await
}

async fn revoke(call: Call, input: ById) -> Result<Token, Problem> {
    let missing = || Problem::not_found("token");
    let id = input.id.parse().map_err(|_| missing())?;
    call.store.revoke_token(call.workspace(), id).await?.ok_or_else(missing)
}

async fn rotate(call: Call, input: ById) -> Result<TokenWithSecret, Problem> {
    let missing =
        || Problem::new(Code::NotFound, "There is no such token, or it is revoked. Check the id.");
    let id = input.id.parse().map_err(|_| missing())?;
    call.store.rotate_token(call.workspace(), id).await?.ok_or_else(missing)
}
