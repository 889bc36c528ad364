use std::collections::HashMap;

use aws_sdk_dynamodb::operation::put_item::PutItemError;
use aws_sdk_dynamodb::operation::put_item::builders::PutItemFluentBuilder;
use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use aws_sdk_dynamodb::types::{
    AttributeDefinition, AttributeValue, BillingMode, GlobalSecondaryIndex, KeySchemaElement,
    KeyType, Projection, ProjectionType, Put, PutRequest, ReturnValue,
    ReturnValuesOnConditionCheckFailure, ScalarAttributeType, TableStatus, TimeToLiveSpecification,
    TransactWriteItem, Update, WriteRequest,
};

use crate::fixture::{Clients, Fixture};

pub const TABLE: &str = "things";

pub fn text(value: &str) -> AttributeValue {
    AttributeValue::S(value.to_owned())
}

pub fn number(value: impl ToString) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

pub async fn create_table(clients: &Clients) {
    let attribute = |name| {
        AttributeDefinition::builder()
            .attribute_name(name)
            .attribute_type(ScalarAttributeType::S)
            .build()
            .unwrap()
    };
    let key = |name, kind| {
        KeySchemaElement::builder().attribute_name(name).key_type(kind).build().unwrap()
    };
    let index = GlobalSecondaryIndex::builder()
        .index_name("by_herd")
        .key_schema(key("herd", KeyType::Hash))
        .key_schema(key("id", KeyType::Range))
        .projection(Projection::builder().projection_type(ProjectionType::All).build());
    clients
        .dynamodb
        .create_table()
        .table_name(TABLE)
        .billing_mode(BillingMode::PayPerRequest)
        .attribute_definitions(attribute("id"))
        .attribute_definitions(attribute("herd"))
        .key_schema(key("id", KeyType::Hash))
        .global_secondary_indexes(index.build().unwrap())
        .send()
        .await
        .unwrap();
}

pub async fn with_table() -> Fixture {
    let fixture = Fixture::new();
    create_table(&fixture).await;
    fixture
}

pub fn put(clients: &Clients, id: &str) -> PutItemFluentBuilder {
    clients.dynamodb.put_item().table_name(TABLE).item("id", text(id))
}

pub async fn get(clients: &Clients, id: &str) -> Option<HashMap<String, AttributeValue>> {
    let request = clients.dynamodb.get_item().table_name(TABLE).key("id", text(id));
    request.send().await.unwrap().item
}

pub fn add_one(id: &str) -> TransactWriteItem {
    let update = Update::builder()
        .table_name(TABLE)
        .key("id", text(id))
        .update_expression("ADD tally :one")
        .expression_attribute_values(":one", number(1));
    TransactWriteItem::builder().update(update.build().unwrap()).build()
}

#[tokio::test]
async fn describing_a_table_finds_it_active_once_created() {
    let fixture = Fixture::new();
    let describe = fixture.dynamodb.describe_table().table_name(TABLE);
    let error = describe.clone().send().await.unwrap_err();
    assert!(error.into_service_error().is_resource_not_found_exception());

    create_table(&fixture).await;
    let table = describe.send().await.unwrap().table.unwrap();
    assert_eq!(table.table_status, Some(TableStatus::Active));
    assert_eq!(table.global_secondary_indexes().len(), 1);
}

#[tokio::test]
async fn failing_a_condition_returns_the_item_in_the_error() {
    let fixture = with_table().await;
    put(&fixture, "a").item("tally", number(7)).send().await.unwrap();
    let error = put(&fixture, "a")
        .condition_expression("attribute_not_exists(id)")
        .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld)
        .send()
        .await
        .unwrap_err();
    let PutItemError::ConditionalCheckFailedException(failure) = error.into_service_error() else {
        panic!("the condition did not fail");
    };
    assert_eq!(failure.item.unwrap()["tally"], number(7));
}

