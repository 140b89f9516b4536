//! What it takes to check a certificate without grundy.

use std::fmt::Write;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use grundy_core::Error;

use super::smt::StoredClaim;
use super::verify::{Verification, verification, with_certificate};

const GUIDE: &str = "The proof holds if an SMT solver answers unsat to each of these files, as in\n\
    cvc5 --bv-solver=bitblast-internal claim-01.smt2\n\n";

fn write_claims(folder: &Path, claims: Vec<StoredClaim>) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if fs::read_dir(folder)?.next().is_some() {
        return Err(io::ErrorKind::DirectoryNotEmpty.into());
    }
    let mut guide = String::from(GUIDE);
    for (number, own) in (1..).zip(claims) {
        let name = format!("claim-{number:02}.smt2");
        _ = writeln!(guide, "{name}: {}", own.claim);
        fs::write(folder.join(name), own.smtlib)?;
    }
    // It comes last, so a folder that has it has all the claims.
    fs::write(folder.join("README.txt"), guide)
}

/// Does what [`verify`](crate::verify) does with a proof by Z3. First it writes each claim in SMT-LIB, for
/// another solver to check, into a folder that is new or empty.
///
/// The claims are made anew from the rules and the proof, and are written whether or not they hold.
pub fn export_and_verify(
    input: impl Read,
    name: &str,
    folder: &Path,
    budget: &crate::Budget,
) -> Result<Verification, crate::Error> {
    with_certificate(input, name, &budget.0, |file| {
        let Some(smt) = &file.smt else {
            return Err(Error::input("only a proof by Z3 can be exported, and this is none")
                .with_help("verify it without exporting it"));
        };
        write_claims(folder, smt.fresh_claims(file, &budget.0)?).map_err(|error| {
            Error::input(format!("cannot write the claims to {}: {error}", folder.display()))
                .with_help("name a folder that is new or empty")
        })?;
        verification(file, &budget.0)
    })
}
