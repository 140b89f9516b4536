//! Problem files, and the verbs `judge`, `stress` and `tests`.

use std::fs;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::brute_forces::{among, among_in};
use crate::run::{ROOT, Ran, fed};

/// The example, but with a call that no prover reads, so that its law is never more than a conjecture.
static PILES: LazyLock<[(&str, &str); 2]> = LazyLock::new(|| {
    let read = |name: &str| fs::read_to_string(format!("{ROOT}/examples/problems/{name}")).unwrap();
    let script =
        read("piles.py").replace("    return False", "    return factorial(len(a) % 2) == 0");
    let script = script.replace("from functools", "from math import factorial\nfrom functools");
    [("piles.toml", &*read("piles.toml").leak()), ("piles.py", &*script.leak())]
});

fn piles(script: &str) -> Ran {
    among(&*PILES, &script.replace("PILES", "piles.toml"))
}

fn problem(answers: &str, input: &str, rest: &str) -> String {
    format!("answers = {answers}\ninput = \"\"\"\n{input}\n\"\"\"\n{}\n", rest.replace("; ", "\n"))
}

/// A submission for `piles.toml`, with this expression for whether Alice wins.
fn submission(wins: &str) -> String {
    format!(
        "import functools, operator\nseen = []\nfor _ in range(int(input())):\n    input()\n    a = list(map(int, input().split()))\n    \
        x = functools.reduce(operator.xor, [pile % 3 for pile in a])\n    print('Alice' if ({wins}) else 'Bob')\n    seen += a\n"
    )
}

fn stress(wins: &str, flags: &str) -> Value {
    let script = format!("grundy stress piles.toml --json {flags} -- python3 -S s.py");
    let ran = among(&[PILES[0], PILES[1], ("s.py", &submission(wins))], &script);
    let report = ran.json_lines().remove(0);
    assert_eq!(ran.status, Some(i32::from(!report["failure"].is_null())), "{ran:?}");
    report
}

#[test]
fn a_file_of_version_1_opens() {
    let ran = fed(
        "judge crates/grundy-cli/tests/problems/version_1.toml",
        "2\n2\n1 1000000000000000000\n1\n5\n",
    );
    assert_eq!(ran.answer(), "Second\nFirst\n");
}

#[test]
fn every_kind_of_answerer_judges_alike() {
    let rest =
        "output = [\"Ann wins\", \"Ann\"]; many = true; [ranges]; n = \"1..3\"; a = \"0..9\"";
    let files = [
        ("f.py", "def f(a):\n    return (a + (0, 0))[0] ^ (a + (0, 0))[1] ^ (a + (0, 0))[2]\n"),
        (
            "r.py",
            "def moves(a: tuple[int, ...]):\n    for i in range(len(a)):\n        for x in range(a[i]):\n            yield a[:i] + (x,) + a[i + 1:]\n",
        ),
        (
            "c.py",
            "for _ in range(int(input())):\n    input()\n    a = [*map(int, input().split()), 0, 0]\n    print('Ann wins' if a[0] ^ a[1] ^ a[2] else 'Ann')\n",
        ),
    ];
    for answers in ["\"f.py:f\"", "\"r.py\"", "\"nim\"", "[\"python3\", \"c.py\"]"] {
        let text = problem(answers, "n\na[n]", rest);
        let files = [&files[..], &[("p.toml", &text)]].concat();
        let script = "mkdir elsewhere; cd elsewhere; echo 3  3 1 2 3  1 4  2 0 0 | grundy judge ../p.toml; grundy count ../p.toml 0..4:0..3";
        let wanted = "Ann\nAnn wins\nAnn\nThe player to move loses 21 of 84 positions.\n";
        assert_eq!(among(&files, script).answer(), wanted, "{answers}");
        among(&files, "grundy solve p.toml 1 2 10").fails(2, "`a` has 10, but its range is 0..9");
        let ran = among(&files, "printf '2\\n1 1\\n1 -1\\n' | grundy judge p.toml");
        ran.fails(2, "standard input, line 3: `a` has -1");
        assert_eq!(ran.stdout, "Ann wins\n");
    }
}

