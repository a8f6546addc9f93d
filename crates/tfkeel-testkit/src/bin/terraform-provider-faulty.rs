//! A provider that misbehaves on order, for tests of the engine and of the testkit through the real client.

use std::{process::ExitCode, sync::Arc};

use tfkeel_sdk::{Provider, prelude::*, wait};
use tfkeel_testkit::driver::with_unknowns;
use tokio::sync::Barrier;

/// Every create waits here for the others, so that all are in flight together.
type Client = Arc<Barrier>;

fn main() -> ExitCode {
    tfkeel_forward::serve(provider, tfkeel_forward::Policy::up_to_major(1))
}

fn provider() -> Provider<Client> {
    let connect = |settings: tfkeel_sdk::Settings| async move {
        let together = settings.values.get("together").as_i64().and_then(|count| count.try_into().ok());
        Ok(Arc::new(Barrier::new(together.unwrap_or(1))))
    };
    Provider::new("tfkeel/faulty", Block::new([integer("together")]), connect)
        .resource("faulty_thing", thing)
        .resource("faulty_twin", twin)
}

/// It has an identity, but in a process that plays an older release.
fn twin() -> Resource<Client> {
    if std::env::var_os("FAULTY_IS_OLDER").is_some() {
        return thing();
    }
    let identity = Identity::new(
        1,
        |state| Some(Value::object([("name", state.text("id")?.into())])),
        |identity| Ok(identity.text("name").unwrap_or_default().to_owned()),
    );
    thing().identity(identity.required("name", "Its ID."))
}

fn thing() -> Resource<Client> {
    let element =
        Type::object([("name", Type::String), ("ports", Type::list(Type::Number)), ("tags", Type::map(Type::String))]);
    let fields = Block::new([
        string("on_create").one_of(&["panic", "hang", "die"]).unmapped(),
        string("on_read").one_of(&["die"]).unmapped(),
        string("trigger").unmapped().doc("While this is unknown, `result` is planned as `first`; then as `second`."),
        string("first").unmapped().doc("JSON, with the driver's mark for an unknown."),
        string("second").unmapped(),
        string("label").unmapped(),
        attribute("result", Type::object([("set", Type::set(element.clone())), ("list", Type::list(element))]))
            .computed()
            .unmapped(),
    ]);
    Resource::new("Nothing at all.", fields.formerly("title", "label"), Thing)
}

/// Ends the process as a panic ends one written in Go.
fn die() -> ! {
    eprintln!("panic: died on order\n\ngoroutine 1 [running]:");
    std::process::exit(2)
}

struct Thing;

#[async_trait]
impl Lifecycle<Client> for Thing {
    #[expect(clippy::panic, reason = "it is here to be contained")]
    async fn create(&self, barrier: &Client, call: &mut Call) -> Result<Json> {
        // The ID tells a test which process made it.
        call.created(std::process::id().to_string());
        wait::interruptible("the others", barrier.wait()).await?;
        match call.text("on_create") {
            Some("panic") => panic!("on order"),
            Some("die") => die(),
            Some(_) => wait::interruptible("ever", std::future::pending()).await,
            None => Ok(json!({})),
        }
    }

    async fn read(&self, _: &Client, call: &mut Call) -> Result<Option<Json>> {
        if call.text("on_read").is_some() {
            die();
        }
        // Long enough for the others to be in flight when one dies.
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        Ok(Some(json!({})))
    }

    async fn update(&self, _: &Client, _: &mut Call) -> Result<Json> {
        Ok(json!({}))
    }

    async fn delete(&self, _: &Client, _: &mut Call) -> Result<()> {
        Ok(())
    }

    async fn plan(&self, planning: &mut Planning<'_, Client>) -> Result<()> {
        let script = planning.config.text(if planning.config.get("trigger").is_unknown() { "first" } else { "second" });
        if let Some(json) = script.and_then(|script| script.parse().ok()) {
            planning.planned.set("result", with_unknowns(&json));
        }
        Ok(())
    }
}
