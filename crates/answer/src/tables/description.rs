//! What a table holds, for whoever writes a query.

use senn_core::agent::{ColumnDescription, TableDescription};
use senn_core::text::plain;
use senn_tables::FileTable;

use super::catalog::{Catalog, Entry, TableOrigin};
use super::{columns, sql};

const VALUES_SHOWN: usize = 3;

impl Catalog {
    /// The tables after the one called `after` that have all of `words` in their names or headings.
    pub fn describe<'a>(
        &'a self,
        words: &'a str,
        after: Option<&str>,
    ) -> impl Iterator<Item = TableDescription> + 'a {
        let position = after.map(|after| self.entries.iter().position(|entry| entry.name == after));
        let start = match position {
            None => 0,
            Some(Some(at)) => at + 1,
            // It is gone, so the next of the files' tables follows.
            Some(None) => self
                .entries
                .iter()
                .take_while(|it| {
                    matches!(it.source, TableOrigin::Collection(_)) || Some(&*it.name) < after
                })
                .count(),
        };
        let words = plain(words);
        self.entries[start..].iter().map(|entry| self.description(entry)).filter(move |table| {
            let names = [
                Some(&table.name),
                table.title.as_ref(),
                table.file_name.as_ref(),
                table.sheet.as_ref(),
            ];
            let texts: Vec<_> = names
                .into_iter()
                .flatten()
                .chain(table.columns.iter().map(|it| &it.name))
                .map(|it| plain(it))
                .collect();
            words.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
        })
    }

    fn description(&self, entry: &Entry) -> TableDescription {
        let described = |column: columns::Column| {
            let mut values = Vec::new();
            for value in (column.values)()
                .take(columns::SAMPLED_ROWS)
                .flatten()
                .map(|it| sql::to_json(&it, 60))
            {
                if values.len() < VALUES_SHOWN && !values.contains(&value) {
                    values.push(value);
                }
            }
            ColumnDescription {
                name: column.name,
                kind: column.kind,
                unit: column.unit,
                links_to: column.links_to,
                values,
            }
        };
        let (name, rows, columns) = (
            entry.name.clone(),
            entry.rows(),
            columns::of(entry, &self.farm).into_iter().map(described).collect(),
        );
        let table = TableDescription {
            name,
            title: None,
            file_name: None,
            document_id: None,
            sheet: None,
            feeds: None,
            rows,
            columns,
        };
        match &entry.source {
            TableOrigin::Collection(records) => TableDescription {
                title: Some(records.collection().declaration().description.into()),
                ..table
            },
            TableOrigin::File { document, file_name, tables, nth, feeds, .. } => {
                let FileTable { sheet, titles, .. } = &tables[*nth];
                let title = (!titles.is_empty())
                    .then(|| senn_core::text::shorten(&titles.join(" · "), 200));
                TableDescription {
                    title,
                    file_name: Some(file_name.clone()),
                    document_id: Some(*document),
                    sheet: sheet.clone(),
                    feeds: *feeds,
                    ..table
                }
            }
        }
    }
}
