//! A file that a call is to write.

use std::path::PathBuf;

use grundy::internal::{self, FileKind};
use grundy_plot::ImageFormat;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::data::Reader;
use crate::failure::Answer;

/// It is checked as it is made, before any work.
#[pyclass(frozen, module = "grundy._native")]
pub struct Destination {
    pub file: internal::Destination,
    /// `None` for a certificate.
    pub image: Option<ImageFormat>,
}

/// Those of a game's name and its arguments that may name a file.
pub fn words_of(question: &Bound<'_, PyTuple>) -> Vec<String> {
    let is_text = |each: &Bound<'_, PyAny>| {
        each.is_instance_of::<pyo3::types::PyString>()
            || each.hasattr("__fspath__").unwrap_or(false)
    };
    let word = |each| match Reader::default().datum(&each) {
        Ok(grundy::Datum::Str(word)) => Some(word),
        _ => None,
    };
    question.iter().filter(is_text).filter_map(word).collect()
}

#[pymethods]
impl Destination {
    #[new]
    fn new(
        path: PathBuf,
        is_picture: bool,
        question: &Bound<'_, PyTuple>,
        checkpoint: Option<PathBuf>,
    ) -> Answer<Self> {
        let image = is_picture.then(|| ImageFormat::of(&path)).transpose()?;
        let kind = if is_picture { FileKind::Picture } else { FileKind::Certificate };
        let words = words_of(question);
        let words = words.iter().map(String::as_str);
        Ok(Self {
            file: internal::Destination::checked(kind, &path, words, checkpoint.as_deref())?,
            image,
        })
    }
}
