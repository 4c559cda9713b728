//! A chooser on `asp`: share out the chores by weak constraints, and show what decided.

use ludologic::asp::{Chooser, Consultation, Detail, Error, Interface, Signature, Source, Term};

const ENCODING: &str = "
{ does(P,C) : minutes(P,C,_) } = 1 :- minutes(P,_,_).
:- does(P,C), does(Q,C), P < Q.
:~ does(P,C), hates(P,C).     [1@2, P] % keep the peace
:~ does(P,C), minutes(P,C,M). [M@1, P] % then be quick
";

fn share_out() -> Result<Vec<Consultation>, Error> {
    let inputs = vec![Signature::new("minutes", 3), Signature::new("hates", 2)];
    let interface = Interface { inputs, output: Signature::new("does", 2) };
    let mut chooser = Chooser::new(Source::new("chores.lp", ENCODING), &interface)?;

    let mut facts = vec![Term::atom("hates", ["first".into(), "dishes".into()])];
    for (person, times) in [("first", [10, 30, 25]), ("second", [20, 35, 15])] {
        for (chore, minutes) in ["dishes", "floors", "shopping"].into_iter().zip(times) {
            facts.push(Term::atom("minutes", [person.into(), chore.into(), minutes.into()]));
        }
    }
    let choices = chooser.choose_each(&facts, 0, Detail::Options)?;
    Ok(choices.into_iter().map(|choice| chooser.consultation(choice, Vec::new())).collect())
}

fn main() -> Result<(), Error> {
    share_out()?.iter().for_each(|consultation| println!("{consultation}"));
    Ok(())
}

#[test]
fn nobody_does_what_they_hate_and_the_rest_is_quickest() {
    let chosen: Vec<_> = share_out().unwrap().iter().map(|asked| asked.choice.chosen.to_string()).collect();
    assert_eq!(chosen, ["does(first,shopping)", "does(second,dishes)"]);
}
