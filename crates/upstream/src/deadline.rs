use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use crate::failure::Fault;

/// How long an MCP server may take over each step of opening a session. A program may install itself first.
pub const START_TIME: Duration = Duration::from_secs(180);

/// The time that all the steps of one call share.
#[derive(Clone, Copy)]
pub struct Deadline {
    end: Instant,
    time: Duration,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self { end: Instant::now() + time, time }
    }

    /// Runs a step that leads up to the call, so that its failure leaves no effect.
    pub async fn prepare<T>(
        self,
        who: &str,
        step: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        self.run(who, step).await.map_err(|fault| fault.having_run(false))
    }

    /// Runs the call itself. `who` starts the sentence that says it was late.
    pub async fn run<T>(
        self,
        who: &str,
        step: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        // A step is polled once even when its time is up, and that could send it.
        if Instant::now() >= self.end {
            return Err(self.missed(who).having_run(false));
        }
        timeout_at(self.end, step).await.unwrap_or_else(|_| Err(self.missed(who)))
    }

    fn missed(self, who: &str) -> Fault {
        let seconds = (self.time.as_secs_f64() * 10.0).round() / 10.0;
        let message = format!("{who} did not answer within {seconds} s.");
        Fault { timed_out: true, ..Fault::during(message) }
    }
}
