//! The stylesheet, the script and the icon, which are part of the binary.

use std::sync::LazyLock;

use http::{StatusCode, header};
use senn_core::{Digest, Problem};

use crate::reply::{self, PageResult};

const ASSETS: [(&str, &str, &str); 3] = [
    ("style.css", "text/css; charset=utf-8", include_str!("../assets/style.css")),
    ("script.js", "text/javascript; charset=utf-8", include_str!("../assets/script.js")),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
];

/// Changes with their content, so that browsers can keep them.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    format!("{:.12}", Digest::of(ASSETS.map(|(.., content)| content).concat()).to_string())
});

pub fn url(name: &str) -> String {
    format!("/console/assets/{name}?{}", *VERSION)
}

pub fn serve(name: &str) -> PageResult {
    let asset = ASSETS.into_iter().find(|(known, ..)| *known == name);
    let (_, content_type, content) = asset.ok_or_else(|| Problem::not_found("file"))?;
    let mut response = reply::with_body(StatusCode::OK, content_type, content);
    reply::set(&mut response, header::CACHE_CONTROL, "max-age=31536000, immutable");
    Ok(response)
}
