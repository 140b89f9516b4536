//! Runs questions on threads of their own, a few at a time, and streams their progress.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::JsonRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use grundy::Budget;
use grundy::internal::inner_budget;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::problem::Problem;

/// The jobs that one lane runs at once, and how long another waits for a place.
const MAX_JOBS: usize = 3;
const LONGEST_WAIT: Duration = Duration::from_millis(1500);
/// What each job may use.
const TIME: Duration = Duration::from_secs(10);
const MEMORY: usize = 512 << 20;
/// How often progress is sent. That is also how a client that has left is noticed.
const TICK: Duration = Duration::from_millis(100);

/// `MEMORY`, or less where the process could not give that to every job of both lanes and their maps.
fn job_memory() -> usize {
    const SHARES: usize = 2 * MAX_JOBS + 1;
    inner_budget(Budget::new().memory(MEMORY.saturating_mul(SHARES))).free_memory() / SHARES
}

pub(crate) type Answer = Result<Value, Problem>;

pub(crate) struct Lane(Arc<Semaphore>);

/// Work under way. It is cancelled when the response that holds it is dropped.
struct Job {
    budget: Budget,
    work: JoinHandle<Answer>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

impl Lane {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Semaphore::new(MAX_JOBS)))
    }

    /// Takes questions of one kind.
    pub(crate) fn route<Q: DeserializeOwned + Send + 'static>(
        &self,
        answer: fn(Q, &Budget) -> Answer,
    ) -> MethodRouter {
        let places = Arc::clone(&self.0);
        post(move |question: Result<Json<Q>, JsonRejection>| async move {
            let question = match question {
                Ok(Json(question)) => question,
                Err(flaw) => {
                    return Problem::refusal(
                        flaw.body_text(),
                        "send a JSON object of up to 512 KiB",
                    )
                    .with_status(flaw.status());
                }
            };
            let Ok(Ok(place)) = timeout(LONGEST_WAIT, places.acquire_owned()).await else {
                return Problem::refusal(
                    "the server is busy with other questions",
                    "try again in a moment",
                )
                .with_status(StatusCode::TOO_MANY_REQUESTS);
            };
            let budget = Budget::new().time(TIME).memory(job_memory()).threads(1).without_files();
            let own = budget.clone();
            let work = tokio::task::spawn_blocking(move || {
                let _place = place;
                answer(question, &own)
            });
            Job { budget, work }.stream()
        })
    }
}

impl Job {
    /// The next line of the response, and the job unless that is the last.
    async fn next_line(mut self) -> (Value, Option<Self>) {
        let answer = match timeout(TICK, &mut self.work).await {
            Ok(Ok(answer)) => answer,
            Ok(Err(_)) => Err(Problem::refusal(
                "grundy failed on this question",
                "that is a fault of its own; please report it",
            )),
            Err(_) => {
                let progress = self
                    .budget
                    .progress()
                    .map(|at| json!({"unit": at.unit, "done": at.done, "total": at.total}));
                return (json!({"progress": progress}), Some(self));
            }
        };
        (
            answer.map_or_else(|error| json!({"error": error}), |result| json!({"result": result})),
            None,
        )
    }

    fn stream(self) -> Response {
        let lines = futures_util::stream::unfold(Some(self), |job| async {
            let (line, job) = job?.next_line().await;
            Some((Ok::<_, Infallible>(format!("{line}\n")), job))
        });
        ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
    }
}
