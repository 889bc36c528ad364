//! A table's rows to what each says of a record.

use jiff::civil::Date;
use senn_core::collections::Field;
use senn_core::{Collection, RecordId, messages};
use senn_tables::values::text::quote;
use senn_tables::{AsideKind, Cell, FileTable, Row};

use super::columns::{self, Column};
use super::findings::Findings;
use super::read::CellInRow;
use super::{journal_rows, rules};
use crate::Table;
use crate::mapping::{Mapping, Role};
use crate::source::Patch;

/// A row that has been read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadRow {
    pub number: u32,
    pub id: Option<RecordId>,
    pub patch: Patch,
}

/// A cell that is not empty.
pub struct Filled<'a> {
    pub column: &'a Column<'a>,
    pub cell: &'a Cell,
    pub text: String,
}

/// Reads the rows of one table.
pub struct RowReader<'a> {
    pub table: &'a FileTable,
    pub mapping: &'a Mapping,
    pub columns: Vec<Column<'a>>,
    /// Whether a cell that does not fit its field is an error. If not, it goes to `extra`.
    pub is_strict: bool,
    pub clear_empty: bool,
    pub today: Date,
}

impl<'a> RowReader<'a> {
    pub fn new(table: &'a FileTable, mapping: &'a Mapping, stored: &Table, today: Date) -> Self {
        Self {
            today,
            table,
            mapping,
            columns: columns::of(table, mapping, stored),
            is_strict: false,
            clear_empty: false,
        }
    }

    /// All its rows that are not bad.
    pub fn read(&self, findings: &mut Findings) -> Vec<ReadRow> {
        for aside in &self.table.asides {
            let predicate = match aside.kind {
                AsideKind::Total => messages::TOTALS,
                AsideKind::Headings => messages::REPEATED_HEADINGS,
                AsideKind::Note => messages::NOTE,
                AsideKind::Subheading => messages::SUBHEADING,
            };
            findings.warn(aside.row.number, None, &start(&aside.row), predicate);
        }
        let named = self
            .table
            .columns
            .iter()
            .rfind(|it| !it.heading.is_empty() && !self.table.has_sections)
            .map_or(0, |it| it.place + 1);
        let mut rows: Vec<ReadRow> = Vec::new();
        for row in self.table.rows.iter().filter(|row| {
            row.fault.is_some() || row.cells.iter().any(|(_, it)| !it.text().is_empty())
        }) {
            if let Some(fault) = &row.fault {
                findings.error(row.number, None, fault.clone());
                continue;
            }
            if row.width.is_some_and(|width| width < named) {
                findings.warn(row.number, None, &start(row), messages::SHORT_ROW);
            }
            let above = rows.last().filter(|above| above.number + 1 == row.number);
            let read = self.row(row, above.map(|above| &above.patch), findings);
            rows.extend(read);
        }
        rows
    }

    /// The heading of the first column that fills `field`.
    pub fn heading_of(&self, field: &'static Field) -> &str {
        self.mapping.column(field.name).map_or(field.name, |at| &self.columns[at].heading)
    }

    fn row(&self, row: &Row, above: Option<&Patch>, findings: &mut Findings) -> Option<ReadRow> {
        let (collection, errors_before) = (self.mapping.collection, findings.report.errors.len());
        let (mut read, mut cells) =
            (ReadRow { number: row.number, ..ReadRow::default() }, Vec::new());
        for (at, cell) in &row.cells {
            self.clear(&mut read.patch, &self.columns[*at]);
            cells.extend(
                Some(Filled { column: &self.columns[*at], cell, text: cell.text() })
                    .filter(|it| !it.text.is_empty()),
            );
        }
        if !self.table.is_sparse {
            self.columns.iter().for_each(|column| self.clear(&mut read.patch, column));
        }
        rules::arrange(self.mapping, &mut cells);
        let unit = collection.position("price_unit").map(Role::Field);
        let counted =
            cells.iter().find(|cell| Some(cell.column.role) == unit).map_or("", |cell| &cell.text);
        for Filled { column, cell, text } in &cells {
            let source = CellInRow { cell, text, column, counted };
            let is_extra = match self.take(&mut read, &source, findings) {
                Ok(is_extra) => is_extra,
                Err(message) if self.is_strict => {
                    findings.error(row.number, Some(&column.heading), message);
                    continue;
                }
                Err(_) => {
                    findings.warn(
                        row.number,
                        Some(&column.heading),
                        &quote(text),
                        messages::MISFIT,
                    );
                    true
                }
            };
            // An import also clears the cell's key in `extra`, where an earlier one may have put
            // it.
            if is_extra || (self.is_strict && column.is_stored_as_extra) {
                read.patch.extra.insert(column.extra_key.clone(), is_extra.then(|| text.clone()));
            }
        }
        if self.mapping.is_journal() {
            journal_rows::take_comments(&mut read.patch, &row.comments);
            journal_rows::complete(&mut read.patch, &cells, above);
            if journal_rows::is_unfinished(self, &read.patch, &cells) {
                read.patch.fill("status", crate::Value::Choice("in_progress"));
            }
        }
        rules::complete(self, &mut read, &cells);
        (findings.report.errors.len() == errors_before).then_some(read)
    }

    fn clear(&self, patch: &mut Patch, column: &Column) {
        if self.clear_empty {
            patch.extra.insert(column.extra_key.clone(), None);
            let field = column.role.position(self.mapping.collection);
            patch.values.extend(field.map(|at| (self.mapping.collection.fields()[at].name, None)));
        }
    }

    /// Puts a cell into its field, and says whether its text belongs in `extra`.
    fn take(
        &self,
        read: &mut ReadRow,
        source: &CellInRow,
        findings: &mut Findings,
    ) -> Result<bool, String> {
        let (collection, patch) = (self.mapping.collection, &mut read.patch);
        if let Some(heading) = &source.column.withdrawal {
            return journal_rows::take_period(patch, source, heading, self.is_strict);
        }
        if source.column.role == Role::Dose {
            return journal_rows::take_doses(patch, source);
        }
        let Some(field) = rules::field_for(collection, patch, source) else {
            return Ok(match (source.column.role, source.text.parse()) {
                (Role::Id, Ok(id)) => read.id.replace(id).is_some(),
                (role, _) => role != Role::Derived,
            });
        };
        if patch.get(field.name).is_some() {
            return Ok(true);
        }
        let reading =
            source.read(field).or_else(|error| rules::rescue(field, source).ok_or(error))?;
        if collection == Collection::Animals
            && field.name == "ear_tag"
            && !source.text.contains(char::is_numeric)
            && !self.is_strict
        {
            return Ok(true);
        }
        // Only an import warns of a cell that could be read. An upload's report is kept short.
        if let Some(warning) = reading.warning.filter(|_| self.is_strict) {
            findings.warn(read.number, Some(&source.column.heading), &quote(source.text), warning);
        }
        patch.values.extend(reading.value.map(|value| (field.name, Some(value))));
        Ok(reading.says_more)
    }
}

fn start(row: &Row) -> String {
    quote(&row.cells.first().map(|(_, cell)| cell.text()).unwrap_or_default())
}
