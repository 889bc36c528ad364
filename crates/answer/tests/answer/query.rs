use senn_core::{Code, Collection, ListQuery, Problem};
use senn_records::{Farm, Query};
use serde_json::{Value, json};

use crate::farm::{ANIMALS, table, whole, without};

fn titles(farm: &Farm, collection: Collection, arguments: Value) -> Result<Vec<String>, Problem> {
    let arguments: ListQuery = serde_json::from_value(arguments).map_err(Problem::internal)?;
    let found = Query::from_arguments(collection, &arguments)?.run(farm, None)?;
    Ok(found.map(|record| record.title().into()).collect())
}

#[test]
fn list_arguments_take_german_words_bounds_and_links() {
    let animals = |arguments| titles(&whole(), Collection::Animals, arguments).unwrap();
    assert_eq!(animals(json!({"species": "geiss"})), ["Zottel"]);
    assert_eq!(animals(json!({"birth_date.lte": "2018-03-04"})), ["Bella", "Grüessli"]);
    assert_eq!(animals(json!({"mother": "bella"})), ["Lotti", "Lotti"]);
    assert_eq!(animals(json!({"ear_tag": "5678"})), ["Bella"]);
    assert_eq!(animals(json!({"q": "GRUEESSLI kuh"})), ["Grüessli"]);
    let wheat =
        titles(&whole(), Collection::Places, json!({"crop": "Weizen", "area_ares.gte": 100}));
    assert_eq!(wheat.unwrap(), ["Rütiacher"]);
}

#[test]
fn an_unknown_filter_or_a_bad_value_is_invalid() {
    for arguments in [
        json!({"colour": "red"}),
        json!({"sex": "x"}),
        json!({"name.gte": "a"}),
        json!({"birth_date": "soon"}),
    ] {
        let problem = titles(&whole(), Collection::Animals, arguments).unwrap_err();
        assert_eq!(problem.code, Code::InvalidRequest, "{problem}");
    }
}

#[test]
fn a_links_id_needs_the_scope_of_its_target() {
    let bella = json!({"animal": table(Collection::Animals, ANIMALS).records()[0].id});
    assert_eq!(titles(&whole(), Collection::WorkItems, bella.clone()).unwrap(), ["Mastitis"]);
    let problem =
        titles(&without(&[Collection::Animals]), Collection::WorkItems, bella).unwrap_err();
    assert_eq!(problem.code, Code::InsufficientScope);
}

#[test]
fn links_follow_a_changed_target() {
    let bella = json!({"animal": table(Collection::Animals, ANIMALS).records()[0].id});
    let farm =
        whole().with(table(Collection::Animals, &format!("{ANIMALS}\near_tag=7; name=Bella")));
    assert_eq!(titles(&farm, Collection::WorkItems, bella).unwrap(), [""; 0]);
}
