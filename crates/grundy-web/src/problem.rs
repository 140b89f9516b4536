//! Why a request gets no answer, as JSON.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use grundy::ErrorKind;
use serde::Serialize;
use serde_json::json;

/// What messages call the rules of a request.
pub(crate) const RULES: &str = "rules.py";

#[derive(Debug, Serialize)]
pub(crate) struct Problem {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    /// The line of the rules that it is about, from 1.
    line: Option<usize>,
    /// The two parts of the message.
    headline: String,
    excerpt: Option<String>,
}

impl Problem {
    fn new(kind: ErrorKind, message: String, help: Option<&str>) -> Self {
        let help = match kind {
            // The library's advice is about flags.
            ErrorKind::Time | ErrorKind::Memory => {
                Some("ask about less, or use the command line, which has no such limit")
            }
            _ => help,
        };
        Self {
            kind,
            headline: message.clone(),
            message,
            help: help.map(Into::into),
            line: None,
            excerpt: None,
        }
    }

    pub(crate) fn refusal(message: impl Into<String>, help: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Input, message.into(), Some(help.as_ref()))
    }

    pub(crate) fn with_status(self, status: StatusCode) -> Response {
        (status, Json(json!({"error": self}))).into_response()
    }
}

impl From<grundy::Error> for Problem {
    fn from(error: grundy::Error) -> Self {
        grundy::internal::inner_error(error).into()
    }
}

impl From<grundy_core::Error> for Problem {
    fn from(error: grundy_core::Error) -> Self {
        let line =
            error.excerpt().filter(|excerpt| excerpt.file == RULES).map(|excerpt| excerpt.line);
        let (message, excerpt) = (error.to_string(), error.excerpt().map(|own| own.text.clone()));
        Self { message, line, excerpt, ..Self::new(error.kind(), error.headline(), error.help()) }
    }
}

pub(crate) async fn not_found() -> Response {
    Problem::refusal("there is nothing at this address", "the page is at /")
        .with_status(StatusCode::NOT_FOUND)
}
