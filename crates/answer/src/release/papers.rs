//! What a farm's files add to its journal. The doubt is the same for every caller; only its quote
//! depends on their scopes.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::civil::Date;
use lru::LruCache;
use senn_core::text::shorten;
use senn_core::{Collection, DocumentId, Problem, Scope, Time, WorkspaceId};
use senn_records::import::{JOURNAL_ATTACHMENT, has_unrecorded_treatments};
use senn_records::mapping::looks_like_journal;
use senn_records::{Farm, Hint, Papers, Reading};
use senn_search::Hidden;
use senn_store::{Gate, Head, Heads, ObjectKey, SegmentRef, stands_for_lost_records};

use crate::gates::{MayRead, fed_sheets, scopes_of};
use crate::shelf::{Segments, Shelf};
use crate::tables::tables_of;

const WORKSPACES_KEPT: NonZeroUsize = NonZeroUsize::new(256).unwrap();
/// The most files that are named for each kind of doubt about the whole farm.
const FILES_NAMED: usize = 2;

/// What was last found in each workspace.
pub struct PaperCache(Mutex<LruCache<WorkspaceId, (Basis, Arc<Findings>)>>);

/// Everything that the findings depend on. They are read again when any of it changes.
#[derive(PartialEq)]
struct Basis {
    day: Date,
    segments: Vec<SegmentRef>,
    retired: std::collections::HashSet<DocumentId>,
    gates: Vec<Gate>,
    records: [Option<(ObjectKey, u64)>; 2],
}

struct Findings {
    hints: Vec<Hint>,
    /// The files with a journal that feeds nothing.
    unfed: Vec<String>,
}

impl Default for PaperCache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(WORKSPACES_KEPT)))
    }
}

impl PaperCache {
    /// Adds its papers to `farm`, which was opened from `heads`. If the caller may not read the
    /// journal, `farm` is returned as it is.
    pub fn add_to(
        &self,
        farm: Farm,
        heads: &Heads,
        segments: &Segments,
        now: Time,
        may_read: MayRead,
    ) -> Result<Farm, Problem> {
        let (head, day) = (&heads.index, now.date_in_zurich());
        if farm.journal(day, day).is_err() {
            return Ok(farm);
        }
        let records =
            [Collection::Animals, Collection::WorkItems].map(|it| heads.records.object(it));
        let basis = Basis {
            day,
            segments: head.segments.clone(),
            retired: head.retired(),
            gates: head.gates.clone(),
            records,
        };
        let cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            cache().get(&head.workspace()).filter(|(of, _)| *of == basis).map(|(_, it)| it.clone());
        let findings = match known {
            Some(findings) => findings,
            None => {
                let findings = Arc::new(Findings::read(&farm, head, segments, now)?);
                cache().put(head.workspace(), (basis, findings.clone()));
                findings
            }
        };

        let mut hints = findings.hints.clone();
        hints
            .iter_mut()
            .filter(|hint| !scopes_of(head, &hint.passage).all(may_read))
            .for_each(|hint| hint.quote = None);
        let named = |file_name: &str| match may_read(Scope::DocumentsRead) {
            true => format!("der Datei «{}»", shorten(file_name, 80)),
            false => "einer Datei".into(),
        };
        let unread = head.unread_journals.iter().take(FILES_NAMED).map(|unread| {
            if stands_for_lost_records(unread) {
                return "Nach einem Datenverlust sind die Aufzeichnungen noch nicht bestätigt"
                    .into();
            }
            format!(
                "Die neueste Fassung {} liess sich nicht ganz als Behandlungsjournal lesen",
                named(unread.file_name.as_str())
            )
        });
        let unfed = findings.unfed.iter().take(FILES_NAMED).map(|file_name| {
            format!(
                "In {} stehen Behandlungen, die nicht ins Journal übernommen sind",
                named(file_name)
            )
        });
        let mut doubts: Vec<_> = unread.chain(unfed).collect();
        doubts.dedup();
        let has_journal =
            head.gates.iter().flat_map(|gate| &gate.sheets).any(|sheet| sheet.is_journal);
        Ok(farm.with_papers(Arc::new(Papers { has_journal, doubts, hints })))
    }
}

impl Findings {
    fn read(farm: &Farm, head: &Head, segments: &Segments, now: Time) -> Result<Self, Problem> {
        let (retired, today) = (head.retired(), now.date_in_zurich());
        let is_fed_journal = |document, sheet: Option<&str>| {
            fed_sheets(head, document, sheet).any(|it| it.is_journal)
        };
        let mut unfed = Vec::new();
        for segment in segments {
            for document in segment.document_ids().filter(|id| {
                !retired.contains(id) && segment.attachment(*id, JOURNAL_ATTACHMENT).is_some()
            }) {
                let (file_name, tables) = (
                    segment.file_name(document).map_err(Problem::internal)?,
                    tables_of(segment, document)?,
                );
                let journals: Vec<_> =
                    tables.iter().filter(|table| looks_like_journal(table, &file_name)).collect();
                let mut doubtful = journals.iter().filter(|table| {
                    let is_alone =
                        journals.iter().filter(|other| other.sheet == table.sheet).count() == 1;
                    !(is_alone && is_fed_journal(document, table.sheet.as_deref()))
                });
                unfed.extend(
                    doubtful
                        .any(|table| has_unrecorded_treatments(farm, table, &file_name, now))
                        .then(|| file_name.clone()),
                );
            }
        }
        unfed.sort();

        let (journal, shelf) = (
            farm.journal(today, today)?,
            Shelf::new(segments.clone(), Vec::new(), &retired, &Hidden::new())?,
        );
        let hints =
            Reading::new(&journal).hints_in(&shelf.index, &head.gates, |it| shelf.passage(it));
        Ok(Findings { hints: hints.map_err(Problem::internal)?, unfed })
    }
}
