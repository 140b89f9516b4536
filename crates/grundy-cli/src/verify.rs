//! The verb `verify`.

use std::io::{self, Read};

use grundy::internal::open_certificate;

use crate::args::VerifyArgs;
use crate::failure::Failure;
use crate::output::Output;
use crate::watcher::{Answers, Watcher};

pub fn run(args: &VerifyArgs, out: &mut Output) -> Result<(), Failure> {
    let (watcher, budget) = Watcher::start(&args.limits, Answers::AtTheEnd, args.json);
    let (input, name): (Box<dyn Read>, _) = match args.file.as_str() {
        "-" => (Box::new(io::stdin().lock()), "standard input"),
        path => (Box::new(open_certificate(path.as_ref())?), path),
    };
    let verification = match &args.export {
        Some(folder) => grundy::export_and_verify(input, name, folder, &budget)?,
        None => grundy::verify(input, name, &budget)?,
    };
    drop(watcher);
    if args.json {
        out.json(&verification)?;
    } else {
        out.heading(if verification.holds {
            "The certificate holds."
        } else {
            "The certificate does not hold."
        })?;
        let mut label = "why";
        for line in verification.reason.lines() {
            out.field(std::mem::take(&mut label), 3, line)?;
        }
    }
    if verification.holds { Ok(()) } else { Err(Failure::Status(1)) }
}