#[tokio::test(flavor = "multi_thread")]
async fn updating_concurrently_loses_nothing() {
    let fixture = with_table().await;
    let update = fixture
        .dynamodb
        .update_item()
        .table_name(TABLE)
        .key("id", text("a"))
        .update_expression("ADD tally :one")
        .expression_attribute_values(":one", number(1));
    let updates: tokio::task::JoinSet<_> = (0..30).map(|_| update.clone().send()).collect();
    assert!(updates.join_all().await.iter().all(Result::is_ok));

    let delete = fixture.dynamodb.delete_item().table_name(TABLE).key("id", text("a"));
    let deleted = delete.return_values(ReturnValue::AllOld).send().await.unwrap();
    assert_eq!(deleted.attributes.unwrap()["tally"], number(30));
}

#[tokio::test]
async fn querying_an_index_pages_through_a_batch() {
    let fixture = with_table().await;
    let ids = ["a", "b", "c", "d", "e"];
    let writes = ids.map(|id| {
        let put = PutRequest::builder().item("id", text(id)).item("herd", text("alp"));
        WriteRequest::builder().put_request(put.build().unwrap()).build()
    });
    fixture.dynamodb.batch_write_item().request_items(TABLE, writes.to_vec()).send().await.unwrap();

    let query = fixture
        .dynamodb
        .query()
        .table_name(TABLE)
        .index_name("by_herd")
        .key_condition_expression("herd = :herd")
        .expression_attribute_values(":herd", text("alp"));
    let pages = query.limit(2).into_paginator().send().try_collect().await.unwrap();
    let found: Vec<_> =
        pages.iter().flat_map(|page| page.items()).map(|item| item["id"].clone()).collect();
    assert_eq!(pages.len(), 3);
    assert_eq!(found, ids.map(text));
}

#[tokio::test]
async fn cancelling_a_transaction_gives_a_reason_per_item_and_writes_nothing() {
    let fixture = with_table().await;
    put(&fixture, "taken").send().await.unwrap();
    let claim = Put::builder()
        .table_name(TABLE)
        .item("id", text("taken"))
        .condition_expression("attribute_not_exists(id)")
        .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld);
    let error = fixture
        .dynamodb
        .transact_write_items()
        .transact_items(add_one("a"))
        .transact_items(TransactWriteItem::builder().put(claim.build().unwrap()).build())
        .send()
        .await
        .unwrap_err();
    let TransactWriteItemsError::TransactionCanceledException(cancelled) =
        error.into_service_error()
    else {
        panic!("the transaction was not cancelled");
    };
    let reasons = cancelled.cancellation_reasons();
    assert_eq!(reasons[0].code(), Some("None"));
    assert_eq!(reasons[1].code(), Some("ConditionalCheckFailed"));
    assert_eq!(reasons[1].item().unwrap()["id"], text("taken"));
    assert_eq!(get(&fixture, "a").await, None);
}

#[tokio::test]
async fn repeating_a_transaction_token_applies_it_once() {
    let fixture = with_table().await;
    let transaction = fixture
        .dynamodb
        .transact_write_items()
        .client_request_token("once")
        .transact_items(add_one("a"));
    transaction.clone().send().await.unwrap();
    transaction.send().await.unwrap();
    assert_eq!(get(&fixture, "a").await.unwrap()["tally"], number(1));
}

#[tokio::test]
async fn expiring_items_removes_only_those_past_their_time() {
    let fixture = with_table().await;
    let specification = TimeToLiveSpecification::builder().attribute_name("expires").enabled(true);
    fixture
        .dynamodb
        .update_time_to_live()
        .table_name(TABLE)
        .time_to_live_specification(specification.build().unwrap())
        .send()
        .await
        .unwrap();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    put(&fixture, "old").item("expires", number(now - 60)).send().await.unwrap();
    put(&fixture, "new").item("expires", number(now + 600)).send().await.unwrap();

    fixture.services.expire_items().await.unwrap();
    assert_eq!(get(&fixture, "old").await, None);
    assert!(get(&fixture, "new").await.is_some());
}

#[tokio::test]
async fn calls_that_their_caller_has_stopped_polling_hold_up_no_other() {
    let fixture = Fixture::new();
    create_table(&fixture).await;
    let mut parked: Vec<_> = (0..8).map(|_| Box::pin(get(&fixture, "other"))).collect();
    for call in &mut parked {
        let _ = futures_util::poll!(call);
    }
    let call = tokio::time::timeout(std::time::Duration::from_secs(60), put(&fixture, "a").send());
    call.await.unwrap().unwrap();
}
