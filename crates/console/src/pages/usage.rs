use std::collections::BTreeMap;
use std::iter;

use askama::Template;
use senn_answer::number;
use senn_core::owner::{GET_USAGE, LIST_TOKENS, Token, TokenSpending, Usage};
use senn_core::{Credits, TokenId};
use senn_german::calendar::day;
use senn_records::Date;
use serde_json::json;

use crate::german;
use crate::reply::{self, PageResult};
use crate::visit::Owner;

const DAYS: usize = 30;

#[derive(Template)]
#[template(path = "usage.html")]
struct Chart<'a> {
    owner: &'a Owner<'a>,
    usage: Usage,
    tokens: BTreeMap<TokenId, Token>,
    /// Oldest first.
    bars: Vec<Bar>,
    highest: Credits,
}

impl Chart<'_> {
    fn about(&self, line: &TokenSpending) -> Option<String> {
        let token = self.tokens.get(&line.token_id?)?;
        let end = if token.is_live(self.owner.store().now()) { "" } else { " · beendet" };
        Some(super::apps::since(token) + end)
    }
}

struct Bar {
    day: String,
    credits: Credits,
    /// Of the chart's height.
    percent: i64,
}

pub async fn show(owner: &Owner<'_>) -> PageResult {
    let today = owner.store().now().date_in_zurich();
    let days = iter::successors(Some(today), |date| date.yesterday().ok()).take(DAYS);
    let mut spent: BTreeMap<Date, Credits> = days.map(|date| (date, Credits(0))).collect();
    let since = spent.keys().next().map(Date::to_string);
    let mut usage = owner.run(&GET_USAGE, json!({"since": since})).await?;
    let (tokens, now) = (owner.newest_first(&LIST_TOKENS).await?, owner.store().now());
    let tokens: BTreeMap<_, _> = tokens.into_iter().map(|token| (token.id, token)).collect();
    for line in &mut usage.tokens {
        let token = line.token_id.and_then(|id| tokens.get(&id));
        line.credits_left.take_if(|_| token.is_none_or(|token| !token.is_live(now)));
    }
    usage.tokens.retain(|line| line.spending.credits != Credits(0) || line.credits_left.is_some());
    for line in &usage.days {
        spent.entry(line.date).and_modify(|credits| *credits += line.spending.credits);
    }
    let highest = spent.values().copied().max().unwrap_or_default();
    // The smallest day still shows. One with more refunds than charges has no bar.
    let percent = |Credits(it)| if it > 0 { (it * 100 / highest.0).max(2) } else { 0 };
    let bar = |(date, credits)| Bar { day: day(date), credits, percent: percent(credits) };
    reply::page(&Chart {
        owner,
        usage,
        tokens,
        bars: spent.into_iter().map(bar).collect(),
        highest,
    })
}