#[test]
fn an_answerer_that_does_not_fit_is_explained() {
    let files = [(
        "f.py",
        "def g(m):\n    return 1\ndef draws(n):\n    pass\ndef lead(n):\n    return -1\n",
    )];
    for (answers, message) in [
        ("\"f.py:g\"", "p.toml:1: the parameter `m` is not a name of the input"),
        ("\"f.py:draws\"", "`output` has no third word"),
        ("\"f.py:lead\"", "leave out `output`"),
        ("\"wythoff\"", "takes 2 arguments, and the input gives 1"),
        ("\"./brute --fast\"", "answers = [\"./brute\", \"--fast\"]"),
        ("[\"./brute\"]", "p.toml:1: cannot run `./brute`"),
        ("[\"echo\", \"maybe\"]", "`echo` printed `maybe` for the input `1`"),
        ("[\"false\"]", "`false` failed on the input `1`"),
    ] {
        let text = problem(answers, "n", "output = [\"A\", \"B\"]; [ranges]; n = \"1..9\"");
        among(&[files[0], ("p.toml", &text)], "echo 1 | grundy judge p.toml").fails(2, message);
    }
    among(&[], "grundy stress nim -- true").fails(2, "nim is not a problem file");
}

#[test]
fn a_law_asks_only_about_inputs_that_keep_the_constraints() {
    let brute = "def f(n, edges):\n    assert len({v for edge in edges for v in edge}) == n == len(edges) + 1 >= 2\n    return n % 2 == 0\n";
    let rest = "output = [\"A\", \"B\"]; [ranges]; n = \"2..1000\"; edges = \"tree\"; u = \"1..n\"; v = \"1..n\"";
    let text = problem("\"b.py:f\"", "n\nedges[n-1] = u v", rest);
    let law =
        among(&[("b.py", brute), ("p.toml", &text)], "grundy law p.toml --json --time 5m").json();
    assert!(
        law["status"] == "checked" && law["formula"].as_str().unwrap().contains("% 2"),
        "{law}"
    );
    let wrong_only_at_0 =
        problem("\"subtraction:1\"", "n", "output = [\"A\", \"B\"]; [ranges]; n = \"1..9\"");
    among(&[("p.toml", &wrong_only_at_0)], "grundy check p.toml 'n % 2 == 0 and n > 0'").answer();
}

#[test]
fn submissions_in_each_language_give_the_answers() {
    let cases = [
        (
            "def f(n):\n    return n % 3 != 0\n",
            "n",
            "output = [\"say \\\"é\\\"\", \"no??/\"]; many = true; [ranges]; n = \"1..2^64-1\"",
            "2 18446744073709551615 18446744073709551614",
            "no??/\nsay \"é\"\n",
        ),
        (
            "def f(a):\n    return sum(a)\n",
            "int\na[2*int]",
            "[ranges]; int = \"1..10^5\"; a = \"-5..9*10^18\"",
            "1 9000000000000000000 9000000000000000000",
            "18000000000000000000\n",
        ),
        (
            "def f(s):\n    return None if len(s) % 3 == 0 else len(s) % 3 == 1\n",
            "k\nrows[k] = m cells[m] w\ns",
            "output = [\"A\", \"B\", \"C\"]; [ranges]; k = \"0..2\"; m = \"1..2\"; cells = \"0..1\"; w = \"1:x\"; s = \"1..999:ab\"",
            "1 2 0 1 x aba",
            "C\n",
        ),
    ];
    for (brute, input, rest, given, wanted) in cases {
        let text = problem("\"b.py:f\"", input, rest);
        let script = format!(
            "set -e; for to in python cpp rust; do grundy law p.toml --time 5m --emit $to > s.$to; done
            g++ -std=c++17 -Wall -Werror -x c++ s.cpp -o cpp; rustc -D warnings --edition 2021 s.rust -o rust
            for run in 'python3 s.python' ./cpp ./rust; do echo {given} | $run; done"
        );
        assert_eq!(
            among(&[("b.py", brute), ("p.toml", &text)], &script).answer(),
            wanted.repeat(3)
        );
    }
}

