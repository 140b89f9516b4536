//! What is printed for one case.

use grundy_core::{Answer, Outcome};
use num_bigint::BigInt;

const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw];

/// The words for a win, a loss and perhaps a draw. Without any, the answer is a number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output(Vec<String>);

impl Output {
    pub(crate) fn of_words(words: Vec<String>) -> Option<Self> {
        let tokens: Vec<Vec<&str>> =
            words.iter().map(|word| word.split_whitespace().collect()).collect();
        let is_new =
            |(place, own): (usize, &Vec<&str>)| !own.is_empty() && !tokens[..place].contains(own);
        let is_fit = (2..=3).contains(&words.len())
            && tokens.iter().enumerate().all(is_new)
            && !words.iter().any(|word| word.contains(char::is_control));
        is_fit.then_some(Self(words))
    }

    /// Whether the answer is a number.
    pub fn is_number(&self) -> bool {
        self.0.is_empty()
    }

    /// The word for an outcome, if there is one.
    pub fn word(&self, outcome: Outcome) -> Option<&str> {
        OUTCOMES
            .iter()
            .zip(&self.0)
            .find(|(own, _)| **own == outcome)
            .map(|(_, word)| word.as_str())
    }

    /// The line for an answer, with its end.
    pub fn line(&self, answer: &Answer) -> String {
        match answer {
            Answer::Number(number) => format!("{number}\n"),
            Answer::Outcome(outcome) => {
                format!("{}\n", self.word(*outcome).unwrap_or(outcome.as_str()))
            }
        }
    }

    /// The answers that a text starts with, and whether it has nothing else. Blanks do not matter.
    pub fn read(&self, text: &str) -> (Vec<Answer>, bool) {
        let (tokens, mut answers): (Vec<&str>, _) = (text.split_whitespace().collect(), Vec::new());
        let mut rest = &tokens[..];
        while let Some((answer, length)) = self.first_of(rest) {
            answers.push(answer);
            rest = &rest[length..];
        }
        (answers, rest.is_empty())
    }

    /// The answer that some tokens start with, and how many it takes.
    fn first_of(&self, tokens: &[&str]) -> Option<(Answer, usize)> {
        if self.is_number() {
            let number = tokens
                .first()?
                .parse::<BigInt>()
                .ok()
                .filter(|number| number.to_string() == tokens[0]);
            return Some((Answer::Number(number?), 1));
        }
        let words =
            OUTCOMES.iter().zip(self.0.iter().map(|word| Vec::from_iter(word.split_whitespace())));
        let (outcome, word) = words
            .filter(|(_, word)| tokens.starts_with(word))
            .max_by_key(|(_, word)| word.len())?;
        Some((Answer::Outcome(*outcome), word.len()))
    }
}
