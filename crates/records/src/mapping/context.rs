//! What a table's sheet, titles and file say that its rows are.

use jiff::civil::Date;
use senn_core::text::{is_one_of, plain};
use senn_tables::values::days_in_text::days_in;
use senn_tables::{ColumnKind, FileTable};

use crate::links::classes::ClassWord;
use senn_german::words;

/// The names that describe a table, nearest first: its titles, its sheet and its file.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub names: Vec<String>,
    /// The latest date in the table, leaving out columns of planned ones.
    pub latest: Option<Date>,
}

impl Context {
    pub fn of(table: &FileTable, file_name: &str) -> Self {
        let file = file_name.rsplit('/').next().unwrap_or_default();
        let file = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let titles = table.titles.join("\n");
        let names = [titles.as_str(), table.sheet.as_deref().unwrap_or_default(), file];
        Self {
            names: names.into_iter().map(|name| name.replace('_', " ")).collect(),
            latest: days(table).max(),
        }
    }

    /// The table's own names, without its file's.
    pub fn own(&self) -> &[String] {
        &self.names[..self.names.len().saturating_sub(1)]
    }

    /// The first result that `read` gives for its names, nearest first.
    pub fn nearest<Found>(&self, read: impl Fn(&str) -> Option<Found>) -> Option<Found> {
        self.names.iter().find_map(|name| read(name))
    }

    /// The species in the nearest name that has any, unless that name has several.
    pub fn species(&self) -> Option<&'static str> {
        let named = self.nearest(|name| {
            let all: Vec<_> =
                ClassWord::all_in(name).iter().filter_map(|it| it.class.species).collect();
            (!all.is_empty()).then_some(all)
        })?;
        named.iter().all(|species| *species == named[0]).then_some(named[0])
    }

    /// The latest day that its names give.
    pub fn named_day(&self) -> Option<Date> {
        self.names.iter().flat_map(|name| days_in(name)).filter_map(|it| it.date()).max()
    }

    /// The day that the table is as of, as in "Stand 2.1.2027": the one in its names, or else its
    /// latest date. Days after `today` do not count.
    pub fn date(&self, table: &FileTable, today: Date) -> Option<Date> {
        let is_past = |day: &Date| *day <= today;
        let named = self.nearest(|name| {
            days_in(name).into_iter().filter_map(|it| it.date()).filter(is_past).max()
        });
        named.or_else(|| days(table).filter(is_past).max())
    }
}

fn days(table: &FileTable) -> impl Iterator<Item = Date> {
    let dated = table
        .columns
        .iter()
        .enumerate()
        .filter(|(_, it)| it.kind == ColumnKind::Date && !super::is_planned(&it.heading));
    dated.flat_map(|(at, column)| table.cells(at).filter_map(|cell| column.day(cell)))
}

/// The first of `topics` that has one of its space-separated parts somewhere in `text`.
pub fn topic<Topic: Copy>(text: &str, topics: &[(Topic, &str)]) -> Option<Topic> {
    let text = plain(text);
    topics.iter().find(|(_, parts)| parts.split(' ').any(|part| text.contains(part))).map(|it| it.0)
}

/// Whether a lone cell is a subheading such as "Kühe" or "Lieferanten", and no entry's name.
pub fn is_group(text: &str) -> bool {
    let is_plural = |word: &str| {
        let choices = senn_core::Collection::ALL
            .into_iter()
            .flat_map(|it| it.fields())
            .flat_map(|it| it.choices());
        choices.filter_map(|choice| choice.plural).any(|plural| plain(plural) == plain(word))
    };
    let is_small = |word: &str| {
        is_one_of("und uebrige weitere andere alle", &plain(word))
            || word.starts_with(|it: char| it.is_ascii_digit())
    };
    let telling: Vec<_> = words(text).into_iter().filter(|word| !is_small(word)).collect();
    !telling.is_empty()
        && telling.iter().all(|word| !ClassWord::all_in(word).is_empty() || is_plural(word))
}