#[test]
fn stress_shrinks_each_kind_of_failure() {
    let failure =
        |wins, flags: &str| stress(wins, &format!("--time 10m {flags}"))["failure"].take();
    let wrong = failure("x and len(a) < 4", "");
    assert_eq!(
        (&wrong["kind"], &wrong["expected"], &wrong["output"]),
        (&json!("wrong-answer"), &json!("Alice\n"), &json!("Bob\n"))
    );
    assert!(wrong["input"].as_str().unwrap().len() <= "1\n5\n1 1 1 1 1\n".len(), "{wrong}");
    let crash = failure("x // (a[-1] != 7)", "");
    assert_eq!((&crash["kind"], &crash["input"]), (&json!("crash"), &json!("1\n1\n7\n")));
    assert!(crash["errors"].as_str().unwrap().contains("ZeroDivisionError"));
    let slow = failure("x if a != [2] else __import__('time').sleep(999)", "--limit 3");
    assert_eq!((&slow["kind"], &slow["input"]), (&json!("timeout"), &json!("1\n1\n2\n")));
    // It is right on any one case alone.
    assert!(failure("x and not seen", "")["input"].as_str().unwrap().starts_with("2\n1\n1\n1\n"));
}

#[test]
fn stress_says_when_a_conjecture_gave_the_answer() {
    let problem = problem(
        "\"b.py:f\"",
        "n",
        "output = [\"A\", \"B\"]; many = true; [ranges]; n = \"1..10^18\"",
    );
    let files = [
        ("p.toml", &*problem),
        (
            "b.py",
            "def f(n):\n    win = [False]\n    for i in range(1, n + 1):\n        win.append(not all(win[-2:]))\n    return win[n]\n",
        ),
        (
            "s.py",
            "for _ in range(int(input())):\n    print('A' if int(input()) % 2**40 % 3 else 'B')\n",
        ),
    ];
    let ran = among(&files, "grundy stress p.toml --time 20 -- python3 -S s.py");
    ran.fails(1, "from a conjecture, not proved");
    assert!(ran.stdout.lines().nth(1).unwrap().parse::<u64>().unwrap() >= 1 << 40, "{ran:?}");
}

#[test]
fn a_right_submission_passes_and_a_finite_problem_ends() {
    let report = stress("x", "--time 3");
    assert!(report["failure"].is_null() && report["cases"].as_u64().unwrap() > 0, "{report}");
    let text = problem("\"subtraction:1\"", "n", "output = [\"1\", \"0\"]; [ranges]; n = \"0..9\"");
    let ran = among(
        &[("p.toml", &text)],
        "grundy stress p.toml --time 10m -- sh -c 'read n; echo $((n % 2))' -1",
    );
    assert!(ran.answer().contains("passed 10 cases.\n  tried    every case that there is"));
}

#[test]
fn no_process_is_left_behind() {
    let gone = "for i in $(seq 200); do grep -qs . /proc/$(cat pid)/cmdline || exit 0; sleep 0.05; done; exit 1";
    let stray = "sh -c 'sleep 999 & echo $! > pid'";
    piles(&format!("grundy stress PILES -- {stray} > /dev/null 2>&1; {gone}")).answer();
    let waiting = "until [ -s pid ]; do sleep 0.05; done";
    let hanging = "sh -c 'sleep 999 & echo $! > pid; wait'";
    piles(&format!("\"$0\" stress PILES --limit 1h -- {hanging} & {waiting}; kill -9 $!; {gone}"))
        .answer();
    let brute = [(
        "b.py",
        "import os\ndef f(n):\n    print(os.getpid(), file=open('pid', 'w'), flush=True)\n    while True:\n        pass\n",
    )];
    among(&brute, &format!("\"$0\" solve b.py:f 1 & {waiting}; kill -9 $!; {gone}")).answer();
}

