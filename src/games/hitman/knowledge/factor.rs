//! A clue as a factor of a factor graph: the messages that it sends to the cells that it tests.

use super::{Chances, Knowledge, clue::Clue};
use crate::hitman::Contents;

/// No clue changes a weight by more than this factor, so that no weight reaches zero.
const MAX_RATIO: f32 = 1e3;
/// A clue about the guards' gaze has two cases for each side.
const MAX_CASES: usize = 8;
/// At most four guards can watch, so this count of cases stands for any more too.
const MAX_COUNT: usize = 5;
const COUNTS: usize = MAX_COUNT + 1;

/// A clue, with the message that it last sent about each of its tests.
pub struct Factor<'a> {
    clue: &'a Clue,
    messages: Vec<Message>,
}

struct Message {
    case: usize,
    /// The tested cell's place in the frontier.
    place: usize,
    contents: Contents,
    /// How much likelier the clue is if the test passes than if it fails.
    ratio: f32,
    /// The chance that the test passes, by everything but this clue.
    chance: f32,
}

impl<'a> Factor<'a> {
    pub fn new(clue: &'a Clue, knowledge: &Knowledge) -> Self {
        let tests = clue.cases.iter().enumerate().flat_map(|(case, tests)| tests.iter().map(move |&test| (case, test)));
        let message = |(case, (cell, contents))| {
            let place = knowledge.frontier.get_index_of(&cell).expect("clues are about the frontier");
            Message { case, place, contents, ratio: 1.0, chance: 0.0 }
        };
        Self { clue, messages: tests.map(message).collect() }
    }

    /// Brings the chances of the frontier closer to what the clue says.
    pub fn update(&mut self, open: &mut [Chances]) {
        let is_about_hearing = self.messages.iter().all(|message| message.contents == Contents::PERSON);
        if is_about_hearing { self.fit(open) } else { self.propagate(open) }
    }

    /// One step of iterative proportional fitting: scales the chances of people so that their
    /// expected number is what was heard. The squares of hearing overlap so much that belief
    /// propagation would count the same news many times.
    fn fit(&self, open: &mut [Chances]) {
        const SLACK: f32 = 1e-3;
        let expected: f32 = self.messages.iter().map(|message| open[message.place].of(Contents::PERSON)).sum();
        let cells = self.messages.len() as f32;
        let least = self.clue.min as f32;
        let wanted = if self.clue.min == self.clue.max { least } else { expected.max(least + 0.3).min(cells - 0.3) };
        let odds = |people: f32| (people + SLACK) / (cells - people + SLACK).max(SLACK);
        let change = (odds(wanted) / odds(expected)).clamp(0.1, 10.0);
        for message in &self.messages {
            open[message.place].reweigh(Contents::PERSON, change);
        }
    }

    /// One step of belief propagation, for a clue about the guards' gaze.
    fn propagate(&mut self, open: &mut [Chances]) {
        let cases = self.receive(open);
        let mut counts = Counts::default();
        counts.fill(self.clue, &cases);
        for message in &mut self.messages {
            let if_case_fails = counts.chance_of_clue(message.case, 0);
            let if_case_holds = counts.chance_of_clue(message.case, 1);
            let others_pass = cases[message.case] / message.chance;
            let if_test_passes = others_pass * if_case_holds + (1.0 - others_pass) * if_case_fails;
            let ratio = (if_test_passes + f32::MIN_POSITIVE) / (if_case_fails + f32::MIN_POSITIVE);
            // Going halfway damps the swings that overlapping clues cause.
            let change = (ratio.clamp(1.0 / MAX_RATIO, MAX_RATIO) / message.ratio).sqrt();
            message.ratio *= change;
            open[message.place].reweigh(message.contents, change);
        }
    }

    /// Divides this clue's own messages out of the cells' chances, and returns the chance of each case.
    fn receive(&mut self, open: &[Chances]) -> [f32; MAX_CASES] {
        let mut cases = [1.0; MAX_CASES];
        for message in &mut self.messages {
            let passes = open[message.place].of(message.contents);
            message.chance = (passes / (passes + (1.0 - passes) * message.ratio)).clamp(1e-5, 1.0 - 1e-5);
            cases[message.case] *= message.chance;
        }
        cases
    }
}

/// The tables of the forward-backward algorithm, over the number of a clue's cases that hold.
#[derive(Default)]
struct Counts {
    /// `forward[i][k]` is the chance that `k` of the first `i` cases hold.
    forward: [[f32; COUNTS]; MAX_CASES + 1],
    /// `backward[i][k]` is the chance that the clue then holds.
    backward: [[f32; COUNTS]; MAX_CASES + 1],
}

impl Counts {
    /// Fills in empty tables, from the chance of each case.
    fn fill(&mut self, clue: &Clue, cases: &[f32; MAX_CASES]) {
        let Self { forward, backward } = self;
        let last = clue.cases.len();
        forward[0][0] = 1.0;
        let is_allowed = |count: usize| (clue.min..=clue.max).contains(&(count as isize));
        backward[last] = std::array::from_fn(|count| if is_allowed(count) { 1.0 } else { 0.0 });
        // The two passes share a loop: `i` goes up while `j` goes down.
        for (i, j) in (0..last).zip((0..last).rev()) {
            for count in 0..COUNTS {
                let one_more = (count + 1).min(MAX_COUNT);
                forward[i + 1][count] += forward[i][count] * (1.0 - cases[i]);
                forward[i + 1][one_more] += forward[i][count] * cases[i];
                backward[j][count] = backward[j + 1][count] * (1.0 - cases[j]) + backward[j + 1][one_more] * cases[j];
            }
        }
    }

    /// The chance that the clue holds, given that `case` adds `added` to the count.
    fn chance_of_clue(&self, case: usize, added: usize) -> f32 {
        let before = &self.forward[case];
        let after = &self.backward[case + 1];
        (0..COUNTS).map(|count| before[count] * after[(count + added).min(MAX_COUNT)]).sum()
    }
}
