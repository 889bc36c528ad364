//! Storing, retiring and merging.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use senn_search::{Index, SearchError, Segment, index_document, merge};

use crate::{id, open, segment, texts};

fn stored() -> Vec<u8> {
    index_document(id(1), "a.md", "Heu").unwrap().unwrap().bytes
}

#[test]
fn foreign_bytes_and_other_formats_are_told_apart() {
    let foreign = Segment::open(b"%PDF-1.7".to_vec().into());
    assert!(matches!(foreign, Err(SearchError::NotASegment)));
    let mut newer = stored();
    newer[8] = 200;
    let newer = Segment::open(newer.into());
    assert!(matches!(newer, Err(SearchError::UnsupportedFormat { found: 200, .. })));
}

#[test]
fn a_damaged_segment_is_an_error_wherever_the_damage_is() {
    let bytes = stored();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        assert!(Segment::open(flipped.into()).is_err(), "flipped {at}");
        assert!(Segment::open(bytes[..at].to_vec().into()).is_err(), "cut at {at}");
    }
}

#[test]
fn a_retired_version_is_not_found() {
    let long = "Der Plan sagt Montag. ".repeat(200);
    let segments = vec![segment(1, "plan.md", &long), segment(2, "plan.md", "Freitag.")];
    let index = Index::new(segments, &HashSet::from([id(1)])).unwrap();
    assert_eq!(texts(&index, "Plan Montag Freitag"), ["Freitag."]);
}

#[test]
fn a_merge_leaves_nothing_of_a_dropped_document() {
    let both = [segment(1, "qzjvkx.md", "# wxqyjz\n\nxkcdqwv"), segment(2, "b.md", "Heu")];
    let both = merge(&both, &HashSet::new()).unwrap().segment.unwrap();
    let first_id = id(1).to_string();
    let traces = ["qzjvkx", "wxqyjz", "xkcdqwv", &first_id];
    let before = String::from_utf8_lossy(&both.bytes).into_owned();
    assert!(traces.iter().all(|trace| before.contains(trace)));

    let merged = merge(&[open(both)], &HashSet::from([id(1), id(9)])).unwrap();
    assert_eq!(merged.dropped, [id(1)]);
    let left = merged.segment.unwrap();
    assert_eq!(left.passages, 1);
    let after = String::from_utf8_lossy(&left.bytes);
    assert!(!traces.iter().any(|trace| after.contains(trace)));
}

#[test]
fn merging_only_retired_documents_leaves_no_segment() {
    let retired = HashSet::from([id(1)]);
    let segments = vec![segment(1, "a.md", "Heu")];
    let merged = merge(&segments, &retired).unwrap();
    assert!(merged.segment.is_none());
    assert_eq!(merged.dropped, [id(1)]);
    assert!(Index::new(segments, &retired).unwrap().is_empty());
}

#[test]
fn a_document_without_a_single_term_does_no_harm() {
    let segments = [segment(1, "das.md", "Das ist so."), segment(2, "b.md", "Heu")];
    let merged = open(merge(&segments, &HashSet::new()).unwrap().segment.unwrap());
    for segments in [segments.to_vec(), vec![merged]] {
        assert_eq!(texts(&Index::new(segments, &HashSet::new()).unwrap(), "Heu"), ["Heu"]);
    }
}

#[test]
fn segments_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<Segment>();
    shareable::<Index>();
}

#[test]
fn what_one_search_learnt_does_not_outlive_a_retirement_or_reach_another_segment() {
    let segments = vec![segment(1, "a.md", "Heu im Stock"), segment(2, "b.md", "Heu im Tenn")];
    assert_eq!(texts(&Index::new(segments.clone(), &HashSet::new()).unwrap(), "Heu").len(), 2);
    let index = Index::new(segments, &HashSet::from([id(1)])).unwrap();
    assert_eq!(texts(&index, "Heu"), ["Heu im Tenn"]);
    let other = Index::new(vec![segment(1, "a.md", "Heu am Rain")], &HashSet::new()).unwrap();
    assert_eq!(texts(&other, "Heu"), ["Heu am Rain"]);
}

#[test]
fn a_segments_front_finds_the_same_once_it_is_given_the_few_pages_that_it_asks_for() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut filler = || (0..40_000).map(|_| format!("{} ", random.u32(..))).collect::<String>();
    let markdown =
        format!("{}\n\n# Heu\n\nDas Heu liegt im Tenn.\n\n# Rest\n\n{}", filler(), filler());
    let stored = index_document(id(1), "a.md", &markdown).unwrap().unwrap();
    let part = |range: Range<u64>| stored.bytes[range.start as usize..range.end as usize].to_vec();
    assert!(Segment::open(part(0..stored.front).into()).is_err(), "only a front may lack text");

    let front = Arc::new(Segment::open_front(part(0..stored.front).into()).unwrap());
    let index = Index::new(vec![front.clone()], &HashSet::new()).unwrap();
    assert_eq!(front.file_name(id(1)).unwrap(), "a.md");
    assert!(front.lacking(true).is_empty() && index.search("Tenn", 5).is_err());

    let [wanted] = &front.lacking(true)[..] else { panic!("one range holds the passage") };
    assert!(10 * (wanted.end - wanted.start) < stored.bytes.len() as u64 - stored.front);
    let shifted = part(wanted.start + 1..wanted.end + 1);
    assert!(front.supply(wanted.clone(), shifted.into()).is_err());
    front.supply(wanted.clone(), part(wanted.clone()).into()).unwrap();
    assert_eq!(texts(&index, "Tenn"), ["Das Heu liegt im Tenn."]);

    for range in front.lacking(false) {
        front.supply(range.clone(), part(range).into()).unwrap();
    }
    let whole = Index::new(vec![open(stored)], &HashSet::new()).unwrap();
    assert_eq!(index.passages_of(id(1)).unwrap(), whole.passages_of(id(1)).unwrap());
}