fn files_of(folder: &std::path::Path) -> Vec<(std::ffi::OsString, String)> {
    let read = |entry: fs::DirEntry| (entry.file_name(), fs::read_to_string(entry.path()).unwrap());
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(read).collect();
    files.sort();
    files
}

#[test]
fn tests_are_balanced_where_losses_are_rare_and_reach_as_far_as_a_proof() {
    let folder = tempfile::tempdir().unwrap();
    let text = problem(
        "\"wythoff\"",
        "a b",
        "output = [\"W\", \"L\"]; [ranges]; a = \"1..10^9\"; b = \"1..10^9\"",
    );
    let written =
        among_in(folder.path(), &[("p.toml", &text)], "grundy tests p.toml t --json").json();
    assert!(
        written["winning"] == written["losing"] && written["conjectured"] == json!([]),
        "{written}"
    );
    let mut largest_loss = 0;
    for pair in files_of(&folder.path().join("t")).chunks(2) {
        let mut heaps: Vec<u128> =
            pair[1].1.split_whitespace().map(|heap| heap.parse().unwrap()).collect();
        heaps.sort_unstable();
        let gap = heaps[1] - heaps[0];
        let loses = heaps[0] == (gap + (5 * gap * gap).isqrt()) / 2;
        assert_eq!(pair[0].1, if loses { "L\n" } else { "W\n" });
        largest_loss = largest_loss.max(heaps[1] * u128::from(loses));
    }
    assert!(largest_loss > 10_000_000, "{largest_loss}");
}

#[test]
fn tests_repeat_by_their_seed_overwrite_nothing_and_need_leave_for_a_conjecture() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &str| {
        among_in(folder.path(), &*PILES, &format!("grundy tests piles.toml {words} --json"))
    };
    let [first, again, other] = [("a", 1), ("b", 1), ("c", 2)].map(|(name, seed)| {
        assert_eq!(run(&format!("{name} --seed {seed}")).json()["conjectured"], json!([]));
        files_of(&folder.path().join(name))
    });
    assert!(first == again && first != other && first.iter().all(|(_, text)| text.len() < 100_000));
    run("a --seed 2").fails(2, "it has tests already, such as 01.ans");
    assert!(files_of(&folder.path().join("a")) == first);
    assert_ne!(run("d --trust-law").json()["conjectured"], json!([]));
    assert!(files_of(&folder.path().join("d")).iter().any(|(_, text)| text.len() > 100_000));
}

#[test]
fn a_law_must_hold_in_the_cases_that_chance_seldom_draws() {
    let rest =
        r#"output = ["A", "B"]; [ranges]; n = "1..9"; a = "1..n distinct"; b = "1..n distinct""#;
    let files = [
        ("p.toml", &*problem("\"f.py:f\"", "n\na[n]\nb[n]", rest)),
        ("f.py", "def f(a, b):\n    return a != b and a != b[::-1]\n"),
    ];
    // In the first, the sums of the pairs read alike from either end, as they do in every loss.
    let input = "5 4 1 3 2 5 5 3 1 2 4;5 4 1 3 2 5 5 2 3 1 4;7 1 2 3 4 5 6 7 1 2 3 5 4 6 7";
    let runs = input.split(';').map(|case| format!("echo {case} | python3 s.py"));
    let script = format!(
        "grundy law p.toml --time 5m --emit python > s.py; {}",
        Vec::from_iter(runs).join(";")
    );
    assert_eq!(among(&files, &script).answer(), "A\nB\nA\n");
}
