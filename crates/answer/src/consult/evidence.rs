//! What the tools have returned, numbered for the model to cite.

use senn_core::agent::{Passage, Source};
use serde_json::{Value, json};

/// All the text that one question's tools may return.
const MOST_BYTES: usize = 60_000;

/// One numbered source.
#[derive(Default)]
pub struct Exhibit {
    /// What the model reads.
    pub text: String,
    /// What else a claim on it may say, such as the filter of a query.
    pub context: String,
    /// Whether it is the release function's verdict, which leaves only unchanged.
    pub is_verdict: bool,
    /// What the reply names when it is cited.
    pub sources: Vec<Source>,
    /// Senn's own words on where it is from, if its sources cannot say.
    pub origin: Option<String>,
}

#[derive(Default)]
pub struct Evidence {
    exhibits: Vec<Exhibit>,
    bytes: usize,
}

impl Exhibit {
    pub fn of_passage(passage: Passage, outline: &str) -> Self {
        let about = &passage.about;
        let dated = about.date.map(|day| format!("vom {day}"));
        let recognised = about.recognised.then(|| "Texterkennung".to_owned());
        let headings = outline.lines().skip(1).map(String::from).chain(passage.heading.clone());
        let place: Vec<_> = [passage.file_name.clone()]
            .into_iter()
            .chain(dated)
            .chain(recognised)
            .chain(headings)
            .collect();
        Self {
            text: format!("{}\n{}", place.join(" | "), passage.text),
            context: about.title.clone().unwrap_or_default(),
            sources: vec![Source::Passage(passage)],
            ..Self::default()
        }
    }
}

impl Evidence {
    /// Numbers `exhibit`, and returns it as the model sees it.
    pub fn add(&mut self, exhibit: Exhibit) -> Value {
        if let Some(at) = self
            .exhibits
            .iter()
            .position(|known| (&known.text, &known.context) == (&exhibit.text, &exhibit.context))
        {
            return json!({"source": at + 1, "note": "You have this already."});
        }
        let shown = json!({"source": self.exhibits.len() + 1, "text": exhibit.text});
        self.bytes += exhibit.text.len();
        self.exhibits.push(exhibit);
        shown
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES
    }

    pub fn get(&self, number: usize) -> Option<&Exhibit> {
        self.exhibits.get(number.checked_sub(1)?)
    }

    /// What each may be cited for.
    pub fn texts(&self) -> Vec<String> {
        self.exhibits.iter().map(|it| format!("{}\n{}", it.text, it.context)).collect()
    }
}
