//! Certificates on the disk. No other file is lost to one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use grundy_core::{Error, Result};

/// Opens a certificate to read it.
pub fn open_certificate(path: &Path) -> Result<fs::File> {
    let file =
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { fs::File::open(path) };
    file.map_err(|error| {
        Error::input(format!("cannot read the certificate: {error}"))
            .at(path.display())
            .with_help("check the path and its permissions")
    })
}

/// Refuses, before any work, a path that is in no folder, or whose file must not be lost.
pub fn check_certificate_path(path: &Path, game: &str, checkpoint: Option<&Path>) -> Result<()> {
    let game = game.split_once(":@").map_or(game, |(_, file)| file);
    let absolute = |path: &Path| std::path::absolute(path).ok();
    let is_checkpoint = checkpoint.is_some_and(|kept| absolute(kept) == absolute(path))
        || crate::checkpoint::is_at(path);
    let lacks_folder =
        path.parent().is_none_or(|folder| !folder.is_dir() && !folder.as_os_str().is_empty());
    let cause = match fs::canonicalize(path) {
        _ if is_checkpoint => "it is a checkpoint",
        Ok(own) if own.is_dir() => "it is a folder",
        Ok(own) if fs::canonicalize(game).is_ok_and(|game| game == own) => {
            "it is the game's own file"
        }
        Err(_) if lacks_folder => "its folder does not exist",
        _ => return Ok(()),
    };
    Err(Error::input(format!("cannot write the certificate there: {cause}"))
        .at(path.display())
        .with_help("give --certificate the path of a new file"))
}

/// Writes a certificate. An older file is replaced at once or not at all.
pub fn save_certificate(path: &Path, text: &str) -> Result<()> {
    let replace = || {
        let target = fs::canonicalize(path)?;
        let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().set_permissions(fs::metadata(&target)?.permissions())?;
        draft.persist(&target).map(drop).map_err(io::Error::from)
    };
    let written = if path.is_file() { replace() } else { fs::write(path, text) };
    written.map_err(|error| {
        Error::input(format!("cannot write the certificate: {error}"))
            .at(path.display())
            .with_help("check the path and its permissions")
    })
}
