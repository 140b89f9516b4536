//! Files as people save them: each is read as it is meant, or refused with the cause.

use serde_json::json;

use crate::run::{Ran, fed, with_words};

/// Runs `grundy`, with `FILE` in its words standing for a file of this name and contents.
fn with_file(words: &str, name: &str, contents: impl AsRef<[u8]>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    let words: Vec<_> =
        words.split(' ').map(|word| word.replace("FILE", path.to_str().unwrap())).collect();
    with_words(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

fn wide(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_kind_of_file_is_read_as_windows_saves_it() {
    for (words, name, text, value) in [
        ("solve subtraction:@FILE 9", "moves.txt", "# café\n1\n4\n", 2),
        ("solve all-but:@FILE 9", "barred.csv", "amount\n1\n", 4),
        ("solve cram @FILE", "board.txt", "...\n.##\n", 2),
        ("solve node-kayles @FILE", "edges.csv", "src,dst\nZürich,b\nb,c\n", 2),
        ("solve node-kayles @FILE", "g.col", "p edge 3 2\ne 1 2\ne 2 3\n", 2),
        ("solve node-kayles @FILE", "g.g6", "Bg\n", 2),
        ("solve nim --batch FILE", "heaps.tsv", "a\tb\n5\t6\n", 3),
        ("solve FILE 5", "game.py", "def moves(n):  # é\n    return range(n)\n", 5),
    ] {
        let crlf = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        let forms =
            [text.into(), text.trim_end().replace('\n', "\r").into(), wide(&crlf), crlf.into()];
        for bytes in forms {
            let answer = with_file(&format!("{words} --value --json"), name, &bytes).json();
            assert_eq!(answer["value"], value, "{words}: {bytes:?}");
        }
        with_file(words, name, b"# caf\xe9\r\n")
            .fails(2, "1: this line has bytes that are not UTF-8");
    }
    assert_eq!(fed("judge stone-game", wide("\u{feff}2\r\n1 1\r\n")).answer(), "0\n");
}

#[test]
fn a_format_chooses_between_two_readings() {
    let (name, graph) = ("my graph.in", "4 5\n1 2\n2 3\n1 3\n3 4\n2 4\n");
    with_file("solve token @FILE 4", name, graph).fails(2, "line of counts");
    assert_eq!(with_file("table token contest:@FILE --format wl", name, graph).answer(), "LWWL\n");
    assert_eq!(with_file("solve token edges:@FILE 4 --json", name, graph).json()["outcome"], "win");
    let moves = "1 3\n2 8\n";
    with_file("solve subtraction:@FILE 2", "moves", moves).fails(2, "bfile:@");
    for (format, outcome) in [("bfile", "loss"), ("list", "win")] {
        let words = format!("solve subtraction:{format}:@FILE 2 --json");
        assert_eq!(with_file(&words, "moves", moves).json()["outcome"], outcome);
    }
}

#[test]
fn directions_are_followed_or_refused() {
    with_file("solve geography @FILE b", "g", "a -> b\n").fails(2, "has arrows");
    for (words, text, outcome) in [
        ("geography edges:@FILE b", "a -> b\n", "win"),
        ("token @FILE b", "a -> b\n", "loss"),
        ("token @FILE b", "a -- b\n", "draw"),
    ] {
        assert_eq!(
            with_file(&format!("solve {words} --json"), "g", text).json()["outcome"],
            outcome
        );
    }
}

#[test]
fn a_batch_may_be_a_table() {
    for (game, name, text, values) in [
        ("nim", "h.csv", "\"2\",\"6\",\"7\"\n1,2,,\n,,\n", [3, 3]),
        ("nim", "h.csv", "sep=;\n2;6;7\n1;2\n", [3, 3]),
        ("nim", "h.csv", "2 6 7\n[1,2] # two\n", [3, 3]),
        ("nim", "h.txt", ",heap1,heap2,total\n0,100,200,300\n1,1,2.0,3\n", [172, 3]),
        ("nim", "h.csv", ",0,1\n0,5,6\n1,1,2\n", [3, 3]),
        ("nim", "h.csv", "n,heap1,heap2\n2,5,5\n1,3,\n", [0, 3]),
        ("nim", "h.csv", "#,h1,note,h2\n1,5,see #3,5\n2,1,,2\n", [0, 3]),
        ("nim", "h.csv", "heaps\n\"3, 4, 5\"\n1\n", [2, 1]),
        ("chomp", "h.csv", "rows,columns\n1,1\n2,1\n", [0, 1]),
        ("examples/flip.py", "h.csv", "row,outcome\n'',loss\n'++',win\n", [0, 1]),
        ("subtraction:1,4", "h.csv", "n,outcome,value\n4,win,2\n5,loss,0\n", [2, 0]),
        ("fibonacci-nim", "h.tsv", "3\t1\n4\t3\n", [0, 3]),
        ("stone-game", "h.csv", "heaps,outcome\n\"[1,1]\",loss\n3,win\n", [0, 3]),
        ("node-kayles", "h.csv", "graph,note\npath:3,\"a, b\"\n\"petersen:3,1\",\n", [2, 0]),
    ] {
        let ran = with_file(&format!("solve {game} --batch FILE --value --json"), name, text);
        let found: Vec<_> = ran.json_lines().iter().map(|line| line["value"].clone()).collect();
        assert_eq!((json!(found), ran.status), (json!(values), Some(0)), "{text:?}: {ran:?}");
    }
    let ran = with_file("solve can-i-win --batch FILE", "c.csv", "target,largest\n11,10\n");
    assert!(ran.answer().starts_with("11,10: loss"));
}

#[test]
fn no_cell_of_a_batch_is_dropped_or_split() {
    for (text, message) in [
        ("6,#N/A,3\n", "`#N/A` is not a number"),
        ("#REF!,2\n", "`#REF!` is not a number"),
        ("6\t#DIV/0!\n", "`#DIV/0!` is not a number"),
        ("2,,2\n", "empty"),
        (",2,2\n", "empty"),
        ("2\t\t2\n", "empty"),
        ("2\u{a0}500;2500\n", "one number or several"),
        ("1,000\n", "one number or several"),
        ("\"1,500\",2\n", "one number"),
        ("2,5;3\n", "decimal"),
        ("a,b,expected\n1,1,0\n", "does not say which columns"),
        ("player1,player2,heap1,heap2\n4,8,5,5\n", "does not say which columns"),
        ("a=3, b=5\n", "number"),
        ("a,b\n1,2,3\n", "the row has 3 cells"),
    ] {
        for name in ["heaps.csv", "heaps.txt"] {
            let ran = with_file("solve staircase --batch FILE", name, text);
            assert!(ran.stdout.lines().all(|line| line.starts_with("error")), "{ran:?}");
            ran.fails(2, message);
        }
    }
}

#[test]
fn judge_reads_named_values() {
    let input = "Input: maxChoosableInteger = 10, desiredTotal = 11\ndesiredTotal=1,maxChoosableInteger=10\n\
        maxChoosableInteger =\n10\ndesiredTotal =\n11\n";
    assert_eq!(fed("judge can-i-win", input).answer(), "false\ntrue\nfalse\n");
    assert_eq!(fed("judge stick-game", "n = 4, k = 1, p = [1]").answer(), "WLWL\n");
    fed("judge can-i-win", "total = 3, largest = 2").fails(2, "is due here, not `total`");
    fed("judge can-i-win", "1,000\n").fails(2, "one number or several");
}
