//! The verb `play`: a game in the terminal, or from piped lines.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use grundy::internal::{Play, Turn};
use grundy::{Budget, ErrorKind, Outcome};

use crate::args::PlayArgs;
use crate::asking::open;
use crate::failure::{Failure, Problem};
use crate::output::Output;
use crate::prompt::Prompt;
use crate::watcher::{Answers, Watcher};
use crate::words::joined;

/// The most moves that are listed, and how many are shown as examples where there are more.
const MAX_LISTED: usize = 60;
const EXAMPLES: usize = 3;

struct Session<'a> {
    args: &'a PlayArgs,
    play: ManuallyDrop<Play>,
    /// For each move so far: whether it is the player's, and how it spoilt their game, if it did.
    history: Vec<(bool, Option<String>)>,
    prompt: Prompt,
    out: &'a mut Output,
}

/// Does one piece of work, with a budget and a progress bar of its own.
fn thinking<T>(
    args: &PlayArgs,
    work: impl FnOnce(&Budget) -> Result<T, grundy::Error>,
) -> Result<T, grundy::Error> {
    let (_watcher, budget) = Watcher::start(&args.limits, Answers::AtTheEnd, false);
    work(&budget)
}

pub fn run(args: &PlayArgs, out: &mut Output) -> Result<(), Failure> {
    let solver = thinking(args, |budget| open(&args.game, args.misere, &args.position, budget))?;
    let play = thinking(args, |budget| Play::new(solver, &*joined(&args.position), budget))?;
    writeln!(out, "Type a move's number, the move itself, or hint, undo or quit.")?;
    Session { args, play: ManuallyDrop::new(play), history: Vec::new(), prompt: Prompt::new(), out }
        .run()
}

