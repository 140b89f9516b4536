//! Each function of a file in `semantics/` whose name starts with `check_` must return when it is
//! called with 3, and each that starts with `fails_` must stop with an error during the run. The same
//! holds when the file is taken for a script, unless it is refused for the order of a set.

use std::fs;

use grundy_core::Kind;

use crate::reading::{budget, compile, function, read, transcribe};

fn fault_as_script(file: &str, name: &str) -> Option<String> {
    let mut function =
        match function(&format!("{file}\ndef run(n): {name}(n)"), "run", &[Kind::Natural]) {
            Err(error) if error.to_string().contains("the order of a set") => return None,
            Err(error) => return Some(format!("refused as a script: {error}")),
            Ok(function) => function,
        };
    match (function.call(&[3u64.into()], &budget()), name.starts_with('f')) {
        (Ok(_), true) => Some("it did not fail as a script".into()),
        (Err(error), false) if !error.to_string().contains("overflows 64 bits") => {
            Some(format!("as a script: {error}"))
        }
        _ => None,
    }
}

#[test]
fn the_finer_points_of_python_hold() {
    let (mut count, mut faults) = (0, Vec::new());
    for entry in fs::read_dir("tests/readers/semantics").unwrap() {
        let file = fs::read_to_string(entry.unwrap().path()).unwrap();
        let names = file.lines().filter_map(|line| line.strip_prefix("def ")?.split('(').next());
        for name in names.filter(|name| name.starts_with("check_") || name.starts_with("fails_")) {
            count += 1;
            let text = format!("{file}\n\ndef moves(n):\n    {name}(n)\n    yield 0\n");
            let readings = compile(&text).and_then(|rules| read(&rules, vec![vec![3u64.into()]]));
            let fault = readings.map(|readings| {
                transcribe(name, &text, &readings);
                readings[0].disagreement().or(match (&readings[0].exact, name.starts_with('f')) {
                    (Ok(_), true) => Some("it did not fail".into()),
                    (Err(error), false) => Some(error.to_string()),
                    _ => None,
                })
            });
            let fault = fault.unwrap_or_else(|error| Some(format!("refused: {error}")));
            let fault = fault.or_else(|| fault_as_script(&file, name));
            faults.extend(fault.map(|fault| format!("{name}: {fault}")));
        }
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n\n"));
}
