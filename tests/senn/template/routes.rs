use senn_core::{ENDPOINTS, agent, console, limits, owner};

use super::file::{CATCH_ALL, Template};

const GREEDY: [&str; 3] = ["/owner/{proxy+}", "/owner/gateway/{proxy+}", CATCH_ALL];

#[test]
fn the_routes_are_the_agent_table_the_endpoints_the_owner_api_the_console_and_a_catch_all() {
    let template = Template::load();
    let mut routes: Vec<_> =
        template.routes().into_iter().map(|route| (route.method, route.path)).collect();
    let rows = agent::OPERATIONS.iter().map(|row| (row.method.as_str(), row.path));
    let endpoints = ENDPOINTS.iter().map(|(method, path)| (method.as_str(), *path));
    let mut wanted: Vec<_> =
        rows.chain(endpoints).chain(GREEDY.map(|path| ("ANY", path))).collect();
    let folders = console::FOLDERS.map(|folder| format!("{folder}{{proxy+}}"));
    for path in folders.iter().map(String::as_str).chain([console::HOME]) {
        assert_eq!(template.route("ANY", path).function, "Console");
        wanted.push(("ANY", path));
    }
    // These pages need the gateway's key.
    let upstream = format!("{}/{{proxy+}}", console::UPSTREAM);
    assert_eq!(template.route("GET", console::UPSTREAM_CALLBACK).function, "OwnerGateway");
    wanted.push(("ANY", &upstream));
    routes.sort_unstable();
    wanted.sort_unstable();
    assert_eq!(routes, wanted);
}

#[test]
fn the_owner_table_and_nothing_else_reaches_the_owner_functions() {
    let template = Template::load();
    for (table, is_owners) in [(owner::OPERATIONS, true), (agent::OPERATIONS, false)] {
        for row in table {
            let route = template.route(row.method.as_str(), row.path);
            assert_eq!(route.function.starts_with("Owner"), is_owners, "{}", row.name);
        }
    }
}

#[test]
fn a_request_ends_itself_before_lambda_and_api_gateway_end_it() {
    let template = Template::load();
    for route in template.routes() {
        let timeout = template.setting(route.function, "Timeout").as_u64().unwrap();
        assert!(limits::REQUEST_TIME.as_secs() < timeout && timeout < 30, "{}", route.function);
    }
}
