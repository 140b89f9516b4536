//! A picture as a file.

use std::path::Path;

use grundy_core::{Error, Result};

use crate::Grid;

/// Whether a path is for a PNG file. It refuses, before any work, one that cannot be a picture's.
pub fn is_png(path: &Path) -> Result<bool> {
    let refuse = |cause, help| Err(Error::input(cause).at(path.display()).with_help(help));
    if path.is_dir()
        || path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
    {
        return refuse("a picture cannot be written there", "name a file in a folder that exists");
    }
    match path.extension().map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => Ok(true),
        Some("svg") => Ok(false),
        _ => refuse("the name does not say what kind of picture to make", "end it in .svg or .png"),
    }
}

impl Grid {
    /// Writes the picture in the format that the path's name says.
    pub fn save(&self, path: &Path, game: &str, values: bool) -> Result<()> {
        let bytes =
            if is_png(path)? { self.png(game, values) } else { self.svg(game, values).into() };
        std::fs::write(path, bytes).map_err(|error| {
            Error::input(format!("cannot write the picture: {error}"))
                .at(path.display())
                .with_help("check the path and its permissions")
        })
    }
}
