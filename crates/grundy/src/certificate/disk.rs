//! Certificates on the disk.

use std::fs;
use std::io;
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
