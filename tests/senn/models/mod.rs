//! `ask` with a language model, and follow-up questions.

mod answers;
mod follow_ups;
mod pictures;
mod protocols;
mod provider;
mod research;
mod setup;
mod terms;

use serde_json::{Value, json};

use self::provider::{Protocol, Provider, Step, call};
use crate::harness::{Call, Client, Farm, NOTE, World};

const ANIMALS: &str = "Ohrmarke;Name;Tierart;Kategorie;Geschlecht;Geburtsdatum;Mutter;Status
CH 120.1111.1001.5;Flora;Rindvieh;Kuh;w;02.02.2017;;anwesend
CH 120.2222.2002.6;Bella;Rindvieh;Kuh;w;03.03.2021;CH 120.1111.1001.5;anwesend
CH 1234 5678;Wolke;Schaf;;w;04.04.2024;;anwesend
";
/// The later treatment has the earlier release.
const TREATMENTS: &str = "Aufgabe;Art;Status;Erledigt am;Tier;Mittel;Freigabe Milch
Euterentzündung;Behandlung;erledigt;02.01.2027;CH 120.2222.2002.6;Mastiplus;27.01.2027
Lahmheit;Behandlung;erledigt;10.01.2027;CH 120.2222.2002.6;Dolorex;12.01.2027
";
const CONTACTS: &str = "Name;Rolle;Telefon\nUrsula Geheim;Treuhänder;044 555 66 77\n";

/// A farm with a note and a few records.
async fn small_farm() -> (World, Farm) {
    let (world, farm) = World::with_farm().await;
    farm.owner.upload("klauen.md", NOTE).await;
    for (collection, file) in
        [("animals", ANIMALS), ("work-items", TREATMENTS), ("contacts", CONTACTS)]
    {
        farm.owner.import(collection, file).await;
    }
    (world, farm)
}

/// That farm, at an instance that has a model.
struct Scene {
    world: World,
    farm: Farm,
    agent: Client,
    model: Provider,
}

impl Scene {
    async fn new(protocol: Protocol) -> Self {
        let (world, farm) = small_farm().await;
        Self::on(&world, farm, protocol).await
    }

    async fn on(world: &World, farm: Farm, protocol: Protocol) -> Self {
        let model = Provider::start(protocol).await;
        let world = world.instance_with(model.model(world.store.clock()));
        Self { agent: farm.agent.at(&world), world, farm, model }
    }

    /// The answer to `question`, for which the model must take exactly these steps.
    async fn ask<const STEPS: usize>(&self, question: &str, steps: [Step; STEPS]) -> Value {
        self.model.will(steps);
        let reply = self.agent.ask(question).await;
        assert_eq!(self.model.seen().len(), STEPS, "{reply:?}");
        reply.ok()
    }

    async fn usage(&self) -> Value {
        self.farm.owner.get("/owner/usage").await.ok()
    }
}

fn search() -> Step {
    call("search", json!({"query": "Klauenpflege"}))
}

impl Client {
    fn ask_after(&self, earlier: &Value, question: &str) -> Call {
        let body = json!({"question": question, "previous_message_id": earlier["message_id"]});
        self.post("/chat/ask", body)
    }
}