impl Session<'_> {
    fn is_players_turn(&self) -> bool {
        self.history.last().map_or(!self.args.second, |&(was_players, _)| !was_players)
    }

    fn run(&mut self) -> Result<(), Failure> {
        loop {
            self.out.flush()?;
            let turn = thinking(self.args, |budget| self.play.turn(MAX_LISTED, budget))?;
            if turn.moves.is_empty() || turn.outcome == Outcome::Draw && turn.repeats >= 2 {
                return self.end(&turn);
            } else if self.is_players_turn() {
                self.show(&turn)?;
                if !self.players_move(&turn)? {
                    return Ok(writeln!(self.out, "The game is not finished.")?);
                }
            } else if let Some(reply) = thinking(self.args, |budget| self.play.best(budget))? {
                thinking(self.args, |budget| self.play.make(&reply.text, budget))?;
                self.history.push((false, None));
                self.out.line(format_args!("grundy: {}", reply.text))?;
            }
        }
    }

    fn show_position(&mut self, turn: &Turn) -> io::Result<()> {
        writeln!(self.out)?;
        match &turn.picture {
            Some(picture) => picture.lines().try_for_each(|row| writeln!(self.out, "  {row}")),
            None => self.out.heading(format_args!("Position: {}", turn.position)),
        }
    }

    fn show(&mut self, turn: &Turn) -> io::Result<()> {
        self.show_position(turn)?;
        if turn.moves_complete {
            let width = turn.moves.len().to_string().len();
            return (1..).zip(&turn.moves).try_for_each(|(number, each)| {
                self.out.field(&format!("{number:width$}"), width, &each.text)
            });
        }
        writeln!(
            self.out,
            "There are too many moves to list. Type one like these, or `to` and what it leaves:"
        )?;
        turn.moves
            .iter()
            .take(EXAMPLES)
            .try_for_each(|each| self.out.line(format_args!("  {}", each.text)))
    }

    /// Reads lines until one changes the position. False if the player leaves.
    fn players_move(&mut self, turn: &Turn) -> Result<bool, Failure> {
        loop {
            let Some(line) = self.prompt.read(self.out)? else { return Ok(false) };
            let typed = match (line.to_lowercase().as_str(), line.parse::<usize>()) {
                ("", _) => continue,
                ("quit" | "q" | "exit", _) => return Ok(false),
                ("hint" | "h", _) => {
                    self.hint(turn)?;
                    continue;
                }
                ("help" | "?", _) => {
                    self.show(turn)?;
                    continue;
                }
                ("undo" | "u", _) if self.undo() => return Ok(true),
                ("undo" | "u", _) => {
                    writeln!(self.out, "You have made no move to take back.")?;
                    continue;
                }
                (_, Ok(number)) if turn.moves_complete => {
                    match turn.moves.get(number.wrapping_sub(1)) {
                        Some(listed) => listed.text.clone(),
                        None => {
                            writeln!(
                                self.out,
                                "The moves are numbered 1 to {}. For what a move leaves, type `to {number}`.",
                                turn.moves.len()
                            )?;
                            continue;
                        }
                    }
                }
                (_, Ok(number)) => {
                    writeln!(
                        self.out,
                        "These moves have no numbers. Type `take {number}`, or `to {number}`."
                    )?;
                    continue;
                }
                _ => line,
            };
            match thinking(self.args, |budget| self.play.make(&typed, budget)) {
                Ok(played) => {
                    let is_worse = played.outcome != turn.outcome;
                    let blunder =
                        is_worse.then(|| self.blunder(turn.outcome, &played.text)).transpose()?;
                    self.history.push((true, blunder));
                    self.out.line(format_args!("you: {}", played.text))?;
                    return Ok(true);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error.into()),
                Err(error) => Problem::from(error).print(),
            }
        }
    }

    fn hint(&mut self, turn: &Turn) -> Result<(), Failure> {
        let Some(best) = thinking(self.args, |budget| self.play.best(budget))? else {
            return Ok(());
        };
        let verdict = match turn.outcome {
            Outcome::Win => "This wins",
            Outcome::Draw => "Nothing wins, and this keeps the draw",
            Outcome::Loss => "Every move loses against best play; this resists",
        };
        Ok(self.out.line(format_args!("{verdict}: {}", best.text))?)
    }

    /// Goes back to before the player's last move, if there is one.
    fn undo(&mut self) -> bool {
        let Some(last) = self.history.iter().rposition(|&(is_players, _)| is_players) else {
            return false;
        };
        self.history.drain(last..).all(|_| self.play.undo())
    }

    /// What to say at the end about the move that was just made, which was worse than `best`.
    fn blunder(&mut self, best: Outcome, text: &str) -> Result<String, Failure> {
        let better = thinking(self.args, |budget| {
            self.play.undo();
            let better = self.play.best(budget)?;
            self.play.make(text, budget).map(|_| better)
        })?;
        let (number, lost) = (
            1 + self.history.iter().filter(|(is_players, _)| *is_players).count(),
            if best == Outcome::Win { "win" } else { "draw" },
        );
        let better = better
            .map(|better| format!(" \"{}\" would have kept it.", better.text))
            .unwrap_or_default();
        Ok(format!("Your move {number}, \"{text}\", threw the {lost} away.{better}"))
    }

    fn end(&mut self, turn: &Turn) -> Result<(), Failure> {
        self.show_position(turn)?;
        if !turn.moves.is_empty() {
            writeln!(
                self.out,
                "Play has come here three times, and neither side can force a win."
            )?;
        }
        let outcome = if self.is_players_turn() { turn.outcome } else { turn.outcome.opposite() };
        let blunders: Vec<&String> =
            self.history.iter().filter_map(|(_, blunder)| blunder.as_ref()).collect();
        blunders.iter().try_for_each(|blunder| self.out.line(blunder))?;
        if outcome == Outcome::Loss && blunders.is_empty() {
            writeln!(self.out, "No move of yours was wrong: the game was lost from the start.")?;
        }
        Ok(self.out.heading(match outcome {
            Outcome::Win => "You win.",
            Outcome::Loss => "You lose.",
            Outcome::Draw => "It is a draw.",
        })?)
    }
}
