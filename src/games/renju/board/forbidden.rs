//! Black's forbidden moves under Renju. Judging a three may mean judging further moves, to any depth.

use super::{Board, Makes};
use crate::renju::{Colour, Foul, Point, Rule, point::Points, shape::Shape};

impl Board {
    /// The empty points that are forbidden to Black, whoever's turn it is.
    pub fn forbidden(&mut self) -> Vec<(Point, Foul)> {
        let suspects = self.points_that(Colour::Black, Makes::Suspect).iter();
        suspects.filter_map(|point| Some((point, self.foul(Colour::Black, point)?))).collect()
    }

    /// Why `point` is forbidden to `colour`, if it is. It may hold the last stone that was played.
    #[inline]
    pub(in crate::games::renju) fn foul(&mut self, colour: Colour, point: Point) -> Option<Foul> {
        let is_suspect = self.is_restricted(colour) && self.makes[0][Makes::Suspect as usize].contains(point);
        if is_suspect { self.judge(point) } else { None }
    }

    fn judge(&mut self, point: Point) -> Option<Foul> {
        let shapes = self.shapes(Colour::Black, point);
        if shapes.count(Shape::Five) > 0 {
            return None;
        } else if shapes.count(Shape::Overline) > 0 {
            return Some(Foul::Overline);
        } else if shapes.fours() > 1 {
            return Some(Foul::DoubleFour);
        }
        let is_imagined = self.empty.contains(point);
        if is_imagined {
            self.put(point, Colour::Black);
        }
        let threes = (0..4).filter(|&line| self.holds_three(point, line)).take(2).count();
        if is_imagined {
            self.lift(point, Colour::Black);
        }
        (threes == 2).then_some(Foul::DoubleThree)
    }

    /// Whether a legal move that makes no five would put Black's stone on `point` in a straight four.
    fn holds_three(&mut self, point: Point, line: usize) -> bool {
        self.shape(Colour::Black, point, line) == Shape::Three
            && [-1, 1].into_iter().any(|way| {
                let mut onward = (1..5).map(|steps| point.along(line, way * steps));
                onward.find(|&next| !self.stones[0].contains(next)).is_some_and(|end| {
                    self.empty.contains(end)
                        && self.shape(Colour::Black, end, line) == Shape::StraightFour
                        && self.shapes(Colour::Black, end).count(Shape::Five) == 0
                        && self.foul(Colour::Black, end).is_none()
                })
            })
    }

    /// Those of `points` that are not forbidden to `colour`.
    pub(in crate::games::renju) fn allowed(&mut self, colour: Colour, mut points: Points) -> Points {
        if self.is_restricted(colour) {
            for point in (points & self.makes[0][Makes::Suspect as usize]).iter() {
                points.set(point, self.judge(point).is_none());
            }
        }
        points
    }

    /// Whether `colour` has forbidden moves under this rule.
    #[inline(always)]
    pub(in crate::games::renju) fn is_restricted(&self, colour: Colour) -> bool {
        self.rule == Rule::Renju && colour == Colour::Black
    }
}
